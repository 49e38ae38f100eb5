package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// shownNumber needs no probe, which a window that the page opens lacks.
const shownNumber = `document.querySelector(".current")?.dataset.number`

func deckWithNotes(t *testing.T) string {
	source := "---\nformat: slides\n---\n" + strings.Repeat("## Again\n\n::: {.notes}\nSay it.\n:::\n\n", 12)
	return build(t, save(t, t.TempDir()+"/talk.md", source))["talk-instructor.html"]
}

func (b *tab) openSpeakerWindow() *tab {
	opened := chromedp.WaitNewTarget(b.ctx, func(info *target.Info) bool { return info.URL != "" })
	b.press("s")
	ctx, closeWindow := chromedp.NewContext(b.ctx, chromedp.WithTargetID(<-opened))
	b.Cleanup(closeWindow)
	speaker := &tab{b.T, ctx}
	speaker.expect(`document.querySelector(".speaker-notes").hidden`, false)
	return speaker
}

func TestTheSpeakerWindowOutlastsAReloadOfEither(t *testing.T) {
	b := open(t, deckWithNotes(t))
	speaker := b.openSpeakerWindow()
	run(b, chromedp.Reload())
	b.press(strings.Repeat(kb.ArrowRight, 8))
	speaker.expect(shownNumber, 9)
	speaker.press(kb.ArrowRight)
	b.expect(shownNumber, 10)

	run(speaker, chromedp.Reload())
	b.press(kb.ArrowRight)
	speaker.expect(shownNumber, 11)
	speaker.press(kb.ArrowLeft, kb.ArrowLeft, kb.ArrowLeft)
	b.expect(shownNumber, 8)
}

func TestTwoDecksDoNotDriveEachOther(t *testing.T) {
	first := deckWithNotes(t)
	b := open(t, first)
	speaker := b.openSpeakerWindow()
	b.do(`location.assign("` + deckWithNotes(t) + `#5")`)
	b.expect(shownNumber, 5)
	b.do(`addEventListener("message", ({ data }) => (window.heard = data.to.slide))`)
	speaker.press(kb.ArrowRight)
	b.expect("[window.heard, "+shownNumber+"]", "1,5")

	b.do(`location.assign("` + first + `#7")`)
	speaker.expect(shownNumber, 7)
}

func TestAKeyAfterAClickMovesTheDeck(t *testing.T) {
	b := open(t, blocksDeck(t))
	b.press("n")
	for _, control := range []string{
		`[value="back"]`, `[value="notes"]`, ".speaker-notes", `[role="tab"]`, ".roc input", ".solution summary",
	} {
		for _, key := range []string{" ", kb.ArrowRight} {
			b.do(`location.hash = $('` + control + `').closest(".slide")?.dataset.number ?? 7; settled()`)
			b.do(`$(".speaker-notes").hidden = false`)
			b.click(control)
			before := eval[int](b, "settled().then(slideNumber).then(Number)") // an opened fold has the slide refitted
			b.press(key)
			b.expect(slide, before+1)
		}
	}
}

func TestAFiguresControlsKeepTheirKeysOnlyForTheKeyboard(t *testing.T) {
	b := open(t, build(t, "testdata/interactive.md")["interactive-instructor-slides.html"])
	for _, control := range []string{".sigmoid input", ".sigmoid-likelihood button", ".calculator select"} {
		number := eval[int](b, `Number($("`+control+`").closest(".slide").dataset.number)`)
		show := fmt.Sprintf("location.hash = %d; settled()", number)
		b.do(show)
		b.do(`$("` + control + `").focus()`)
		key := map[bool]string{true: " ", false: kb.ArrowDown}[strings.HasSuffix(control, "button")]
		b.press(key)
		b.expect(`[slideNumber(), document.activeElement.matches("`+control+`")]`, fmt.Sprint(number, ",true"))
		b.click(".current h2") // a click on a select itself would open a list that is the browser's
		b.do(`$("` + control + `").focus()`)
		b.press(kb.ArrowRight)
		b.expect(slide, number+1)
	}
}

func TestATabReachedByKeyboardKeepsItsKeys(t *testing.T) {
	b := open(t, blocksDeck(t)+"#13")
	b.click(".current h2")
	b.press(kb.Tab, kb.ArrowRight)
	b.expect(`[slideNumber(), $$(".tab").map(seen)]`, "13,false,true")
	b.press(kb.PageDown)
	b.expect(slide, 14)
}

func TestFollowingAReferenceIntoATabAgain(t *testing.T) {
	source := "---\nformat: [page, slides]\n---\n## A\n\nSee [there](#there).\n\n" +
		"::: {.panel-tabset}\n### One\n\nHere\n\n### Two\n\n::: {#there}\nThere\n:::\n:::\n"
	b := newTab(t)
	for _, address := range build(t, save(t, t.TempDir()+"/tabs.md", source)) {
		b.visit(address)
		for range 2 {
			b.click(`[role="tab"]`)
			b.expect(`seen($("#there"))`, false)
			b.click(`a[href="#there"]`)
			b.expect(`inViewport("#there")`, true)
		}
	}
}
