package problems

import "driftscope/core"

// StronglyConvex is ½ Σ h z², with h evenly spaced on [1, 4]: L = 4 and λ = μ = 1. In one
// dimension h and L are 1.
func StronglyConvex(o Options) (*core.Problem, error) {
	curvature := func(j int) float64 { return 1 + 3*float64(j)/float64(max(1, o.Dim-1)) }
	return separable{
		term: func(z float64, j int) float64 { return curvature(j) * z * z / 2 },
		slopes: func(dim, width int) func(dst, z *core.Block) {
			h := core.NewBlock(dim, width)
			for i := range h.Data {
				h.Data[i] = curvature(i / width)
			}
			return func(dst, z *core.Block) { dst.Mul(h, z) }
		},
	}.problem(o, core.Constants{L: core.Known(curvature(o.Dim - 1)), Mu: core.Known(1), Lambda: core.Known(1), Convex: core.Is(true)})
}
