package tex

import (
	"bytes"
	"encoding/base64"
	"go/scanner"
	gotoken "go/token"
	"html"
	"html/template"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"report/templates"
)

const latin = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
const greek = "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩαβγδεζηθικλμνξοπρςστυφχψω∂ϵϑϰϕϱϖ"

// Unicode records which plain letter each mathematical letter is a form of.
func TestEachAlphabetSpellsItsLetters(t *testing.T) {
	for f := italic; int(f) < len(alphabets); f++ {
		for _, r := range latin + greek + "0123456789" {
			got := f.letter(r)
			if norm.NFKC.String(string(got)) != norm.NFKC.String(string(r)) || got == r && r > '9' && r <= 'z' {
				t.Errorf("font %d writes %c as %U", f, r, got)
			}
		}
	}
}

// To add a character, list it in one of templates/fonts/*.txt and run subset.py there.
func TestAPageEmbedsEachCharacterOfItsFormulas(t *testing.T) {
	listings, _ := filepath.Glob("../../../../templates/fonts/*.txt")
	fontWith := map[rune][]byte{}
	for _, listing := range listings {
		encoded := base64.StdEncoding.AppendEncode(nil, read(t, strings.TrimSuffix(listing, ".txt")+".woff2"))
		for _, r := range string(read(t, listing)) {
			fontWith[r] = encoded
		}
	}
	for r := range writable(t) {
		body := "<math><mi>" + html.EscapeString(string(r)) + "</mi></math>"
		page, err := (&templates.Page{Body: template.HTML(body)}).HTML()
		if err != nil {
			t.Fatal(err)
		}
		drawn := []rune{r}
		if (&node{text: string(r)}).slants() {
			drawn = append(drawn, []rune(strings.NewReplacer("ı", "𝚤", "ȷ", "𝚥").Replace(string(italic.letter(r))))...)
		}
		for _, glyph := range drawn {
			if fontWith[glyph] == nil || !bytes.Contains(page, fontWith[glyph]) {
				t.Errorf("a page with %s lacks %c (%U)", body, glyph, glyph)
			}
		}
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// writable gives the characters that a command can write.
func writable(t *testing.T) map[rune]bool {
	wanted := map[rune]bool{}
	for r := ' '; r <= '~'; r++ {
		for f := range font(len(alphabets)) {
			wanted[f.letter(r)] = true
		}
	}
	for _, r := range greek {
		for _, f := range []font{roman, italic, bold, boldItalic} {
			wanted[f.letter(r)] = true
		}
	}
	for _, r := range literals(t) + "𝚤𝚥" {
		wanted[r] = unicode.IsGraphic(r) && !strings.ContainsRune(raisedCharacters+loweredCharacters, r)
	}
	maps.DeleteFunc(wanted, func(_ rune, keep bool) bool { return !keep })
	return wanted
}

// literals joins the strings in the files that lead to MathML.
func literals(t *testing.T) string {
	paths, _ := filepath.Glob("*.go")
	var all strings.Builder
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") || path == "runs.go" {
			continue
		}
		source := read(t, path)
		var s scanner.Scanner
		s.Init(gotoken.NewFileSet().AddFile(path, -1, len(source)), source, nil, 0)
		for _, kind, literal := s.Scan(); kind != gotoken.EOF; _, kind, literal = s.Scan() {
			if kind == gotoken.STRING {
				text, _ := strconv.Unquote(literal)
				all.WriteString(text)
			}
		}
	}
	return all.String()
}
