package problems

import (
	"math"

	"driftscope/core"
)

// Nonconvex is Σ 1 − cos z + 0.05 z², with L = 1.1. Its local minima rule out the PL condition.
func Nonconvex(o Options) (*core.Problem, error) {
	tenth := core.Splat(0.1)
	return separable{
		term: func(z float64, _ int) float64 {
			half := math.Sin(z / 2) // 1 − cos z would cancel near the minimum
			return 2*half*half + 0.05*z*z
		},
		slopes: stateless(func(dst, z *core.Block) {
			dst.Sin(z)
			dst.AddScaled(dst, &tenth, z)
		}),
	}.problem(o, core.Constants{L: core.Known(1.1), Mu: core.Known(0), Lambda: core.Known(0), Convex: core.Is(false)})
}
