package browser

import (
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

//go:embed testdata/probes.js
var probes string

// tab is a browser tab. Its test fails on a script error, a breach of the page's
// Content-Security-Policy, or a request for anything but the page.
type tab struct {
	*testing.T
	ctx context.Context
}

func newTab(t *testing.T) *tab {
	t.Helper()
	if chromium == nil {
		missingTool(t, "chromium is not on PATH")
	}
	check(t, chromedp.Do(chromium))
	var faults sync.Map
	ctx, closeTab := chromedp.NewContext(chromium, chromedp.WithListener(func(event any) {
		if fault := faultIn(event); fault != "" {
			faults.Store(fault, true)
		}
	}))
	t.Cleanup(func() {
		closeTab()
		for fault := range faults.Range {
			t.Error(fault)
		}
	})
	check(t, chromedp.Do(ctx)) // a tab lives as long as the context that first uses it
	b := &tab{t, ctx}
	b.resize(1280, 720)
	call(b, network.Enable, network.EnableParams{})
	call(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: probes})
	return b
}

func faultIn(event any) string {
	switch event := event.(type) {
	case *runtime.EventExceptionThrown:
		return "script error: " + event.ExceptionDetails.Exception.Description
	case *log.EventEntryAdded:
		isMissingPage := strings.Contains(event.Entry.Text, "404") && strings.Contains(event.Entry.URL, ".html")
		if event.Entry.Level == "error" && !isMissingPage {
			return event.Entry.Text + " " + event.Entry.URL
		}
	case *network.EventRequestWillBeSent:
		address := event.Request.URL
		if event.Type != "Document" && !strings.HasPrefix(address, "data:") && !strings.HasSuffix(address, "?changes") {
			return "request for " + address
		}
	}
	return ""
}

func open(t *testing.T, address string) *tab {
	t.Helper()
	b := newTab(t)
	b.visit(address)
	return b
}

func run[T any](b *tab, action chromedp.Action[T]) T {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, 2*time.Minute)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	check(b.T, err)
	return result
}

func call[P, R any](b *tab, command cdp.Command[P, R], params P) {
	b.Helper()
	_, err := chromedp.Call(b.ctx, command, params)
	check(b.T, err)
}

func eval[T any](b *tab, expression string) T {
	b.Helper()
	return run(b, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

func (b *tab) visit(address string) {
	b.Helper()
	run(b, chromedp.Navigate(address))
}

func (b *tab) do(statement string) {
	b.Helper()
	eval[chromedp.Void](b, statement)
}

// expect waits, through any reload, for an expression to have the wanted text.
func (b *tab) expect(expression string, want any) {
	b.Helper()
	awaited := "(async () => String(await (" + expression + ")))()"
	eventually(b.T, expression, want, func() (string, error) {
		return chromedp.Run(b.ctx, chromedp.Evaluate[string](awaited, chromedp.EvalAwaitPromise))
	})
}

// expectNone reports each line that a probe gives.
func (b *tab) expectNone(situation, probe string) {
	b.Helper()
	for _, fault := range eval[[]string](b, "settled().then(() => "+probe+")") {
		b.Errorf("%s: %s", situation, fault)
	}
}

func (b *tab) press(keys ...string) {
	b.Helper()
	b.expect("document.readyState", "complete") // the script that hears keys comes last
	run(b, chromedp.KeyEvent(strings.Join(keys, "")))
}

func (b *tab) click(selector string) {
	b.Helper()
	at := eval[[2]float64](b, fmt.Sprintf("centreOf(%q)", selector))
	run(b, chromedp.MouseClickXY(at[0], at[1]))
}

func (b *tab) swipe(x, y, across, down float64) {
	b.Helper()
	touch := func(kind input.DispatchTouchEventType, points ...*input.TouchPoint) {
		call(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
	}
	touch("touchStart", &input.TouchPoint{X: x, Y: y})
	touch("touchMove", &input.TouchPoint{X: x + across, Y: y + down})
	touch("touchEnd")
}

func (b *tab) resize(width, height int64, options ...chromedp.EmulateViewportOption) {
	b.Helper()
	run(b, chromedp.EmulateViewport(width, height, options...))
}

func (b *tab) emulate(medium, scheme string) {
	b.Helper()
	call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Media: medium, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
}

// sheets prints, and counts the sheets.
func (b *tab) sheets() int {
	b.Helper()
	pdf := run(b, chromedp.PrintToPDF(chromedp.PDFPreferCSSPageSize()))
	return len(regexp.MustCompile(`/Type /Page\b`).FindAll(pdf, -1))
}
