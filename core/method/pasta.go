package method

import "driftscope/core"

// PASTA moves by x − γ(v + pull · (x − anchor)). The anchor is the point at which the lane took
// the method up, and moves to x_k at every k that period divides. Use it with a dynamic batch,
// and with [Plain] or the estimator of [PAGE].
//
// It is rebuilt from the description of Fazla et al. (arXiv 2604.16620) in arXiv 2605.15314.
func PASTA(estimator core.Estimator, pull float64, period int) core.Method {
	return core.Method{Name: "pasta", Estimator: estimator, Move: anchored{pull: pull, period: max(1, period)}, Vectors: 1}
}

type anchored struct {
	oneLength
	pull   float64
	period int
}

// Start implements [core.Starter].
func (anchored) Start(s *core.State) { s.Vectors[0].Copy(s.X) }

func (m anchored) Apply(s *core.State) {
	anchor := s.Vectors[0]
	if s.K%m.period == 0 {
		anchor.Copy(s.X)
	}
	pull := core.Splat(m.pull)
	s.Scratch.Sub(s.X, anchor)
	s.Scratch.AddScaled(s.V, &pull, s.Scratch)
	s.Descend(&s.Step, s.Scratch)
	s.Prox(&s.Step)
}
