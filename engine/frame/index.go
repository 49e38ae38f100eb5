package frame

import (
	"math"
	"slices"
	"sync"
)

// Match gives for each value of x its first place in table, or -1. A missing value
// matches a missing one, and values of different types are compared as text.
func Match(x, table *Vector) []int32 { return NewIndex(table).Match(x) }

// Index finds values in one table again and again. It hashes the table once, when it is first asked.
type Index struct {
	table   *Vector
	missing int32
	numbers func() *numberTable
	texts   func() (*Dictionary, []int32) // with the first place of each code
}

// NewIndex indexes a table.
func NewIndex(table *Vector) *Index {
	return &Index{
		table:   table,
		missing: int32(max(slices.IndexFunc(table.Numbers, math.IsNaN), slices.Index(table.Codes, NACode))),
		numbers: sync.OnceValue(func() *numberTable {
			firsts := newNumberTable(table.Numbers)
			for place, number := range table.Numbers {
				if !math.IsNaN(number) {
					firsts.add(int32(place))
				}
			}
			return firsts
		}),
		texts: sync.OnceValues(func() (*Dictionary, []int32) {
			_, firsts := table.Distinct()
			texts, places := &Dictionary{}, make([]int32, 0, len(firsts))
			for _, place := range firsts {
				// Two numbers may be written alike, and the second then gets no new code.
				if !table.IsNA(int(place)) && int(texts.Code(table.String(int(place)))) == len(places) {
					places = append(places, place)
				}
			}
			return texts, places
		}),
	}
}

// Find gives the first place of a piece of text in the table, or -1.
func (index *Index) Find(text string) int32 {
	texts, places := index.texts()
	if code := texts.find(text); code != NACode {
		return places[code]
	}
	return -1
}

// Match is Match for the index's table.
func (index *Index) Match(x *Vector) []int32 {
	if x.Coded() || index.table.Coded() {
		x = x.AsText().Compact()
		return gather(mapInBlocks(x.Levels, index.Find), x.Codes, index.missing)
	}
	firsts := index.numbers()
	return mapInBlocks(x.Numbers, func(number float64) int32 {
		if math.IsNaN(number) {
			return index.missing
		}
		return *firsts.find(number) - 1
	})
}
