//go:build linux || darwin

package vec

import (
	"os"
	"syscall"
	"testing"
	"unsafe"
)

// beforeGuard returns a page of numbers followed by a page that may not be touched.
func beforeGuard(t *testing.T) []float64 {
	t.Helper()
	page := os.Getpagesize()
	memory, err := syscall.Mmap(-1, 0, 2*page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err == nil {
		t.Cleanup(func() { _ = syscall.Munmap(memory) })
		err = syscall.Mprotect(memory[page:], syscall.PROT_NONE)
	}
	if err != nil {
		t.Fatal(err)
	}
	return unsafe.Slice((*float64)(unsafe.Pointer(&memory[0])), page/8)
}

// A kernel that reads past the end of a block crashes this test.
func TestKernelsReadNothingPastTheirBlocks(t *testing.T) {
	pages := [][]float64{beforeGuard(t), beforeGuard(t), beforeGuard(t), beforeGuard(t)}
	onEveryPath(t, func(*testing.T) {
		for _, k := range kernels {
			for width := 1; width <= Width; width++ {
				for _, dim := range []int{1, 3, 10, 37} {
					o := newOperands(dim, width, 0)
					for i, b := range []*Block{o.out, o.x, o.y, o.z} {
						b.Data = append(pages[i][len(pages[i])-len(b.Data):][:0], b.Data...)
					}
					k.bind(o)()
				}
			}
		}
	})
}
