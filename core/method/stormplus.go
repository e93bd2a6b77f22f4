package method

import (
	"math"

	"driftscope/core"
)

// STORMPlus is STORM+ (Levy, Kavis and Cevher 2021): a_k = (1 + Σ_{i≤k}‖g_i‖²)^(−2/3) and
// γ_k = (1 + Σ_{i≤k}‖v_i‖²/a_i)^(−1/3). It takes no schedule; the lane's StepScale multiplies γ.
func STORMPlus() core.Method {
	return core.Method{Name: "storm-plus", Estimator: Recursive{}, Move: Descent{}, Tuner: plus{}}
}

type plus struct{}

func (plus) Observe(s *core.State, fresh *core.Block) {
	gradients, estimates := &s.Tallies[0], &s.Tallies[1]
	tallySquaredNorms(gradients, fresh)
	var normSq core.Scalars
	s.V.SquaredNorms(&normSq)
	for r := range s.V.Width {
		estimates[r] += normSq[r] / plusMix(gradients[r])
	}
}

func (plus) Tune(s *core.State) {
	gradients, estimates := &s.Tallies[0], &s.Tallies[1]
	for r := range s.V.Width {
		s.Step[r], s.Mix[r] = 1/math.Cbrt(1+estimates[r]), plusMix(gradients[r])
	}
}

func plusMix(gradients float64) float64 {
	root := math.Cbrt(1 + gradients)
	return 1 / (root * root)
}
