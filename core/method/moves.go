package method

import (
	"math"

	"driftscope/core"
)

var (
	_ core.Move = Descent{}
	_ core.Move = Normalized{}
)

// Descent is the move x − γ v.
type Descent struct{}

// Apply implements [core.Move].
func (Descent) Apply(s *core.State) { s.Descend(&s.Step, s.V) }

// Normalized is the move x − γ v/‖v‖, and no move when v = 0.
type Normalized struct{}

// Apply implements [core.Move].
func (Normalized) Apply(s *core.State) {
	descendDivided(s, func(norm float64) float64 { return norm })
}

// descendDivided is the move x − γ v/divisor(‖v‖), and no move when v = 0.
func descendDivided(s *core.State, divisor func(norm float64) float64) {
	var rate core.Scalars
	s.V.SquaredNorms(&rate)
	for r, normSq := range rate[:s.V.Width] {
		if normSq != 0 {
			rate[r] = s.Step[r] / divisor(math.Sqrt(normSq))
		}
	}
	s.Descend(&rate, s.V)
}
