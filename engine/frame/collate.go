package frame

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"report/engine/base/lists"
	"report/engine/internal/parallel"
	"report/engine/internal/stats"
)

// collator writes the keys of Unicode's root order. It keeps state while it works, so each goroutine borrows its own.
type collator struct {
	loose, full *collate.Collator // a loose key has only the letters, without their accents and case
	buffer      collate.Buffer
	a, b        []byte // room for two keys
}

var collators = sync.Pool{New: func() any {
	return &collator{loose: collate.New(language.Und, collate.Loose), full: collate.New(language.Und)}
}}

// asciiKeys holds the loose key of each ASCII character. The root order joins none of them to a neighbour, so the key
// of ASCII text is those of its characters end to end, which takes a tenth of the time.
var asciiKeys = sync.OnceValue(func() (keys *[utf8.RuneSelf][]byte) {
	c := collators.Get().(*collator)
	defer collators.Put(c)
	keys = new([utf8.RuneSelf][]byte)
	var buffer collate.Buffer
	for character := range keys {
		keys[character] = c.loose.Key(&buffer, []byte{byte(character)})
	}
	return keys
})

// looseKey writes into the spare capacity of room, which is empty.
func (c *collator) looseKey(room []byte, text string) []byte {
	key, ascii := room, asciiKeys()
	for _, character := range []byte(text) {
		if character >= utf8.RuneSelf {
			c.buffer.Reset()
			return append(room, c.loose.KeyFromString(&c.buffer, text)...)
		}
		key = append(key, ascii[character]...)
	}
	return key
}

// CompareTexts gives -1, 0 or 1 as a comes before b in the order of Collate, is b, or comes after it.
func CompareTexts(a, b string) int {
	c := collators.Get().(*collator)
	defer collators.Put(c)
	c.a, c.b = c.looseKey(c.a[:0], a), c.looseKey(c.b[:0], b)
	if order := bytes.Compare(c.a, c.b); order != 0 {
		return order
	}
	c.buffer.Reset()
	byAccentsAndCase := bytes.Compare(c.full.KeyFromString(&c.buffer, a), c.full.KeyFromString(&c.buffer, b))
	return cmp.Or(byAccentsAndCase, strings.Compare(a, b))
}

// Collate gives the places of texts in Unicode's root order, which is the same on every machine.
func Collate(texts []string) []int32 {
	keys := lists.Long[[]byte](len(texts))
	InBlocks(len(texts), func(start, end int) {
		c := collators.Get().(*collator)
		defer collators.Put(c)
		size := 0
		for _, text := range texts[start:end] {
			size += 2 * len(text) // most letters take two bytes
		}
		room := make([]byte, 0, size)
		for i := start; i < end; i++ {
			keys[i] = c.looseKey(room, texts[i])
			room = keys[i][len(keys[i]):]
		}
	})
	order := Sequence(len(texts))
	sortByKeys(order, keys, texts, 0)
	return order
}

// sortByKeys sorts places whose keys agree up to offset: few by comparison, and many
// by the next six bytes, which a number holds exactly.
func sortByKeys(places []int32, keys [][]byte, texts []string, offset int) {
	const few, many, step, deepest = 32, 1 << 15, 6, 128
	if len(places) <= few || offset > deepest {
		slices.SortFunc(places, func(a, b int32) int {
			if order := bytes.Compare(keys[a], keys[b]); order != 0 {
				return order
			}
			return CompareTexts(texts[a], texts[b])
		})
		return
	}
	digits := mapInBlocks(places, func(place int32) float64 {
		var next [8]byte
		copy(next[8-step:], keys[place][min(offset, len(keys[place])):])
		return float64(binary.BigEndian.Uint64(next[:]))
	})
	order, sorted := stats.OrderAndSort(digits)
	copy(places, gather(places, order, -1))
	var runs [][]int32
	for start, end := 0, 0; start < len(places); start = end {
		for end < len(places) && sorted[end] == sorted[start] {
			end++
		}
		if end-start > 1 {
			runs = append(runs, places[start:end])
		}
	}
	sortRun := func(i int) { sortByKeys(runs[i], keys, texts, offset+step) }
	if len(places) > many {
		parallel.Each(len(runs), sortRun)
		return
	}
	for i := range runs {
		sortRun(i)
	}
}
