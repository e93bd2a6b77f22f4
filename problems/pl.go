package problems

import (
	"math"

	"driftscope/core"
)

// PL is ½ Σ (z + 2 tanh z)², with L = 9. It meets the PL condition with μ = 1, and is not convex.
func PL(o Options) (*core.Problem, error) {
	return separable{
		term: func(z float64, _ int) float64 {
			residual := z + 2*math.Tanh(z)
			return residual * residual / 2
		},
		slopes: stateless(func(dst, z *core.Block) {
			dst.Tanh(z)
			for i, tanh := range dst.Data {
				dst.Data[i] = (z.Data[i] + 2*tanh) * (3 - 2*tanh*tanh)
			}
		}),
	}.problem(o, core.Constants{L: core.Known(9), Mu: core.Known(1), Lambda: core.Known(0), Convex: core.Is(false)})
}
