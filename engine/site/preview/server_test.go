package preview

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"report/engine/site"
)

// previewed is a folder under preview.
type previewed struct {
	testing.TB
	folder, address string
	client          http.Client
}

func (s *previewed) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// start serves a path within a new folder of these files.
func start(t testing.TB, path string, files map[string]string) *previewed {
	s := &previewed{TB: t, folder: t.TempDir(), client: http.Client{Timeout: time.Minute}}
	for name, text := range files {
		s.save(name, text)
	}
	s.serve(path)
	return s
}

func (s *previewed) serve(path string) { s.serveAt(filepath.Join(s.folder, path)) }

func (s *previewed) serveAt(path string) {
	listener, err := Listen(0)
	s.check(err)
	s.address = "http://" + listener.Addr().String() + "/"
	server := &Server{Disk: &site.Disk{}, Request: site.Request{Paths: []string{path}}}
	stopped := make(chan error)
	go func() { stopped <- server.Serve(s.Context(), listener) }()
	s.Cleanup(func() {
		s.check(<-stopped)
		server.Disk.Close()
	})
}

// save renames a new file over the old, as many editors do.
func (s *previewed) save(name, text string) {
	path := filepath.Join(s.folder, name)
	s.check(os.MkdirAll(filepath.Dir(path), 0o755))
	s.check(os.WriteFile(path+".tmp", []byte(text), 0o644))
	s.check(os.Rename(path+".tmp", path))
}

func (s *previewed) request(name, host string) *http.Response {
	s.Helper()
	request, err := http.NewRequestWithContext(s.Context(), http.MethodGet, s.address+name, nil)
	s.check(err)
	request.Host = host
	response, err := s.client.Do(request)
	s.check(err)
	return response
}

func (s *previewed) get(name, host string) (status int, body string) {
	s.Helper()
	response := s.request(name, host)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	s.check(err)
	return response.StatusCode, string(content)
}

// await gives the page once it holds the text.
func (s *previewed) await(name, text string) string {
	s.Helper()
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		_, page := s.get(name, "")
		if strings.Contains(page, text) {
			return page
		}
		if time.Now().After(deadline) {
			_, body, _ := strings.Cut(page, "<body>")
			s.Fatalf("/%s never said %q:\n%s", name, text, body)
		}
	}
}

// versions listens as a page does. The function that it gives waits for a new version.
func (s *previewed) versions(name string) (next func() string) {
	stream := s.request(name+"?changes", "")
	s.Cleanup(func() { stream.Body.Close() })
	lines, last := bufio.NewScanner(stream.Body), ""
	return func() string {
		for lines.Scan() {
			if version, ok := strings.CutPrefix(lines.Text(), "data: "); ok && version != last {
				last = version
				return version
			}
		}
		s.Fatal("the stream ended: ", lines.Err())
		return ""
	}
}

const (
	sumOfData = "---\ndata: {d: {file: data/d.csv}}\n---\nThe sum is {{ sum(d$x) }}."
	failed    = "This page does not build"
)

func TestListensOnLoopbackOnly(t *testing.T) {
	listener, err := Listen(0)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if address := listener.Addr().(*net.TCPAddr); !address.IP.IsLoopback() {
		t.Errorf("listens at %v", address)
	}
}

func TestServesOnlyBuiltPages(t *testing.T) {
	s := start(t, "course", map[string]string{
		"course/a.md": sumOfData + "\n\n::: {.solution}\nsecret\n:::\n", "course/data/d.csv": "x,y\n1,secret\n",
		"course/old.html": "secret", "course/.env": "secret", "outside.html": "secret",
	})
	if page := s.await("", "The sum is 1."); strings.Contains(page, "secret") {
		t.Error("the page holds its solution")
	}
	others := "a.md a-solutions.html data/d.csv data/ old.html .env ../outside.html %2e%2e/outside.html"
	for name := range strings.FieldsSeq(others) {
		if status, body := s.get(name, ""); status != http.StatusNotFound || strings.Contains(body, "secret") {
			t.Errorf("/%s: status %d, %q", name, status, body)
		}
	}
}

func TestRefusesAForeignHost(t *testing.T) {
	s := start(t, "a.md", map[string]string{"a.md": "text"})
	for host, want := range map[string]int{
		"localhost:4040": http.StatusOK, "127.0.0.1": http.StatusOK, "[::1]:80": http.StatusOK,
		"other.example": http.StatusForbidden, "localhost.example:4040": http.StatusForbidden,
	} {
		if status, _ := s.get("a.html", host); status != want {
			t.Errorf("Host %s: status %d, want %d", host, status, want)
		}
	}
}

