package browser

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"report/engine/site"
)

// chromium is the one browser of all tests; nil where none is installed.
var chromium context.Context

func TestMain(m *testing.M) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
			chromedp.Flag("disable-smooth-scrolling", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
			chromedp.StartTimeout(2*time.Minute))
		allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
		defer stop()
		chromium, _ = chromedp.NewContext(allocator)
		break
	}
	m.Run()
}

func missingTool(t *testing.T, reason string) {
	t.Helper()
	if os.Getenv("REPORT_REQUIRE_TOOLS") == "1" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits for something to have the wanted text.
func eventually(t *testing.T, what string, want any, read func() (string, error)) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		got, err := read()
		if err == nil && got == fmt.Sprint(want) {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s is %q (error %v), want %q", what, got, err, fmt.Sprint(want))
		}
	}
}

// build writes the instructor's edition, which has every block, and gives the address of each page by name.
func build(t *testing.T, path string) map[string]string {
	t.Helper()
	return buildAs(t, path, "")
}

func buildAs(t *testing.T, path, format string) map[string]string {
	t.Helper()
	var disk site.Disk
	defer disk.Close()
	plan, err := disk.Plan(t.Context(), site.Request{Paths: []string{path}, Edition: "instructor", Format: format})
	check(t, err)
	pages := map[string]string{}
	_, err = plan.Run(t.Context(), site.Run{Output: t.TempDir() + "/", Done: func(outcome site.Outcome) {
		if outcome.Err != nil {
			t.Errorf("%s: %v", outcome.Page.Label(), outcome.Err)
			return
		}
		pages[outcome.Page.Name] = (&url.URL{Scheme: "file", Path: filepath.ToSlash(outcome.Path)}).String()
	}})
	check(t, err)
	if t.Failed() {
		t.FailNow()
	}
	return pages
}

func blocksPage(t *testing.T) string { return build(t, "testdata/blocks.md")["blocks-instructor.html"] }

func blocksDeck(t *testing.T) string {
	return build(t, "testdata/blocks.md")["blocks-instructor-slides.html"]
}

// save writes a file as many editors do, by renaming a new one over it.
func save(t *testing.T, path, text string) string {
	t.Helper()
	check(t, os.WriteFile(path+"~", []byte(text), 0o644))
	check(t, os.Rename(path+"~", path))
	return path
}
