//go:build !purego

package vec

import "golang.org/x/sys/cpu"

// bestPath honours GODEBUG=cpu.avx512f=off and cpu.avx2=off.
func bestPath() path {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return portable
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		return avx512
	default:
		return avx2
	}
}
