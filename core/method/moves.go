package method

import (
	"math"

	"driftscope/core"
)

var (
	_ core.Proximal = Descent{}
	_ core.Proximal = Normalized{}
)

// oneLength is part of each move that has one length for all coordinates, and gives it to [core.State.Prox].
type oneLength struct{}

// Serves implements [core.Proximal].
func (oneLength) Serves(*core.Constraint) bool { return true }

// Descent is the move x − γ v.
type Descent struct{ oneLength }

// Apply implements [core.Move].
func (Descent) Apply(s *core.State) {
	s.Descend(&s.Step, s.V)
	s.Prox(&s.Step)
}

// Normalized is the move x − γ v/‖v‖, and no move when v = 0.
type Normalized struct{ oneLength }

// Apply implements [core.Move].
func (Normalized) Apply(s *core.State) { descendShortened(s, 0, 1) }

// descendShortened is descendDivided by max(least, ‖v‖/length), for which there is a kernel.
func descendShortened(s *core.State, least, length float64) {
	var rate core.Scalars
	s.V.SquaredNorms(&rate)
	rate.Shorten(&s.Step, &rate, least, length)
	s.Descend(&rate, s.V)
	s.Prox(&rate)
}

// descendDivided is the move x − γ v/divisor(‖v‖), and no move when v = 0. The prox takes the same length.
func descendDivided(s *core.State, divisor func(norm float64) float64) {
	var normsSq core.Scalars
	s.V.SquaredNorms(&normsSq)
	rate := s.Step
	for r, normSq := range normsSq[:s.V.Width] {
		if normSq != 0 {
			rate[r] /= divisor(math.Sqrt(normSq))
		}
	}
	s.Descend(&rate, s.V)
	s.Prox(&rate)
}
