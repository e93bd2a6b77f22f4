package method

import (
	"math"

	"driftscope/core"
	"driftscope/core/vec"
)

// Adam is Kingma and Ba's Algorithm 1, with bias correction; they suggest 0.9, 0.999 and 1e-8.
// Its v is the fresh batch gradient, and its two moments belong to the move.
func Adam(beta1, beta2, epsilon float64) core.Method {
	return core.Method{Name: "adam", Estimator: Plain{}, Move: adam{beta1, beta2, epsilon}, Vectors: 2}
}

type adam struct{ beta1, beta2, epsilon float64 }

func (m adam) Apply(s *core.State) {
	// The tallies are 1 − β₁^t and 1 − β₂^t: the same moving averages, taken of the constant 1.
	firstWeight := m.beta1*s.Tallies[0][0] + (1 - m.beta1)
	secondWeight := m.beta2*s.Tallies[1][0] + (1 - m.beta2)
	s.Tallies[0][0], s.Tallies[1][0] = firstWeight, secondWeight

	vec.AdamDirection(s.Scratch, s.Vectors[0], s.Vectors[1], s.V, vec.AdamRates{
		Beta1: m.beta1, Beta2: m.beta2, FirstWeight: firstWeight, SecondWeight: secondWeight, Epsilon: m.epsilon,
	})
	s.Descend(&s.Step, s.Scratch)
	if c := s.Constraint(); c != nil {
		m.prox(s, c, secondWeight)
	}
}

// Serves implements [core.Proximal].
func (adam) Serves(c *core.Constraint) bool { return c.Separable() }

// prox gives each coordinate its own length, γ/(√û + ε).
func (m adam) prox(s *core.State, c *core.Constraint, secondWeight float64) {
	if c.L1 > 0 {
		for at, u := range s.Vectors[1].Data {
			length := s.Step[at%s.X.Width] / (math.Sqrt(u/secondWeight) + m.epsilon)
			s.X.Data[at] = core.SoftThreshold(s.X.Data[at], c.L1*length)
		}
	}
	c.Project(s.X)
}
