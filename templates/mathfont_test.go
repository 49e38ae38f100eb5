package templates

import (
	"bytes"
	"testing"
)

// Package tex tests that no character is left without its part.
func TestAPageCarriesNoPartOfTheFontThatItDoesNotUse(t *testing.T) {
	for content, families := range map[string]string{
		"<p>ℝ ✓</p>":                                          "",
		"<math><mi>β</mi><mo>∑</mo></math>":                   `"Report Math"`,
		"✓ <math><mi>x</mi></math> ℝ <math><mi>y</mi></math>": `"Report Math"`,
		"<math><mi>x</mi></math> <math><mi>ℝ</mi></math>":     `"Report Math", "Report Math blackboard"`,
	} {
		css := bytes.Join(mathFont([]byte(content)), nil)
		faces, want := bytes.Count(css, []byte("@font-face")), bytes.Count([]byte(families), []byte("Report"))
		if faces != want || want > 0 && !bytes.HasSuffix(css, []byte(families+", math; }\n")) {
			t.Errorf("%s embeds %d parts, want %s", content, faces, families)
		}
	}
}
