package problems

import (
	"fmt"
	"math"

	"driftscope/core"
)

// Power is Σ |x|^p with p = (2 − α)/(1 − α), for 0 < α < 1; α = ½ gives the cubic. It is convex and
// α-symmetric smooth with L₀ = 0 and L₁ = p^(1−α)(p − 1), but not L-smooth (Chen et al. 2023).
func Power(o Options, alpha float64) (*core.Problem, error) {
	if !(alpha > 0 && alpha < 1) {
		return nil, fmt.Errorf("alpha must lie strictly between 0 and 1, not %g", alpha)
	}
	p := (2 - alpha) / (1 - alpha)
	o.Rotate = false
	return separable{
		term: func(x float64, _ int) float64 { return math.Pow(math.Abs(x), p) },
		slopes: stateless(func(dst, x *core.Block) {
			for i, value := range x.Data {
				dst.Data[i] = p * value * math.Pow(math.Abs(value), p-2)
			}
		}),
	}.problem(o, core.Constants{
		Alpha: core.Known(alpha), L0: core.Known(0), L1: core.Known(math.Pow(p, 1-alpha) * (p - 1)),
		Mu: core.Known(0), Lambda: core.Known(0), Convex: core.Is(true), Smooth: core.Is(false),
	})
}
