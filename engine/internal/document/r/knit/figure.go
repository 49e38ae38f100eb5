package knit

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"report/engine/base/limit"
	"report/engine/internal/document/render"
	"report/engine/internal/files/project"
	"report/engine/internal/lang/markdown"
)

var figurePatterns = sync.OnceValue(func() (p struct{ coordinates, numbered *regexp.Regexp }) {
	p.coordinates = regexp.MustCompile(` [dxy]="[^"]*"`)
	p.numbered = regexp.MustCompile(`^[*_]*(Figure|Fig\.?|Table) *\d`)
	return p
})

// figureAddress reads an image that R has drawn or included, and gives an address that holds it.
func figureAddress(path string, isDrawn bool) (string, error) {
	file := project.File{Project: &project.Project{FS: os.DirFS(filepath.Dir(path))}, Path: filepath.Base(path)}
	content, err := file.Bytes(limit.EmbeddedBytes)
	if isDrawn && filepath.Ext(path) == ".svg" {
		content = figurePatterns().coordinates.ReplaceAllFunc(content, shortened)
	}
	return render.DataURL(render.MediaType(path), content), err
}

// shortened cuts each number to hundredths of a point, where cairo writes millionths.
func shortened(attribute []byte) []byte {
	short := make([]byte, 0, len(attribute))
	decimals := -1
	for _, c := range attribute {
		switch {
		case c == '.':
			decimals = 0
		case c < '0' || c > '9':
			decimals = -1
		case decimals >= 0:
			decimals++
		}
		if decimals <= 2 {
			short = append(short, c)
		}
	}
	return short
}

// plot writes one figure of a chunk. Those that are to stand together share a block, and the chunk's caption.
func (e *Edition) plot(told event) string {
	field := told.fields
	index, count := told.number("index"), told.number("count")
	columns := field["columns"]
	before, after := told.margin()
	if count < 2 || columns == "" && !told.is("held") && field["subcaption"] == "" {
		label := field["label"]
		if count > 1 {
			label += "-" + field["index"]
		}
		image := e.image(told, field["caption"], e.id("fig-", label, field["caption"]))
		return before + "\n\n" + image + "\n\n" + after
	}
	part := "" // As in Quarto, a subcaption has a letter, and the name fig-label-1.
	if field["subcaption"] != "" {
		part = e.id("fig-", field["label"]+"-"+field["index"], field["caption"])
	}
	written := "\n\n" + e.image(told, strings.TrimPrefix(field["subcaption"], "TRUE"), part) + "\n\n"
	if index == 1 {
		layout := pair("layout-ncol", cmp.Or(columns, sideBySide(told)))
		attributes := e.id("fig-", field["label"], field["caption"]) + layout
		written = before + "\n\n::: {" + cmp.Or(strings.TrimSpace(attributes), ".figures") + "}" + written
	}
	if index == count {
		written += oneLine(field["caption"]) + "\n:::\n\n" + after
	}
	return written
}

// margin gives the fences that set a figure or a table in the margin, if its chunk asks for that.
func (e event) margin() (before, after string) {
	if !e.is("margin") {
		return "", ""
	}
	return "\n\n::: {.column-margin}\n", "\n:::\n\n"
}

// sideBySide counts the figures that fit in a row at their width, as they would flow in R Markdown.
func sideBySide(told event) string {
	share, err := strconv.ParseFloat(strings.TrimSuffix(told.fields["width"], "%"), 64)
	if err != nil || share > 50 || share < 1 || !strings.HasSuffix(told.fields["width"], "%") {
		return ""
	}
	return strconv.Itoa(min(int(100/share), told.number("count")))
}

func (e *Edition) image(told event, caption, id string) string {
	field := told.fields
	address, isDrawn := e.run.figures[field["path"]]
	alt := cmp.Or(field["alt"], caption, field["caption"])
	if isDrawn {
		alt = cmp.Or(alt, "A figure drawn by R")
	} else { // by knitr::include_graphics()
		address = cmp.Or(field["address"], "<"+filepath.ToSlash(field["path"])+">")
		alt = cmp.Or(alt, filepath.Base(field["path"]))
	}
	attributes := id
	if alt != caption {
		attributes += pair("fig-alt", alt)
	}
	isInRow := told.number("count") > 1 && (field["columns"] != "" || told.is("held") && sideBySide(told) != "")
	// A width in TeX's terms is for another format.
	if width := field["width"]; !isInRow && !strings.Contains(width, `\`) {
		attributes += pair("width", width)
	}
	if height := field["height"]; !strings.ContainsAny(height, `\%`) {
		attributes += pair("height", height)
	}
	if attributes != "" {
		attributes = "{" + strings.TrimSpace(attributes) + "}"
	}
	return "![" + oneLine(caption) + "](" + address + ")" + attributes
}

// id gives `#name` for a figure or a table that is to have a number, and "" for one that is not: Quarto numbers by
// the label, and the others whatever has a caption that does not number itself.
func (e *Edition) id(prefix, label, caption string) string {
	if !strings.HasPrefix(label, prefix) {
		if caption == "" || e.job.Dialect == markdown.Quarto || figurePatterns().numbered.MatchString(caption) {
			return ""
		}
		label = prefix + label
	}
	label = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_./", r) {
			return r
		}
		return '-'
	}, label)
	if e.ids[label]++; e.ids[label] > 1 {
		label += "--" + strconv.Itoa(e.ids[label])
	}
	return "#" + label
}

// pair writes an attribute after a space, or nothing for an empty value.
func pair(key, value string) string {
	if value == "" {
		return ""
	}
	return " " + key + `="` + strings.ReplaceAll(oneLine(value), `"`, `\"`) + `"`
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
