package design

import (
	"math"
	"slices"
	"sync"

	"report/engine/base/lists"
	"report/engine/frame"
)

const (
	// Fewer rows than this are fitted faster than they are merged.
	fewestToCollapse = 2048
	// Keys index a table, which must stay small enough to clear quickly.
	mostKeys = 1 << 22
)

// cells is a set of rows sorted into groups that agree in every column.
type cells struct {
	of     []int32 // each row's cell
	first  []int32 // each cell's first row
	counts []float64
}

// collapse merges equal rows, or gives nil where too few of them are equal. Each
// row gets a key with one digit for each column, in that column's own radix.
func collapse(rows int, columns []*frame.Vector) *cells {
	if rows < fewestToCollapse || slices.ContainsFunc(columns, looksContinuous) {
		return nil
	}
	keys, span := lists.Long[int32](rows), 1
	for _, column := range columns {
		digits := digitsOf(column)
		if digits.radix > 0 && span*digits.radix > mostKeys {
			span = len(renumber(keys, span).first)
		}
		if digits.radix == 0 || span*digits.radix > mostKeys {
			return nil
		}
		frame.InBlocks(rows, func(from, to int) { digits.appendTo(keys, from, to) })
		span *= digits.radix
	}
	if merged := renumber(keys, span); len(merged.first) <= rows/2 {
		return merged
	}
	return nil
}

// looksContinuous lets measurements be given up on after a glance at the first rows.
func looksContinuous(column *frame.Vector) bool {
	const glance = 1024
	if column.Coded() {
		return false
	}
	head := slices.Clone(column.Numbers[:glance])
	head = slices.DeleteFunc(head, math.IsNaN)
	slices.Sort(head)
	return len(slices.Compact(head)) > glance*3/4
}

// renumber turns keys, in place, into cell numbers in order of appearance.
func renumber(keys []int32, span int) *cells {
	numbers := make([]int32, span) // one more than the cell's number
	merged := &cells{of: keys}
	var counts []int32
	for row, key := range keys {
		number := numbers[key]
		if number == 0 {
			merged.first = append(merged.first, int32(row))
			counts = append(counts, 0)
			number = int32(len(counts))
			numbers[key] = number
		}
		keys[row] = number - 1
		counts[number-1]++
	}
	merged.counts = make([]float64, len(counts))
	for cell, count := range counts {
		merged.counts[cell] = float64(count)
	}
	return merged
}

// digits is a column as whole numbers below radix, with 0 for a missing value.
// Its zero value stands for a column with too many values.
type digits struct {
	radix int
	codes []int32
	small []float64 // in place of codes: whole numbers from 0
}

func digitsOf(column *frame.Vector) digits {
	if column.Coded() {
		return digits{radix: len(column.Levels) + 1, codes: column.Codes}
	}
	if most, ok := largestSmall(column.Numbers); ok {
		return digits{radix: most + 2, small: column.Numbers}
	}
	codes, seen := make([]int32, column.Len()), map[uint64]int32{}
	for i, x := range column.Numbers {
		code, ok := seen[math.Float64bits(x)]
		if !ok {
			code = int32(len(seen))
			if int(code) > column.Len()/16 {
				return digits{}
			}
			seen[math.Float64bits(x)] = code
		}
		codes[i] = code
	}
	return digits{radix: len(seen) + 1, codes: codes}
}

// largestSmall gives a bound on xs, if all that are present are whole numbers from 0 to 127.
func largestSmall(xs []float64) (bound int, ok bool) {
	const notSmall = -1
	var mutex sync.Mutex
	var unions []int32
	frame.InBlocks(len(xs), func(from, to int) {
		var union int32
		for _, x := range xs[from:to] {
			if whole := int32(x); float64(whole) == x {
				union |= whole
			} else if !math.IsNaN(x) {
				union = notSmall
				break
			}
		}
		mutex.Lock()
		defer mutex.Unlock()
		unions = append(unions, union)
	})
	bound = int(slices.Max(unions))
	return bound, slices.Min(unions) >= 0 && bound < 128
}

func (d digits) appendTo(keys []int32, from, to int) {
	keys, radix := keys[from:to], int32(d.radix)
	if d.codes != nil {
		for i, code := range d.codes[from:to] {
			keys[i] = keys[i]*radix + code + 1
		}
		return
	}
	for i, x := range d.small[from:to] {
		keys[i] *= radix
		if !math.IsNaN(x) {
			keys[i] += int32(x) + 1
		}
	}
}
