package infer

import (
	"bytes"
	"math"
	"strconv"

	"report/engine/frame"
)

// Form is how a cell is written, from the strictest to the loosest.
type Form uint8

// The forms.
const (
	Missing  Form = iota // empty, or NA
	Whole                // digits alone, within the range of R's integers
	Decimal              // any other number
	NotPlain             // not a number as programs write them
)

// Kind is the type of a column whose loosest cell has this form.
func (f Form) Kind() frame.Kind {
	return [...]frame.Kind{frame.Logical, frame.Integer, frame.Double, frame.Text}[f]
}

var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

// exactDigits is the largest run of digits that a float64 is sure to hold exactly.
const exactDigits = 1 << 53

// Plain reads a number as programs write them: a sign, digits, the decimal mark
// and an exponent. Digits that a number would lose, as in 007, 1E5 or a long
// identifier, make a cell NotPlain. Where the digits and the power of ten are
// both exact, their quotient is correctly rounded.
func Plain(cell []byte, mark byte) (float64, Form) {
	if len(cell) == 0 {
		return frame.NA, Missing
	}
	var negative uint64
	if cell[0] == '-' {
		negative = 1
	}
	body := cell[negative:]
	if len(body) == 0 || len(body) > 1 && body[0] == '0' && isDigit(body[1]) {
		return 0, NotPlain
	}
	var digits uint64
	decimals, form := 0, Whole
	for i, b := range body {
		switch {
		case isDigit(b):
			digits = digits*10 + uint64(b-'0')
		case b == mark && form == Whole && len(body) > 1:
			decimals, form = len(body)-1-i, Decimal
		default:
			return unusual(cell, mark)
		}
	}
	if len(body) > len(powersOfTen) || digits > exactDigits {
		return unusual(cell, mark)
	}
	if digits > math.MaxInt32 {
		form = Decimal
	}
	return math.Float64frombits(math.Float64bits(float64(int64(digits))/powersOfTen[decimals]) | negative<<63), form
}

// unusual reads NA, Inf, exponents and long fractions.
func unusual(cell []byte, mark byte) (float64, Form) {
	switch string(cell) {
	case "NA":
		return frame.NA, Missing
	case "NaN", "nan":
		return math.NaN(), Decimal
	case "Inf", "+Inf", "inf":
		return math.Inf(1), Decimal
	case "-Inf", "-inf":
		return math.Inf(-1), Decimal
	}
	if len(cell) > 1 && cell[0] == '+' && (isDigit(cell[1]) || cell[1] == mark) {
		return Plain(cell[1:], mark)
	}
	whole := true
	for _, b := range cell {
		if b == mark || b == 'e' || b == 'E' {
			whole = false
		} else if !isDigit(b) && b != '-' && b != '+' {
			return 0, NotPlain
		}
	}
	if whole || bytes.IndexByte(cell, 'E') >= 0 && isBareExponent(string(cell)) {
		return 0, NotPlain
	}
	if mark != '.' {
		cell = bytes.Replace(cell, []byte{mark}, []byte{'.'}, 1)
	}
	x, err := strconv.ParseFloat(string(cell), 64)
	if err != nil {
		return 0, NotPlain
	}
	return x, Decimal
}

// isBareExponent recognises 1E5 and 12e3, which programs write with a sign or a decimal mark, and people as codes.
func isBareExponent(text string) bool {
	at := leadingDigits(text)
	return 0 < at && at < len(text)-1 && text[at]|' ' == 'e' && leadingDigits(text[at+1:]) == len(text)-at-1
}

// MayBeCode reports whether a decimal number is spelled so that Guess may doubt it in a column marked as text.
func MayBeCode(cell []byte) bool { return cell[len(cell)-1] == '0' || bytes.IndexByte(cell, 'e') >= 0 }

// Decimals counts the digits after the mark of a plain number. It gives 0 for one with an exponent.
func Decimals(cell []byte, mark byte) int {
	_, fraction, _ := bytes.Cut(cell, []byte{mark})
	if bytes.ContainsAny(fraction, "eE") {
		return 0
	}
	return len(fraction)
}

func isDigit(b byte) bool { return b-'0' <= 9 }
