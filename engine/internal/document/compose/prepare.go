package compose

import (
	"sync"

	"report/engine/internal/library/builtin"
	"report/plots/svg"
	"report/templates"
)

// prepare has an idle core make what is built at first use, while this one reads the first document. A small page
// takes a few milliseconds, so these count.
var prepare = sync.OnceFunc(func() {
	go func() {
		builtin.Library()
		svg.Plain("x").Width(svg.Em)
		_, _ = new(templates.Page).HTML() // a real page meets the same error
	}()
})
