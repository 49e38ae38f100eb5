package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp/kb"
)

const (
	results = `$$(".course-search a").map((link) => link.getAttribute("href"))`
	marks   = `$$(".course-search span mark").map((mark) => mark.textContent)`
)

func searchableCourse(t *testing.T) string {
	return writeFiles(t, t.TempDir(),
		"course.yaml", "title: Course\nlessons: [odds.md, week 2/deck.md]\n",
		"odds.md", "---\ntitle: Odds\n---\nA risk is no odds.\n\n## Risk ratios\n\nOne *ri*sk over another.\n\n"+
			"## Names\n\n"+strings.Repeat("Long ago. ", 30)+"Ménière, Straße, ΛΌΓΟΣ, 优势比很大, जोखिम.\n\n"+
			"## Markup\n\n`</script><img src=x>` and `a.*(b`\n\n"+strings.Repeat("### Again\n\nRepeated.\n\n", 25),
		"week 2/deck.md", "---\ntitle: Deck\nformat: slides\n---\n## First\n\nText.\n\n---\n\nA headless hazard.\n")
}

func (b *tab) search(query string) {
	b.Helper()
	b.do(fmt.Sprintf(`Object.assign($("input"), { value: %q }).dispatchEvent(new Event("input"))`, query))
}

func TestSearchFindsAndMarks(t *testing.T) {
	b := open(t, build(t, searchableCourse(t))["index-instructor.html"])
	for _, c := range []struct{ query, sections, marked string }{
		{"RISK", "#risk-ratios,", "risk,risk"},
		{"another  risk", "#risk-ratios", "risk,another"},
		{"odds another", "#risk-ratios", "another"},
		{"meniere", "#names", "Ménière"},
		{"strasse, λογος", "#names", "Straße,ΛΌΓΟΣ"},
		{"优势比", "#names", "优势比"},
		{"जोखिम", "#names", "जोखिम"},
		{"जखम", "", ""},
		{"<img .*(", "#markup", "<img,.*("},
		{"risk hazard", "", ""},
	} {
		b.search(c.query)
		b.expect(`$$(".course-search a").map((link) => link.hash)`, c.sections)
		b.expect(marks, c.marked)
	}
	b.expect(`[$('[role="status"]').textContent, countSeen(".lessons")]`, "Nothing found for “risk hazard”,1")
	b.search("repeated")
	b.expect(`[$('[role="status"]').textContent, countSeen(".course-search a")]`, "25 results,20")
	b.resize(390, 760)
	b.expectNone("on a phone", "sidewaysScroll()")
	b.auditAccessibility()
	b.click(".course-search button")
	b.expect(`[countSeen(".course-search a"), countSeen(".course-search button")]`, "25,0")
	b.emulate("print", "light")
	b.expect(`[countSeen(".course-search"), countSeen(".lessons")]`, "0,1")
}

func TestSearchByKeyboardLeadsToASlide(t *testing.T) {
	index := build(t, searchableCourse(t))["index-instructor.html"]
	b := open(t, index)
	b.press(kb.Tab, "hazard", kb.ArrowDown)
	b.expect(`document.activeElement.firstChild.textContent`, "Deck · Slide 3")
	b.press(kb.Enter)
	b.expect(`slideNumber()`, 3)
	b.do("history.back()")
	b.expect(results, "week%202/deck-instructor.html#3")
	b.click("input")
	b.press(kb.Escape)
	b.expect(`[$("input").value, countSeen(".course-search a"), countSeen(".lessons")]`, ",0,1")

	call(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.visit(index)
	b.expect(`document.querySelector(".course-search").checkVisibility()`, false)
}

func TestSearchStaysFreshInThePreview(t *testing.T) {
	folder := searchableCourse(t)
	b := serve(t, folder)
	b.click("input")
	b.press("zebra")
	save(t, folder+"/odds.md", "## Stripes\n\nA zebra.\n\n## Key\n\n::: {.solution}\nA zebra.\n:::\n")
	b.expect(results, "odds.html#stripes")
	b.expect(`document.activeElement.value`, "zebra")
}
