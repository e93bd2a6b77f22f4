package method

import (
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
}
