package delimited

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"report/engine/base/law"
	"report/engine/internal/files/read/infer"
)

// Cells that are read a word at a time get what they would get byte by byte, whatever follows them.
func TestShortNumbersAgreeWithPlain(t *testing.T) {
	cells := rapid.OneOf(rapid.StringMatching(`-?\d{0,5}(\.\d{0,5})?`), rapid.StringMatching(`[-+0-9.,e/:é]{0,9}`))
	law.Check(t, func(t *rapid.T) {
		mark := rapid.SampledFrom([]byte(".,")).Draw(t, "mark")
		words := rapid.SliceOfN(cells, 100, 100).Draw(t, "cells")
		s := splitter{text: append(make([]byte, 0, 2000), strings.Join(words, "")...)}
		for at, i := 0, 0; i < len(words); at, i = at+len(words[i]), i+1 {
			s.cells = append(s.cells, span{int32(at), int32(at + len(words[i]))})
		}
		for i, word := range words {
			got := make([]float64, 1)
			met := stripe{&s, i, 1}.readNumbers(got, mark, false)
			want, form := infer.Plain([]byte(word), mark)
			if met.loosest != form || form != infer.NotPlain && math.Float64bits(got[0]) != math.Float64bits(want) {
				t.Fatalf("%q gave %v in form %d, want %v in form %d", word, got[0], met.loosest, want, form)
			}
			if form == infer.Decimal && met.decimals != 1<<infer.Decimals([]byte(word), mark) {
				t.Fatalf("%q has the decimals %b", word, met.decimals)
			}
		}
	})
}
