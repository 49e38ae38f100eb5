package verbs

import (
	"fmt"
	"slices"

	"report/engine/base/limit"
	"report/engine/frame"
)

// Stack joins the parts of the named column end to end. It is stricter than c(),
// as dplyr is: numbers never turn into text. The result has no names.
func Stack(name string, parts []*frame.Vector) (*frame.Vector, error) {
	if len(parts) == 1 {
		return parts[0].WithNames(nil), nil
	}
	var typed *frame.Vector
	length := 0
	for _, part := range parts {
		length += part.Len()
		if part.Untyped() {
			continue
		}
		if typed == nil {
			typed = part
		}
		if !stackable(typed, part) {
			return nil, mismatch(name, typed, part)
		}
	}
	if err := limit.Length.Check(length); err != nil {
		return nil, err
	}
	// Parts that are alike are joined first, which spares comparing their levels.
	var runs []*frame.Vector
	for len(parts) > 0 {
		end := 1
		for end < len(parts) && alike(parts[0], parts[end]) {
			end++
		}
		runs = append(runs, joinAlike(parts[:end]))
		parts = parts[end:]
	}
	if len(runs) == 1 {
		return runs[0], nil
	}
	return frame.Concat(runs...)
}

func stackable(a, b *frame.Vector) bool { return a.Coded() == b.Coded() && a.Numeric() == b.Numeric() }

func mismatch(name string, a, b *frame.Vector) error {
	for _, v := range []*frame.Vector{a, b} {
		if v.Stray != nil {
			return v.Stray.Err()
		}
	}
	return fmt.Errorf("column %s would hold both %s and %s; convert one of them, as with as.character()",
		name, a.Describe(), b.Describe())
}

func alike(a, b *frame.Vector) bool {
	return a.Kind == b.Kind && a.Shown == b.Shown && a.Ordered == b.Ordered && a.Stray == b.Stray &&
		frame.SameLevels(a.Levels, b.Levels)
}

func joinAlike(parts []*frame.Vector) *frame.Vector {
	joined := parts[0].WithNames(nil)
	if len(parts) == 1 {
		return joined
	}
	numbers, codes := 0, 0
	for _, part := range parts {
		numbers, codes = numbers+len(part.Numbers), codes+len(part.Codes)
	}
	joined.Numbers, joined.Codes = slices.Grow([]float64(nil), numbers), slices.Grow([]int32(nil), codes)
	for _, part := range parts {
		joined.Numbers = append(joined.Numbers, part.Numbers...)
		joined.Codes = append(joined.Codes, part.Codes...)
	}
	return joined
}
