package scene

import (
	"cmp"
	"slices"

	"driftscope/core"
)

// Ranked is the metric that orders the lanes while they run.
func (s *Scene) Ranked() core.Metric {
	m := s.Frame.Built.RankBy
	return cmp.Or(m.Of, m)
}

// Gradient is the metric that stands for the gradient norm. Under a constraint that need not vanish
// at a solution, so stationarity takes its place, unless the scenario ranks by the norm.
func (s *Scene) Gradient() core.Metric {
	if s.Ranked() == core.GradNorm {
		return core.GradNorm
	}
	return s.Frame.Built.Stationarity
}

// OwnMetrics are the scenario's own that have a curve: typed, held out, or from Python.
func (s *Scene) OwnMetrics() core.Metrics {
	gradient := s.Gradient()
	return slices.DeleteFunc(slices.Clone(s.Frame.Built.Plan.Metrics.Own()), func(m core.Metric) bool { return !HasCurve(m) || m == gradient })
}

// HasCurve reports whether a metric has a value all along a run.
func HasCurve(m core.Metric) bool { return m.Of.IsZero() && !m.Partial }
