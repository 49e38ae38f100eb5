//go:build !linux

package lists

// Long is make for a slice that may be as long as a column, and is about to be filled.
func Long[T any](length int) []T { return make([]T, length) }
