//go:build (amd64 || arm64) && !purego

package vec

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
