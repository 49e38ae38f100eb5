package infer

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"report/engine/base/law"
)

func TestPlainAgreesWithParseFloat(t *testing.T) {
	grammar := regexp.MustCompile(`^[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?$`)
	cells := rapid.OneOf(
		rapid.StringMatching(`-?\d{1,5}(\.\d{0,5})?`),
		rapid.StringMatching(`[-+]?\d{0,15}\.\d{0,22}(e-?\d{1,2})?`),
		rapid.StringMatching(`[-+0-9.e/:é ]{1,9}`),
	)
	law.Check(t, func(t *rapid.T) {
		for _, cell := range rapid.SliceOfN(cells, 50, 50).Draw(t, "cells") {
			want, err := strconv.ParseFloat(cell, 64)
			for _, mark := range ".," {
				text := []byte(strings.ReplaceAll(cell, ".", string(mark)))
				got, form := Plain(text, byte(mark))
				valid := err == nil && grammar.MatchString(cell)
				if valid != (form != NotPlain) || valid && math.Float64bits(got) != math.Float64bits(want) {
					t.Fatalf("%q gave %v in form %d", text, got, form)
				}
			}
		}
	})
}
