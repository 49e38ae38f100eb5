package frame

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"pgregory.net/rapid"

	"report/engine/base/law"
)

func TestCollateSortsByKeysAndThenByBytes(t *testing.T) {
	collator := collate.New(language.Und)
	law.Check(t, func(t *rapid.T) {
		prefix := strings.Repeat("p", rapid.IntRange(0, 80).Draw(t, "prefix"))
		word := rapid.StringOfN(rapid.RuneFrom([]rune("aAbeéEßsl·\u0301 1\x01漢")), 0, 6, -1)
		texts := rapid.SliceOfN(word, 20, 400).Draw(t, "texts")
		for i := range texts {
			texts[i] = prefix + texts[i]
		}
		key := func(text string) []byte { return collator.KeyFromString(&collate.Buffer{}, text) }
		order := Collate(texts)
		sorted := slices.IsSortedFunc(gather(texts, order, ""), func(a, b string) int {
			want := cmp.Or(bytes.Compare(key(a), key(b)), strings.Compare(a, b))
			if got := CompareTexts(a, b); got != want {
				t.Fatalf("%q and %q compare as %d", a, b, got)
			}
			return want
		})
		if !sorted || !slices.Equal(slices.Sorted(slices.Values(order)), Sequence(len(texts))) {
			t.Fatalf("the order is %v", order)
		}
	})
}

func TestTheKeyOfASCIITextIsThatOfItsCharacters(t *testing.T) {
	c := collators.Get().(*collator)
	for pair := range 128 * 128 {
		text := string([]byte{byte(pair / 128), byte(pair % 128)})
		if got, want := c.looseKey(nil, text), c.loose.KeyFromString(&collate.Buffer{}, text); !bytes.Equal(got, want) {
			t.Fatalf("%q has the key %x, want %x", text, got, want)
		}
	}
}
