package figure

import (
	"encoding/json"
	"fmt"
	"html"
	"math"
	"strings"

	"report/engine/base/number"
	"report/plots"
)

// controls is what a reader can move in a picture.
type controls interface {
	bytes() int // about the most that around adds
	around(picture string, drawing *plots.Drawing) string
}

// interactive wraps a figure that the script of that name works, with the numbers that the script is given.
// They are all finite.
func interactive(script string, numbers any, content string) string {
	encoded, _ := json.Marshal(numbers) // it escapes all of HTML's marks but the apostrophe
	return fmt.Sprintf(`<div class="interactive %s" data-numbers='%s'>%s</div>`,
		script, strings.ReplaceAll(string(encoded), "'", "&#39;"), content)
}

// control writes a name and its value over the means to change it, which stay hidden until a script can answer them.
func control(label, value, means string) string {
	return fmt.Sprintf(`<div class="control"><span>%s</span> <b>%s</b><div hidden>%s</div></div>`,
		html.EscapeString(label), html.EscapeString(value), means)
}

// rangeInput writes a slider between two buttons, which give a finger the single steps that arrow keys give.
func rangeInput(label string, low, high, step, value float64) string {
	return fmt.Sprintf(`<button type="button" tabindex="-1" value="-1" aria-label="Lower: %s">−</button>`+
		`<input type="range" min="%.12g" max="%.12g" step="%.12g" value="%.12g" autocomplete="off" aria-label="%[1]s">`+
		`<button type="button" tabindex="-1" value="1" aria-label="Raise: %[1]s">+</button>`,
		html.EscapeString(label), low, high, step, value)
}

// selectInput writes a list to choose from.
func selectInput(label string, choices []string, chosen int) string {
	var options strings.Builder
	for i, choice := range choices {
		tag := "<option>"
		if i == chosen {
			tag = "<option selected>"
		}
		options.WriteString(tag + html.EscapeString(choice) + "</option>")
	}
	return `<select autocomplete="off" aria-label="` + html.EscapeString(label) + `">` + options.String() + "</select>"
}

// roundStep gives the largest of 1, 2 and 5 times a power of ten that is at most x, and the decimals that show it.
func roundStep(x float64) (step float64, decimals int) {
	exponent := int(math.Floor(number.Log10(x)))
	step = math.Pow10(exponent)
	switch {
	case x >= 5*step:
		step *= 5
	case x >= 2*step:
		step *= 2
	}
	return step, max(0, -exponent)
}

func fixedText(x float64, decimals int) string { return number.Typeset(number.Fixed(x, decimals)) }
