// Package vec is the arithmetic of the engine: blocks of up to eight replicas,
// the kernels that work on them, and the random stream.
//
// A replica's result has the same bits on every path (AVX-512, AVX2, NEON,
// portable Go), in a block of any width and at any place in it. So every sum has one
// order, every fused multiply-add is spelled math.FMA, and every other product
// that feeds a sum is wrapped in float64(), which forbids the compiler to fuse it.
//
// The blocks of one call must have the same shape. The receiver may be one of
// the arguments, except in matrix products.
package vec
