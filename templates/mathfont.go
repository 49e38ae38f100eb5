package templates

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"unicode/utf8"
)

// fontPart is a piece of the math font, cut ahead of time by fonts/subset.py.
//
// A page with math carries the core, which has the MATH table, all that stretches, and the usual letters and signs.
// It carries another part only if a formula has one of that part's characters. A browser draws a lone letter with its
// italic code point, so such a letter and its italic are in one part.
type fontPart struct {
	family, characters string
	face               func() []byte // its @font-face rule
}

// fontParts gives the core first.
var fontParts = sync.OnceValue(func() []fontPart {
	parts := []fontPart{newFontPart("Report Math", "core")}
	listings, _ := fs.Glob(files, "fonts/*.txt") // the pattern is well formed
	for _, listing := range listings {
		if name := strings.TrimSuffix(strings.TrimPrefix(listing, "fonts/"), ".txt"); name != "core" {
			parts = append(parts, newFontPart("Report Math "+name, name))
		}
	}
	return parts
})

func newFontPart(family, name string) fontPart {
	return fontPart{family, string(file("fonts/" + name + ".txt")()), sync.OnceValue(func() []byte {
		rule := fmt.Appendf(nil, `@font-face { font-family: %q; src: url(data:font/woff2;base64,`, family)
		return append(base64.StdEncoding.AppendEncode(rule, file("fonts/"+name+".woff2")()), "); }\n"...)
	})}
}

// mathFont gives the CSS that embeds the parts which the formulas in content need, and sets them in those.
func mathFont(content []byte) (styles [][]byte) {
	_, formulas, hasMath := bytes.Cut(content, []byte("<math"))
	if !hasMath {
		return nil
	}
	used := map[rune]bool{}
	for rest := range bytes.SplitSeq(formulas, []byte("<math")) {
		formula, _, _ := bytes.Cut(rest, []byte("</math>"))
		for _, r := range string(formula) {
			if r >= utf8.RuneSelf { // the core has all of ASCII
				used[r] = true
			}
		}
	}
	families := ""
	for i, part := range fontParts() {
		if i == 0 || strings.ContainsFunc(part.characters, func(r rune) bool { return used[r] }) {
			styles = append(styles, part.face())
			families += `"` + part.family + `", `
		}
	}
	return append(styles, []byte("math { font-family: "+families+"math; }\n"))
}
