// Package lists adds what the standard package slices lacks.
package lists

import "slices"

// Map gives the result of change for each item.
func Map[T, U any](items []T, change func(T) U) []U {
	changed := Long[U](len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

// Pick gives the items at some places, in the order of the places. Nil, as for a column that is absent, stays nil.
func Pick[T any, Place int | int32](items []T, places []Place) []T {
	if items == nil {
		return nil
	}
	picked := Long[T](len(places))
	for i, place := range places {
		picked[i] = items[place]
	}
	return picked
}

// UpTo gives 0 to n-1, less any that are omitted.
func UpTo(n int, omitted ...int) []int {
	places := make([]int, 0, n)
	for j := range n {
		if !slices.Contains(omitted, j) {
			places = append(places, j)
		}
	}
	return places
}
