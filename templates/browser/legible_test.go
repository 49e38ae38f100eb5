package browser

import (
	_ "embed"
	"fmt"
	"strings"
	"testing"
)

//go:embed testdata/small_text.js
var smallText string

const sevenPoints = 7.0 * 96 / 72 // in pixels

func (b *tab) expectLegible(situation, within string, pixels float64) {
	b.Helper()
	b.do(smallText)
	b.expectNone(situation, fmt.Sprintf("smallText(%q, %g)", within, pixels))
}

func TestOpenedCodeStandsBesideItsResult(t *testing.T) {
	b := open(t, build(t, "../../lectures/confounding")["confounding-instructor.html"]+"#6")
	b.click(".current .folded-code summary")
	b.expect(`[".code-aside pre", ".current table"].map(inViewport)`, "true,true")
	b.expectLegible("with code open", ".current", 16)
	b.expect(`$(".code-aside pre").scrollHeight > $(".code-aside pre").clientHeight`, true)
	b.click(".current .folded-code summary")
	b.expect(`[countSeen("pre"), getComputedStyle($(".current .slide-body")).fontSize]`, "0,28px")
}

func TestOpenedCodeLeavesAllOfItsResultInSight(t *testing.T) {
	b := newTab(t)
	for lesson, slides := range map[string][]int{"confounding": {9, 26, 27}, "introduction": {17}} {
		address := build(t, "../../lectures/"+lesson)[lesson+"-instructor.html"]
		for _, slide := range slides {
			b.visit(fmt.Sprint(address, "#", slide))
			b.click(".current .folded-code summary")
			b.expect(`$$(".current.with-code .slide-body:not(.scrolls)").length`, 1)
		}
	}
}

func TestCodeTooLongForItsSheetRunsOn(t *testing.T) {
	source := "---\nformat: slides\ncode: r-folded\ndata: {d: {csv: \"x" + strings.Repeat(`\n1`, 70) + "\"}}\n---\n" +
		"## A\n\n```{print}\nnrow(d)\n```\n\n## B\n"
	b := open(t, build(t, save(t, t.TempDir()+"/long.md", source))["long-instructor.html"])
	b.auditPaper(1280)
	if sheets := b.sheets(); sheets != 3 {
		t.Errorf("got %d sheets, want two for the first slide and one for the second", sheets)
	}
}

func TestCrowdedContentIsLegibleOnAPhone(t *testing.T) {
	b := newTab(t)
	b.resize(390, 760)
	for _, address := range build(t, "testdata/crowded.md") {
		b.visit(address + "#in-a-box")
		b.expect(`countSeen(".box .plot")`, 1)
		b.expectLegible("in a box", ".box .plot", 11)

		b.visit(address + "#wide-figures")
		b.expect(`countSeen(".overwide")`, 2)
		b.expectLegible("in a wide figure", ".overwide", 11)

		b.visit(address + "#a-wide-table")
		const left = `Math.round($("tbody %s").getBoundingClientRect().x)`
		label, cell := fmt.Sprintf(left, "th"), fmt.Sprintf(left, "td")
		before := eval[[2]int](b, "settled().then(() => ["+label+", "+cell+"])")
		b.do(`$(".table-wrap").scrollLeft = 50`)
		b.expect("["+label+", "+cell+"]", fmt.Sprintf("%d,%d", before[0], before[1]-50))
	}
}
