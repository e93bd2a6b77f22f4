package problems

import (
	"math"

	"driftscope/core"
)

// Cosh is Σ cosh x − 1. It is strongly convex with λ = 1, and α-symmetric smooth with
// α = L₀ = L₁ = 1, but not L-smooth.
func Cosh(o Options) (*core.Problem, error) {
	o.Rotate = false
	one := core.Known(1)
	return separable{
		term: func(x float64, _ int) float64 {
			half := math.Sinh(x / 2) // cosh x − 1 would cancel near the minimum
			return 2 * half * half
		},
		slopes: stateless(func(dst, x *core.Block) {
			for i, value := range x.Data {
				dst.Data[i] = math.Sinh(value)
			}
		}),
	}.problem(o, core.Constants{Alpha: one, L0: one, L1: one, Lambda: one, Mu: one, Convex: core.Is(true), Smooth: core.Is(false)})
}
