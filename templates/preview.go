package templates

import (
	"html/template"
	"slices"

	"report/engine/base/diag"
)

// PreviewScript gives the script that reloads a served page when it changes.
func PreviewScript() string { return string(previewScript()) }

var previewScript = file("preview.js")

// Overlay is what follows a served page.
type Overlay struct {
	Version  string
	Problems []*diag.Problem
	// OfOthers is set where the mistakes are those of documents that the page lists.
	OfOthers bool
}

// Failed reports whether any problem is more than a warning.
func (o Overlay) Failed() bool {
	return slices.ContainsFunc(o.Problems, func(p *diag.Problem) bool { return !p.Warning })
}

// HTML gives the overlay.
func (o Overlay) HTML() []byte { return render("preview", o) }

// MissingPage gives what stands above the list of pages, at an address that has none.
func MissingPage(name string) template.HTML { return template.HTML(render("missing page", name)) }
