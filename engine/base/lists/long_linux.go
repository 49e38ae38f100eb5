package lists

import (
	"syscall"
	"unsafe"
)

// Long is make for a slice that may be as long as a column, and is about to be filled. It asks for huge pages, as
// NumPy does: the kernel otherwise hands over fresh memory 4 KB at a time, which takes twice as long.
func Long[T any](length int) []T {
	const hugePage = 2 << 20
	items := make([]T, length)
	if size := length * int(unsafe.Sizeof(items[0])); size >= 2*hugePage {
		// It is only advice, and a kernel without huge pages refuses it.
		_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), size), syscall.MADV_HUGEPAGE)
	}
	return items
}
