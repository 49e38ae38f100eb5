package browser

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// TestEveryPage holds the fixtures and the gallery to what is promised of any page.
func TestEveryPage(t *testing.T) {
	for _, path := range []string{
		"testdata/blocks.md", "testdata/awkward.md", "testdata/crowded.md", "../../docs/gallery.md",
	} {
		t.Run(filepath.Base(path), func(t *testing.T) { auditEach(t, build(t, path)) })
	}
}

// TestEveryLesson does the same for each lesson in both formats, and for the course's index.
func TestEveryLesson(t *testing.T) {
	for _, format := range []string{"page", "slides"} {
		t.Run(format, func(t *testing.T) { auditEach(t, buildAs(t, "../../lectures", format)) })
	}
}

func auditEach(t *testing.T, pages map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		t.Run(name, func(t *testing.T) { audit(open(t, pages[name])) })
	}
}

// A document's own style can break each promise, which shows that the probes would notice.
func TestProbesFindFaults(t *testing.T) {
	folder := t.TempDir()
	save(t, folder+"/bad.css", ".faint { color: #bbb } .broad { width: 2000px } .gone { display: none }")
	source := "---\nformat: [page, slides]\ncss: bad.css\n---\n## A\n\n::: {.faint}\nFaint\n:::\n\n" +
		"::: {.broad}\nBroad\n:::\n\n::: {.gone}\nGone\n:::\n"
	pages := build(t, save(t, folder+"/bad.md", source))
	b := open(t, pages["bad-instructor.html"])
	b.expect(`/too wide.*Broad/.test(sidewaysScroll())`, true)
	b.expect(`lostOnPaper()`, `hidden: <p class=""> Gone`)
	b.visit(pages["bad-instructor-slides.html"])
	b.expect(`clippedSlides().then((faults) => /slide 1 .*too wide/.test(faults))`, true)
	b.do(`dispatchEvent(new Event("beforeprint"))`)
	b.loadAxe()
	b.expect(`accessibilityFaults(true).then((faults) => /color-contrast: <p>Faint/.test(faults))`, true)
}

func audit(b *tab) {
	if eval[bool](b, `!!$(".deck")`) {
		auditDeck(b)
	} else {
		auditPage(b)
	}
}

func auditPage(b *tab) {
	const a4TextWidth = 642
	b.auditPaper(a4TextWidth)
	b.do("unfold()")
	b.resize(390, 760)
	b.expectNone("on a phone", "sidewaysScroll()")
	b.resize(1280, 720)
	b.expectNone("on a laptop", "sidewaysScroll()")
	b.auditAccessibility()
	b.resize(390, 760)
	b.expectNone("on a phone", "faultsAtThisWidth()")
}

func auditDeck(b *tab) {
	b.auditPaper(1280)
	b.do(`addEventListener("beforeprint", () => (window.runsOn = !!$(".runs-on")))`)
	b.expect(fmt.Sprintf(`$$(".slide").length === %d || runsOn`, b.sheets()), true)
	b.expectNone("on a laptop", "clippedSlides()")
	b.resize(390, 760)
	b.expectNone("on a phone", "clippedSlides()")
	b.loadAxe()
	b.expectNone("on a phone", "faultsAtThisWidth()")
	b.resize(1280, 720)
	// As sheets, every slide shows at once.
	b.do(`dispatchEvent(new Event("beforeprint"))`)
	b.auditAccessibility()
}

func (b *tab) auditPaper(width int64) {
	b.do(`settled().then(() => dispatchEvent(new Event("beforeprint")))`)
	b.emulate("print", "dark")
	b.resize(width, 720)
	b.expectNone("on paper", "lostOnPaper()")
	b.expectLegible("on paper", "main", sevenPoints)
	b.expect(`getComputedStyle(document.body).backgroundColor`, "rgb(255, 255, 255)")
	b.emulate("", "light")
	b.do(`dispatchEvent(new Event("afterprint"))`)
}

func (b *tab) loadAxe() {
	b.Helper()
	if os.Getenv("REPORT_AXE") == "" {
		missingTool(b.T, "REPORT_AXE does not name axe-core's axe.min.js")
	}
	axe, err := os.ReadFile(os.Getenv("REPORT_AXE"))
	check(b.T, err)
	b.do(string(axe))
}

func (b *tab) auditAccessibility() {
	b.Helper()
	b.loadAxe()
	b.emulate("", "light")
	b.expectNone("in light", "accessibilityFaults(false)")
	b.emulate("", "dark")
	b.expectNone("in dark", "accessibilityFaults(true)")
}
