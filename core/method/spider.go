package method

import (
	"cmp"

	"driftscope/core"
)

// SPIDER takes normalized steps along an estimate that is a fresh batch of refreshBatch at every
// k that period divides, and follows the gradient's changes in between (Fang et al. 2018).
func SPIDER(period int, refreshBatch float64) core.Method {
	return core.Method{Name: "spider", Estimator: spider{max(1, period), refreshBatch}, Move: Normalized{}}
}

// ClippedSPIDER is SPIDER's estimator with the move x − γ min(1, clip/‖v‖, clip2/‖v‖²) v
// (Reisizadeh et al. 2025). A clip2 of 0 leaves the last term out.
func ClippedSPIDER(period int, refreshBatch, clip, clip2 float64) core.Method {
	var move core.Move = clipped{clip: clip}
	if clip2 > 0 {
		move = twiceClipped{clip: clip, clip2: clip2}
	}
	return core.Method{Name: "clipped-spider", Estimator: spider{max(1, period), refreshBatch}, Move: move}
}

type spider struct {
	period       int
	refreshBatch float64
}

func (e spider) Traits() core.Traits {
	return core.Traits{Name: "spider", Memory: true, FirstBatch: e.refreshBatch}
}

// MeanCalls implements [core.VariableCost].
func (e spider) MeanCalls(batch float64, billed func(float64) float64) float64 {
	refresh := cmp.Or(billed(e.refreshBatch), batch)
	period := float64(e.period)
	return (refresh + (period-1)*2*batch) / period
}

func (e spider) Update(s *core.State, o *core.Oracle) {
	if s.K%e.period == 0 {
		s.V.Copy(o.Refresh(e.refreshBatch))
		return
	}
	follow(s, o)
}

// follow is v + g(x_{k+1}, ξ) − g(x_k, ξ).
func follow(s *core.State, o *core.Oracle) {
	now, before := o.Gradients()
	s.Scratch.Sub(now, before)
	s.V.Add(s.V, s.Scratch)
}
