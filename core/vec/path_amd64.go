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

var opKernels = [opCount]func(out, a, b, c []float64) int{
	Copy: opCopy, Add: opAdd, Sub: opSub, Mul: opMul, Div: opDiv,
	MulAdd: opMulAdd, MulSub: opMulSub, SubMul: opSubMul, MulOrZero: opMulOrZero, Select: opSelect,
	Less: opLess, LessOrEqual: opLessOrEqual, Equal: opEqual, NotEqual: opNotEqual, Min: opMin,
	Max: opMax, Abs: opAbs, Sign: opSign, Sqrt: opSqrt, Exp: opExp,
	Log: opLog, Log1p: opLog1p, Sigmoid: opSigmoid, Softplus: opSoftplus, Sin: opSin,
	Cos: opCos, Tanh: opTanh,
}

// opRows returns how many elements it has done. It stops at an argument out of the kernel's range.
func opRows(op Op, out, a, b, c []float64) int { return opKernels[op](out, a, b, c) }
