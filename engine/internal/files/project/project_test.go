package project

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

func TestWhatADocumentMayRead(t *testing.T) {
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
	}
	tree := &Project{FS: fstest.MapFS{
		"a/doc.md": {}, "data/d.csv": {}, ".env": {}, ".git/config": {}, ".work/doc.md": {}, ".work/d.csv": {},
		"a/inside.csv": link("../data/d.csv"), "a/secret.csv": link("../.env"), "a/git": link("../.git"),
		"a/up": link("../.."), "a/absolute.csv": link("/etc/passwd"), "a/loop": link("loop"),
		"a/e\u0301.png": {}, "a/\u00e1.png": {}, "a/o\u0301.csv": link("../.env"),
	}}
	for _, c := range []struct{ from, written, refusal string }{
		{"a/doc.md", "../data/d.csv", ""},
		{"a/doc.md", `..\data\d.csv`, ""},
		{"a/doc.md", "inside.csv", ""},
		{"a/doc.md", "\u00e9.png", ""},
		{"a/doc.md", "a\u0301.png", ""},
		{"a/doc.md", "\u00f3.csv", "hidden"},
		{".work/doc.md", "d.csv", ""},
		{"a/doc.md", "../../d.csv", "--root"},
		{"a/doc.md", "/etc/passwd", "--root"},
		{"a/doc.md", `C:\d.csv`, "--root"},
		{"a/doc.md", "up/d.csv", "--root"},
		{"a/doc.md", "absolute.csv", "--root"},
		{"a/doc.md", "loop", "--root"},
		{"a/doc.md", "../.env", "hidden"},
		{"a/doc.md", "../.work/d.csv", "hidden"},
		{"a/doc.md", "secret.csv", "hidden"},
		{"a/doc.md", "git/config", "hidden"},
		{"a/doc.md", "https://example.org/d.csv", "no connection"},
	} {
		file, err := File{tree, c.from}.Beside(c.written)
		allowed, refused := err == nil && file.Exists(), err != nil && strings.Contains(err.Error(), c.refusal)
		if c.refusal == "" && !allowed || c.refusal != "" && !refused {
			t.Errorf("%s from %s: got %v, want %q", c.written, c.from, err, c.refusal)
		}
	}
}

func TestText(t *testing.T) {
	tree := &Project{FS: fstest.MapFS{
		"bom.md":   {Data: []byte("\xef\xbb\xbfé\r\nb")},
		"mac.md":   {Data: []byte("é\rb")},
		"utf16.md": {Data: []byte("\xff\xfe\xe9\x00\n\x00b\x00")},
		"latin.md": {Data: []byte("a\nb\xe9")},
	}}
	for _, name := range []string{"bom.md", "mac.md", "utf16.md"} {
		if text, err := (File{tree, name}).Text(); err != nil || text.Value != "é\nb" {
			t.Errorf("%s: got %q, %v", name, text.Value, err)
		}
	}
	for name, want := range map[string]string{
		"latin.md": "latin.md:2:2: this is not UTF-8",
		"bon.md":   `did you mean "bom.md"?`,
	} {
		if _, err := (File{tree, name}).Text(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}
