//go:build !purego

package vec

import "golang.org/x/sys/cpu"

// paths are those that this processor has, the fastest first. It honours GODEBUG=cpu.avx512f=off and cpu.avx2=off.
func paths() []path {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return []path{portable}
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		return []path{avx512, avx2, portable}
	default:
		return []path{avx2, portable}
	}
}
