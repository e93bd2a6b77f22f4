package method

import "driftscope/core"

// ClippedSGD moves by x − γ min(1, clip/‖v‖) v along a plain estimate.
func ClippedSGD(clip float64) core.Method {
	return core.Method{Name: "clipped-sgd", Estimator: Plain{}, Move: clipped{clip: clip}}
}

type clipped struct {
	oneLength
	clip float64
}

func (m clipped) Apply(s *core.State) { descendShortened(s, 1, m.clip) }

// twiceClipped is the move x − γ min(1, clip/‖v‖, clip2/‖v‖²) v.
type twiceClipped struct {
	oneLength
	clip, clip2 float64
}

func (m twiceClipped) Apply(s *core.State) {
	descendDivided(s, func(norm float64) float64 { return max(1, norm/m.clip, norm*norm/m.clip2) })
}
