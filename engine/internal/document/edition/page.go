package edition

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"report/engine/internal/lang/markdown"
)

// CheckPage is the last look at the bytes of a page: they may hold no box or span of a fuller edition, whatever
// wrote it. Text cannot pass for one, since its < is escaped.
func (o *Outline) CheckPage(html []byte) error {
	withheld := slices.DeleteFunc([]string{"solution", "instructor", "notes"}, func(class string) bool {
		return !o.withholds(markdown.Attributes{Classes: []string{class}})
	})
	for rest, found := html, true; found; {
		_, rest, found = bytes.Cut(rest, []byte(`class="`))
		classes, _, _ := bytes.Cut(rest, []byte(`"`))
		for class := range strings.FieldsSeq(string(classes)) {
			if slices.Contains(withheld, class) && endsInTag(html[:len(html)-len(rest)]) {
				return fmt.Errorf("the %s edition would show an element of class %q, so it is not written; "+
					"put that between a line `::: {.solution}` and a line `:::` of the narrative", o.Edition, class)
			}
		}
	}
	return nil
}

func endsInTag(html []byte) bool {
	return bytes.LastIndexByte(html, '<') > bytes.LastIndexByte(html, '>')
}
