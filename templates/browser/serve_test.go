package browser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const (
	heading  = `$(".current h2").textContent`
	mistakes = `$(".problems")?.textContent ?? ""`
)

func (b *tab) expectMistake(at string) {
	b.Helper()
	b.expect("("+mistakes+").includes(`"+at+"`)", true)
}

// writeFiles makes a folder of files, given as pairs of a name and a text.
func writeFiles(t *testing.T, folder string, pairs ...string) string {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		path := filepath.Join(folder, pairs[i])
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		save(t, path, pairs[i+1])
	}
	return folder
}

func TestADeckOutlastsAMistakeAndASlowSave(t *testing.T) {
	const half = "---\nformat: [page, slides]\n---\n## One\n\n"
	const whole = half + "## Two\n\n::: {.incremental}\n- a\n- b\n:::\n\n## Three\n"
	path := save(t, t.TempDir()+"/deck.md", whole)
	b := serve(t, path)
	b.click(`[href$="deck-slides.html"]`)
	b.expect(place, "1:0")
	b.press(kb.ArrowRight, kb.ArrowRight)
	b.expect(place, "2:1")

	save(t, path, strings.Replace(whole, "slides]", "slide]", 1))
	b.expectMistake("deck.md:2:")
	b.expect(place, "2:1")
	save(t, path, whole)
	b.expect(mistakes, "")
	b.expect(place, "2:1")

	check(t, os.WriteFile(path, nil, 0o644))
	b.expect(`$("h1").textContent`, "No such page")
	check(t, os.WriteFile(path, []byte(half), 0o644))
	b.expect(`$$(".slide").length`, 1)
	check(t, os.WriteFile(path, []byte(whole), 0o644))
	b.expect(place, "2:1")
}

func TestADeckIsFollowedToItsNewName(t *testing.T) {
	deck := func(format string) string { return "---\nformat: " + format + "\n---\n## One\n\n## Two\n" }
	path := save(t, t.TempDir()+"/deck.md", deck("slides"))
	b := serve(t, path)
	b.press(kb.ArrowRight)
	save(t, path, deck("[page, slide]"))
	b.expectMistake("deck.md:2:")
	const where = `[location.pathname, $(".current h2")?.textContent]`
	save(t, path, deck("[page, slides]"))
	b.expect(where, "/deck-slides.html,Two")
	save(t, path, deck("slides"))
	b.expect(where, "/deck.html,Two")
}

func TestTheIndexShowsALessonsMistake(t *testing.T) {
	folder := writeFiles(t, t.TempDir(), "course.yaml", "title: C\nlessons: [a.md]\n",
		"a.md", "---\ntitle: Odds\n---\n")
	b := serve(t, folder)
	save(t, folder+"/a.md", "---\ntitle: Odds: ratios\n---\n")
	b.expectMistake("a.md:2:")
	b.expect(`$$('a[href=""]').length`, 0)
	save(t, folder+"/a.md", "---\ntitle: Odds\n---\n{{ nothing }}")
	b.expectMistake("a.md:4:")
	save(t, folder+"/a.md", "---\ntitle: Ratios\n---\n")
	b.expect(`[$(".lessons a").textContent, countSeen(".problems")]`, "Ratios,0")
}

func TestAnEditStaysInItsFoldAndTab(t *testing.T) {
	fold := func(text string) string { return "::: {.callout-tip collapse=\"true\"}\n" + text + "\n:::\n\n" }
	page := func(above, word string) string {
		return above + fold("Closed.") + fold("In the fold: "+word) +
			"::: {.panel-tabset}\n## A\n\nFirst tab.\n\n## B\n\nIn the tab: " + word + "\n:::\n"
	}
	path := save(t, t.TempDir()+"/page.md", page("", "old"))
	b := serve(t, path)
	b.click("details + details summary")
	b.click(`[role="tab"] + [role="tab"]`)
	const shown = `$$("main p:not([class])").filter(seen).map((p) => p.textContent)`
	save(t, path, page(fold("Added."), "new"))
	b.expect(shown, "In the fold: new,In the tab: new")
	save(t, path, page("", "newer"))
	b.expect(shown, "In the fold: newer,In the tab: newer")
}

func TestAnEditStaysOnItsSlide(t *testing.T) {
	deck := func(above, title, word string) string {
		long := strings.Repeat("A line, "+word+".\n\n", 40)
		return "---\nformat: slides\nedition: instructor\n---\n## One\n\nFirst.\n\n" + above +
			"## " + title + " {.scrollable}\n\n" + long + "::: {.notes}\n" + long + ":::\n\n## Last\n\nEnd.\n"
	}
	path := save(t, t.TempDir()+"/deck.md", deck("", "Two", "old"))
	b := serve(t, path)
	b.press(kb.ArrowRight, "n")
	b.do(`settled().then(() => { $(".current .slide-body").scrollTop = 300; $(".speaker-notes").scrollTop = 200 })`)
	const state = `[` + heading + `, $(".current .slide-body").scrollTop, $(".speaker-notes").scrollTop,
		$(".speaker-notes p:last-child").textContent]`
	save(t, path, deck("", "Two", "new"))
	b.expect(state, "Two,300,200,A line, new.")
	save(t, path, deck("## Added\n\nMore.\n\n", "Renamed", "new"))
	b.expect(state, "Renamed,300,200,A line, new.")
	save(t, path, deck("## Renamed\n\nTakes the address.\n\n", "Again", "new"))
	b.expect(state, "Again,300,200,A line, new.")
}

func TestARenamedLessonLeadsOnAndComesBack(t *testing.T) {
	folder := writeFiles(t, t.TempDir(), "a.md", "---\ntitle: Odds\n---\n")
	b := serve(t, folder)
	check(t, os.Rename(folder+"/a.md", folder+"/b.md"))
	b.expect(`$$(".lessons a").map((link) => link.textContent)`, "b.html")
	b.auditAccessibility()
	b.click(".lessons a")
	b.expect(`[location.pathname, $("h1").textContent]`, "/b.html,Odds")
	b.do("history.back()")
	b.expect(`[location.pathname, $("h1").textContent]`, "/a.html,No such page")
	check(t, os.Rename(folder+"/b.md", folder+"/a.md"))
	b.expect(`[location.pathname, $("h1").textContent]`, "/a.html,Odds")
}

func TestThePageFollowsAReplacedFolder(t *testing.T) {
	folder := writeFiles(t, t.TempDir()+"/notes", "a.md", "Old.")
	b := serve(t, folder+"/a.md")
	check(t, os.Rename(folder, folder+"-old"))
	b.expectMistake("a.md")
	writeFiles(t, folder, "a.md", "New.")
	b.expect(`[$("main p").textContent, countSeen(".problems")]`, "New.,0")
}

func TestAPageSaysWhenThePreviewHasStopped(t *testing.T) {
	b := serve(t, save(t, t.TempDir()+"/a.md", "Text."))
	const notices = `countSeen("[id='page:stopped']")`
	b.expect(notices, 0)
	b.do("stop()") // cuts the connection
	b.expect(notices, 1)
	b.auditAccessibility()
	b.do(`document.dispatchEvent(new Event("visibilitychange"))`)
	b.expect(notices, 0)
}
