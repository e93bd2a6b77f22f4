package method

import "driftscope/core"

var (
	_ core.Estimator = Plain{}
	_ core.Estimator = Momentum{}
	_ core.Estimator = Recursive{}
)

// Plain is the estimator v_{k+1} = g(x_{k+1}, ξ).
type Plain struct{}

// Traits implements [core.Estimator].
func (Plain) Traits() core.Traits { return core.Traits{Name: "plain", Calls: 1, OnePoint: true} }

// Update implements [core.Estimator].
func (Plain) Update(s *core.State, o *core.Oracle) { o.GradientInto(s.V) }

// Momentum is the estimator v_{k+1} = (1 − a) v_k + a g(x_{k+1}, ξ).
type Momentum struct{}

// Traits implements [core.Estimator].
func (Momentum) Traits() core.Traits {
	return core.Traits{Name: "momentum", Memory: true, Calls: 1, OnePoint: true}
}

// Update implements [core.Estimator].
func (Momentum) Update(s *core.State, o *core.Oracle) {
	keep := s.Keep()
	s.V.Blend(&keep, s.V, &s.Mix, o.Gradient())
}

// Recursive is STORM's estimator v_{k+1} = g(x_{k+1}, ξ) + (1 − a)(v_k − g(x_k, ξ)), with the same
// batch at both points (Cutkosky and Orabona 2019).
type Recursive struct{}

// Traits implements [core.Estimator].
func (Recursive) Traits() core.Traits { return core.Traits{Name: "storm", Memory: true, Calls: 2} }

// Update implements [core.Estimator].
func (Recursive) Update(s *core.State, o *core.Oracle) {
	now, before := o.Gradients()
	keep := s.Keep()
	s.V.Sub(s.V, before)
	s.V.AddScaled(now, &keep, s.V)
}
