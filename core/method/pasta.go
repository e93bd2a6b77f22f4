package method

import "driftscope/core"

// PASTA moves by x − γ(v + pull · (x − anchor)). The anchor is the point at which the lane took
// the method up, and moves to x_k at every k that period divides. Use it with a dynamic batch,
// and with [Plain] or the estimator of [PAGE].
//
// It is rebuilt from the description of Fazla et al. (arXiv 2604.16620) in arXiv 2605.15314.
func PASTA(estimator core.Estimator, pull float64, period int) core.Method {
	return core.Method{Name: "pasta", Estimator: estimator, Move: anchored{pull, max(1, period)}, Vectors: 1}
}

type anchored struct {
	pull   float64
	period int
}

func (m anchored) Apply(s *core.State) {
	anchor, placed := s.Vectors[0], &s.Tallies[0]
	if s.K%m.period == 0 || placed[0] == 0 {
		anchor.Copy(s.X)
		*placed = core.Splat(1)
	}
	pull := core.Splat(m.pull)
	s.Scratch.Sub(s.X, anchor)
	s.Scratch.AddScaled(s.V, &pull, s.Scratch)
	s.Descend(&s.Step, s.Scratch)
}
