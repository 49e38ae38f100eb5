package compose

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"report/engine/internal/lang/markdown"
)

func TestNoDirectiveIsTakenForAChunk(t *testing.T) {
	for _, kind := range directiveKinds() {
		if markdown.Own.IsEngine(kind.name) || markdown.RMarkdown.IsEngine(kind.name) {
			t.Errorf("{%s} would go to knitr; add it to markdown.DirectiveNames", kind.name)
		}
	}
}

// shownCode gives a page's blocks of code, each after "fold: " or "open: ".
func shownCode(t *testing.T, document string) (blocks []string) {
	t.Helper()
	page := everything(t, load("---\ncode: r\ndata: {d: {file: people.csv}}\n---\n"+document), "student")
	for _, match := range regexp.MustCompile(`(?s)(</summary>\n)?<div class="code">.*?<code>(.*?)</code>`).
		FindAllStringSubmatch(page, -1) {
		label := map[bool]string{true: "open: ", false: "fold: "}[match[1] == ""]
		blocks = append(blocks, label+strings.Join(strings.Fields(html.UnescapeString(match[2])), " "))
	}
	return blocks
}

func TestShownCodeRunsForAReaderWhoSkips(t *testing.T) {
	const (
		folded   = "~~~{print}\nfrom: count(d, site)\ncode: r-folded\n~~~\n"
		open     = "~~~{print}\ncount(d, y)\n~~~\n"
		download = "~~~{download}\nfrom: d\nas: rds\n~~~\n"
		fit      = "~~~{fit} m\nformula: y ~ dose\ndata: d\nshow: false\ncode: r-folded\n~~~\n"
		aic      = "~~~{print}\nAIC(m)\n~~~\n"
		read     = `d <- read.csv("people.csv") `
		glm      = "m <- glm(y ~ dose, family = binomial, data = d)"
		hint     = `# The file below is ready to use. To start from it: # d <- readRDS("d.rds")`
	)
	for name, c := range map[string]struct {
		document string
		want     []string
	}{
		"a fold": {folded + open + open, []string{
			"fold: library(dplyr) " + read + "count(d, site)", "open: library(dplyr) count(d, y)", "open: count(d, y)",
		}},
		"all above a download": {open + fit + "\nSo:\n\n" + download + open + aic, []string{
			"open: library(dplyr) " + read + "count(d, y)", "fold: " + glm, "open: " + hint,
			"open: library(dplyr) count(d, y)", "open: " + glm + " AIC(m)",
		}},
		"a fold below a download": {download + fit + aic, []string{
			"open: " + read + hint, "fold: " + glm, "open: " + glm + " AIC(m)",
		}},
		"one fold for a fit that shows nothing and for what follows": {fit + folded, []string{
			"fold: " + read + glm + " library(dplyr) count(d, site)",
		}},
	} {
		if got := shownCode(t, c.document); !slices.Equal(got, c.want) {
			t.Errorf("%s: got\n%s", name, strings.Join(got, "\n"))
		}
	}
}

func TestOpenCodeDefinesTheFunctionsThatItCalls(t *testing.T) {
	const share = "~~~{print}\nfrom: percent(mean(d$y))\ncode: %s\n~~~\n"
	blocks := shownCode(t, fmt.Sprintf(share+share+share, "r-folded", "r", "r"))
	if len(blocks) != 3 || !strings.HasPrefix(blocks[1], "open: percent <- function(") ||
		blocks[2] != "open: percent(mean(d$y))" {
		t.Errorf("got\n%s", strings.Join(blocks, "\n"))
	}
}