func TestRebuildsWhenAnyInputChanges(t *testing.T) {
	s := start(t, "a.md", map[string]string{
		"a.md": "---\ndata: {d: {file: data/d.csv}}\ncss: look/a.css\n---\n" +
			"{{< include parts/p.md >}}\n\nSum {{ sum(d$x) }}. ![A dot](look/dot.svg)",
		"data/d.csv": "x\n1\n", "parts/p.md": "First.", "look/a.css": "p { margin: 1px }", "look/dot.svg": "one",
	})
	next := s.versions("a.html")
	next()
	for _, change := range []struct{ file, text, shows string }{
		{"data/d.csv", "x\n1\n2\n", "Sum 3."}, {"parts/p.md", "Second.", "Second."},
		{"look/a.css", "p { margin: 2px }", "margin: 2px"},
		{"look/dot.svg", "two", "base64,dHdv"}, {"a.md", "Only this.", "Only this."},
	} {
		s.save(change.file, change.text)
		s.await("a.html", `data-version="`+next())
		s.await("a.html", change.shows)
	}
	s.check(os.WriteFile(filepath.Join(s.folder, "a.md"), []byte("Written in place."), 0o644))
	s.await("a.html", "Written in place.")
}

func TestAMistakeIsShownOverTheLastGoodPage(t *testing.T) {
	s := start(t, "a.md", map[string]string{"a.md": "Good."})
	s.await("a.html", "Good.")
	for _, mistake := range []string{"{{ nothing }} <b>", "---\ntitle: [\n---\n<b>"} {
		s.save("a.md", mistake)
		page := s.await("a.html", failed)
		if !strings.Contains(page, "Good.") || !strings.Contains(page, "a.md:") || strings.Contains(page, "<b>") {
			t.Errorf("%q should show the last page, and the mistake's place as text", mistake)
		}
		s.save("a.md", "Good. Mended.")
		if strings.Contains(s.await("a.html", "Mended."), failed) {
			t.Errorf("%q is still reported", mistake)
		}
		s.save("a.md", "Good. Again.")
		s.await("a.html", "Again.")
	}
}

func TestAMissingFileAppears(t *testing.T) {
	s := start(t, "a.md", map[string]string{
		"a.md": sumOfData + "\n\n{{< include parts/deep/p.md >}}\n\n![A dot](look/dot.svg)",
	})
	s.await("", failed)
	s.save("parts/deep/p.md", "Included.")
	s.await("", "dot.svg")
	s.save("data/d.csv", "x\n4\n")
	s.save("look/dot.svg", "dot")
	s.await("", "The sum is 4.")
}

func TestDocumentsComeAndGo(t *testing.T) {
	s := start(t, ".", map[string]string{"a.md": "---\ntitle: A\n---\n", "b.md": "---\ntitle: B\n---\n"})
	s.await("", `href="/b.html"`)
	s.save("new/c.md", "---\ntitle: Added\n---\n")
	s.await("new/c.html", "Added")
	next := s.versions("b.html")
	next()
	s.check(os.Remove(filepath.Join(s.folder, "b.md")))
	s.await("b.html", `data-version="`+next())
	if status, page := s.get("b.html", ""); status != http.StatusNotFound || !strings.Contains(page, `"/new/c.html"`) {
		t.Errorf("a removed page has the status %d, and should lead to the others", status)
	}
	s.save("b.md", "---\ntitle: Back\n---\n")
	s.await("b.html", `data-version="`+next())
	s.await("b.html", "<h1>Back")
}

// Other numbers under the old size and time show whether the file was read again.
func TestUnchangedDataIsNotReadAgain(t *testing.T) {
	s := start(t, "a.md", map[string]string{"a.md": sumOfData, "data/d.csv": "x\n1\n"})
	s.await("a.html", "The sum is 1.")
	data := filepath.Join(s.folder, "data/d.csv")
	before, err := os.Stat(data)
	s.check(err)
	write := func(path, text string) {
		s.check(os.WriteFile(path, []byte(text), 0o644))
		s.check(os.Chtimes(path, time.Time{}, before.ModTime()))
	}
	write(data, "x\n2\n")
	next := s.versions("a.html")
	next()
	for i := range 50 { // past two sweeps of the cache
		s.save("a.md", sumOfData+strings.Repeat(" More.", i+1))
		next()
	}
	s.await("a.html", "The sum is 1. More.")
	write(data+".tmp", "x\n3\n") // another file, as from the same archive
	s.check(os.Rename(data+".tmp", data))
	s.await("a.html", "The sum is 3. More.")
	s.check(os.WriteFile(data, []byte("x\n4\n"), 0o644))
	s.await("a.html", "The sum is 4. More.")
}

func TestTheBareAddressLeadsToAnEditionsIndex(t *testing.T) {
	s := &Server{pages: []*site.Page{{Name: "a-solutions.html"}, {Name: "index-solutions.html"}}}
	if s.Request.Edition = "solutions"; s.firstPage() != "index-solutions.html" {
		t.Errorf("it leads to %q", s.firstPage())
	}
}

func TestReadersDuringSaves(t *testing.T) {
	s := start(t, ".", map[string]string{
		"course.yaml": "title: C\nlessons: [a.md, b.md]\n", "a.md": sumOfData, "b.md": sumOfData, "data/d.csv": "x\n",
	})
	var readers sync.WaitGroup
	for _, name := range []string{"a.html", "a.html", "b.html"} {
		readers.Go(func() { s.await(name, "The sum is 20.") })
	}
	for i := range 20 {
		s.save("data/d.csv", "x\n"+strings.Repeat("1\n", i+1))
		s.await("", `href="a.html"`)
	}
	readers.Wait()
}
