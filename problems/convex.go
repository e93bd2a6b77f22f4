package problems

import (
	"math"

	"driftscope/core"
)

// Convex is ½ Σ z² − log(1 + z²), with L = 9/8. It is quartic near its minimum, so it is neither
// strongly convex nor PL.
func Convex(o Options) (*core.Problem, error) {
	return separable{
		term: func(z float64, _ int) float64 {
			s := z * z
			if s < 1e-3 { // the difference would cancel, so take its series
				return s * s * (1./2 - s*(1./3-s*(1./4-s*(1./5-s/6)))) / 2
			}
			return (s - math.Log1p(s)) / 2
		},
		slopes: stateless(func(dst, z *core.Block) {
			for i, value := range z.Data {
				s := value * value
				dst.Data[i] = value * s / (1 + s)
			}
		}),
	}.problem(o, core.Constants{L: core.Known(9. / 8), Mu: core.Known(0), Lambda: core.Known(0), Convex: core.Is(true)})
}
