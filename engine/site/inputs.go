package site

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"report/engine"
	"report/engine/base/diag"
)

// Inputs is files that must not be written over, by size and time, which makes most comparisons needless.
type Inputs map[[2]int64][]os.FileInfo

func sizeAndTime(file os.FileInfo) [2]int64 { return [2]int64{file.Size(), file.ModTime().UnixNano()} }

// Add adds those of the files that exist.
func (in Inputs) Add(files ...engine.File) {
	for _, file := range files {
		if info, err := os.Stat(file.Name()); err == nil && !in.has(info) {
			in[sizeAndTime(info)] = append(in[sizeAndTime(info)], info)
		}
	}
}

func (in Inputs) has(file os.FileInfo) bool {
	return slices.ContainsFunc(in[sizeAndTime(file)], func(input os.FileInfo) bool { return os.SameFile(input, file) })
}

// Protect refuses a path that leads to one of the inputs.
func (in Inputs) Protect(path string) error {
	if info, err := os.Stat(path); err == nil && in.has(info) {
		return diag.Errorf(diag.Pos{File: path},
			"this file is an input, and an output never overwrites one; choose another name")
	}
	return nil
}

// Sources lists the files that the plan was made from.
func (p *Plan) Sources() []engine.File {
	files := slices.Collect(maps.Values(p.options.Data))
	if p.request.Each != "" {
		files = append(files, Named(p.request.Each))
	}
	for i, page := range p.Pages {
		if i == 0 || page.document != p.Pages[i-1].document {
			files = append(files, page.document.Sources()...)
		}
	}
	return files
}

func (p *Plan) inputs() Inputs {
	inputs := Inputs{}
	inputs.Add(p.Sources()...)
	return inputs
}

// A build knows only its own inputs, and the file that a slip of -o names may be the source or the data of any other
// document. So an output replaces only an empty file, or one of its own kind.

// protectOthers refuses to replace a file that isOwnKind does not accept, given its extension and its first bytes.
func protectOthers(path, kind string, isOwnKind func(extension, start string) bool) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil //nolint:nilerr // there is nothing to lose, and writing will say what is wrong
	}
	var start []byte
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		start, _ = io.ReadAll(io.LimitReader(file, 4096)) // what cannot be read is judged by its name
	}
	if isOwnKind(strings.ToLower(filepath.Ext(path)), string(start)) {
		return nil
	}
	return diag.Errorf(diag.Pos{File: path}, "this file is not %s, and an output never overwrites a source or data; "+
		"choose another name, or remove the file first", kind)
}

func protectFromPage(path string) error {
	return protectOthers(path, "a page", func(extension, start string) bool {
		if strings.HasPrefix(start, "<!DOCTYPE html>\n") && strings.Contains(start, "Content-Security-Policy") {
			return true
		}
		isTemplate, _ := regexp.MatchString(`\{\{\s*(header|contents|body|footer)\s*\}\}`, start)
		return (extension == ".html" || extension == ".htm") && !isTemplate
	})
}

// protectFromIndex is stricter, since nobody named the file, and a site's own home page has the same name.
func protectFromIndex(path string) error {
	return protectOthers(path, "an index of reports", func(_, start string) bool {
		return strings.Contains(start, "<title>"+indexTitle) && strings.Contains(start, "Content-Security-Policy")
	})
}

func protectFromResults(path string) error {
	return protectOthers(path, "a results file", func(extension, start string) bool {
		return extension == ".json" || strings.Contains(start, `"report-results"`)
	})
}

// SaveAs writes content of the kind that has this extension, such as ".r", to a file that the user has named.
func (in Inputs) SaveAs(path, extension string, content []byte) error {
	if err := in.Protect(path); err != nil {
		return err
	}
	err := protectOthers(path, "a "+extension+" file", func(own, _ string) bool { return own == extension })
	if err != nil {
		return err
	}
	to := DestinationOf(path)
	clearTemporaries([]Destination{to})
	_, err = to.Save(content)
	return err
}
