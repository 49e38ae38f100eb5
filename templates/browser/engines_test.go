package browser

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestOtherEngines tries in Firefox and WebKit what browsers differ in most.
func TestOtherEngines(t *testing.T) {
	pages := build(t, "testdata/engines.md")
	page, deck := pages["engines-instructor.html"], pages["engines-instructor-slides.html"]
	for name, open := range map[string]func(*testing.T) window{"Firefox": openFirefox, "WebKit": openWebKit} {
		t.Run(name, func(t *testing.T) {
			w := open(t)
			try := func(name, address string, test func(window)) {
				t.Run(name, func(t *testing.T) {
					w := window{t, w.session, w.home}
					w.visit(address)
					test(w)
				})
			}
			try("math", page, func(w window) { expectFormulas(w.expect) })
			try("dark mode", page, expectDarkMode)
			try("slides", deck, expectSlides)
			try("download", page, expectDownload)
		})
	}
}

func TestFormulasInChromium(t *testing.T) {
	expectFormulas(open(t, build(t, "testdata/engines.md")["engines-instructor.html"]).expect)
}

func expectFormulas(expect func(expression string, want any)) {
	expect(`[...document.fonts].map((part) => part.status)`, "loaded,loaded")
	const first, last = `boxOf("#eq-odds math > :first-child")`, `boxOf("#eq-odds math > :last-child")`
	const column = `boxOf("#eq-odds .formula")`
	expect(`Math.abs(`+first+`.left + `+last+`.right - `+column+`.left - `+column+`.right) < 6`, true) // centred
	expect(last+`.top < `+first+`.bottom`, true)                                                       // on one line
	expect(`boxOf("#eq-odds mrow > mo").height > 0.8 * boxOf("#eq-odds mfrac").height`, true)          // a tall bracket
	expect(`boxOf(".tex-underbrace > mo").width > 0.9 * boxOf(".tex-underbrace").width`, true)
	expect(`boxOf("p mover").height < 1.5 * boxOf("p mover > mi").height`, true) // the hat is on its letter
	expect(`boxOf("p mfrac").height < 0.85 * boxOf("#eq-odds mfrac").height`, true)
}

func expectDarkMode(w window) {
	w.expect(`getComputedStyle(document.body).backgroundColor`, "rgb(22, 24, 29)")
	w.expect(`getComputedStyle($("math")).color`, "rgb(227, 228, 232)")
	w.expect(`getComputedStyle($(".plot .stroked.tone-1")).stroke`, "rgb(90, 174, 232)")
}

func expectSlides(w window) {
	const left, right, end = "\ue012", "\ue014", "\ue010" // WebDriver's codes for these keys
	const place = `slideNumber() + ": " + countSeen(".incremental li")`
	w.expect(place, "1: 0")
	for _, want := range []string{"2: 0", "2: 1", "2: 2", "3: 0"} {
		w.press(right)
		w.expect(place, want)
		w.expect("clipped()", "")
	}
	w.press(left)
	w.expect(place, "2: 2")
	w.press(end)
	w.expect(`slideNumber() == $$(".slide").length`, true)
}

func expectDownload(w window) {
	w.click(".download a")
	eventually(w.T, "the saved file", "dose,cured\n1,0\n2,1\n", func() (string, error) {
		saved, err := os.ReadFile(filepath.Join(w.home, "doses.csv"))
		return string(saved), err
	})
}

// Safari has light-dark() only from 17.5. Misspelt, it is as unknown to Chromium.
func TestWithoutLightDark(t *testing.T) {
	address, err := url.Parse(blocksDeck(t))
	check(t, err)
	deck, err := os.ReadFile(address.Path)
	check(t, err)
	save(t, address.Path, strings.ReplaceAll(string(deck), "light-dark(", "unknown("))
	b := newTab(t)
	b.emulate("", "dark")
	b.visit(address.String() + "#the-idea")
	b.loadAxe()
	b.expectNone("on a divider", "accessibilityFaults(true)")
	b.expect(`getComputedStyle(document.body).backgroundColor`, "rgb(254, 253, 251)")
	b.expect(`getComputedStyle($(".plot .stroked.tone-1")).stroke`, "rgb(0, 114, 178)")
}
