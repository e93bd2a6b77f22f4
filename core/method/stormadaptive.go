package method

import (
	"math"

	"driftscope/core"
)

// AdaptiveSTORM is STORM as first published (Cutkosky and Orabona 2019, Algorithm 1):
// γ_k = κ/(w + Σ_{i≤k}‖g_i‖²)^(1/3) and a_k = min(1, c γ_k²). It takes no schedule.
func AdaptiveSTORM(kappa, w, c float64) core.Method {
	return core.Method{Name: "storm-adaptive", Estimator: Recursive{}, Move: Descent{}, Tuner: adaptive{kappa, w, c}}
}

type adaptive struct{ kappa, w, c float64 }

func (adaptive) Observe(s *core.State, fresh *core.Block) { tallySquaredNorms(&s.Tallies[0], fresh) }

func (t adaptive) Tune(s *core.State) {
	for r, gradients := range s.Tallies[0][:s.X.Width] {
		step := t.kappa / math.Cbrt(t.w+gradients)
		s.Step[r], s.Mix[r] = step, min(1, t.c*step*step)
	}
}

func tallySquaredNorms(tally *core.Scalars, b *core.Block) {
	var normSq core.Scalars
	b.SquaredNorms(&normSq)
	for r := range b.Width {
		tally[r] += normSq[r]
	}
}
