package theory

import (
	"math"

	"driftscope/core"
)

// a3 is NSGDM's master bound for an L-smooth f, where L₀ = L and L₁ = 0, or for α = 1.
func (s *setting) a3() theorem {
	gamma, a := s.step, s.mix
	l0, l1 := s.L.Value, 0.0
	formula := "2Δ/(γT) + 4b₀/(aT) + 16Lγ/a + 2Lγ + 4√a(G + BγN/2)"
	conditions := []Condition{s.smooth()}
	if s.alphaIsOne() {
		l0, l1 = s.L0.Value, s.L1.Value
		formula = "2Δ/(γT) + S + 64L₁²(γ/a)(4Δ + γTS), S = 4b₀/(aT) + 16L₀γ/a + 2L₀γ + 4√a(G + BγN/2)"
		conditions = []Condition{
			s.exponent(true, ""), s.generalizedConstants(), s.halfStep(),
			atMost(quantity{"32L1²γ²T/a", 32 * l1 * l1 * gamma * gamma * (s.n + 1) / a}, quantity{value: 0.5}, s.L1),
		}
	}
	return theorem{
		id: "A-3", source: "paper A, Theorem 3, eq. (20)", formula: formula, metric: core.MeanGradNorm, everyPrefix: true,
		conditions: append(conditions, s.constantStep(), s.constantMix(), s.initialGap()),
		bound: func(n float64) float64 {
			t := n + 1
			errors := s.momentumError(n) + 16*l0*gamma/a + 2*l0*gamma
			return 2*s.delta/(gamma*t) + errors + 64*l1*l1*gamma/a*(4*s.delta+gamma*t*errors)
		},
	}
}

// a4 is NSGDM's master bound for α < 1.
func (s *setting) a4() theorem {
	gamma, a, k := s.step, s.mix, s.descentConstants()
	return theorem{
		id: "A-4", source: "paper A, Theorem 4, eq. (32)", metric: core.MeanGradNorm, everyPrefix: true,
		formula: "2Δ/(γT) + 4b₀/(aT) + 4C′γ/a + 4√a(G + BγN/2) + K₀γ + 2Cγ^(1/(1−α))",
		conditions: []Condition{
			s.exponent(false, "A-3"), s.generalizedConstants(), s.constantStep(), s.constantMix(),
			atMost(s.gamma(), quantity{value: 1}), atMost(s.gamma(), quantity{"a", a}), s.initialGap(),
		},
		bound: func(n float64) float64 {
			return 2*s.delta/(gamma*(n+1)) + s.momentumError(n) + 4*k.cTilde*gamma/a + k.k0*gamma + 2*k.c*k.stepPower
		},
	}
}

// aDeterministic bounds normalized gradient descent, which NSGDM and NSTORM are when a = 1 and
// there is no noise.
func (s *setting) aDeterministic() theorem {
	gamma := s.step
	t := theorem{id: "A-det", metric: core.MeanGradNorm, everyPrefix: true}
	switch {
	case s.alphaIsOne():
		t.source, t.formula = "paper A, proof of Corollary 4.6", "2Δ/(γT) + 2L₀γ"
		t.conditions = []Condition{s.exponent(true, ""), s.generalizedConstants(), s.halfStep()}
		t.bound = func(n float64) float64 { return 2*s.delta/(gamma*(n+1)) + 2*s.L0.Value*gamma }
	case s.Alpha.Known && !s.L.Known:
		k := s.descentConstants()
		t.source, t.formula = "paper A, Corollary 4.7, eq. (41)", "(4Δ/(γT) + 2K₀γ + 4Cγ^(1/(1−α)))/3"
		t.conditions = []Condition{s.exponent(false, ""), s.generalizedConstants(), atMost(s.gamma(), quantity{value: 1})}
		t.bound = func(n float64) float64 { return (4*s.delta/(gamma*(n+1)) + 2*k.k0*gamma + 4*k.c*k.stepPower) / 3 }
	default:
		t.source, t.formula = "paper A, Corollary 5.7, eq. (55)", "Δ/(γT) + Lγ/2"
		t.conditions = []Condition{s.smooth()}
		t.bound = func(n float64) float64 { return s.delta/(gamma*(n+1)) + s.L.Value*gamma/2 }
	}
	noiseless := either(s.noiseless(), "no noise", "there is no noise", "there is noise: B = "+number(s.b)+", G = "+number(s.g))
	t.conditions = append(t.conditions, noiseless, s.constantStep(), s.mixIs(quantity{value: 1}), s.initialGap())
	return t
}

func (s *setting) alphaIsOne() bool { return !s.L.Known && s.Alpha.Known && s.Alpha.Value == 1 }

func (s *setting) halfStep() Condition {
	return atMost(quantity{"γL1", s.step * s.L1.Value}, quantity{value: 0.5}, s.L1)
}

// momentumError is what the noise adds to both master bounds: 4b₀/(aT) + 4√a(G + BγN/2).
func (s *setting) momentumError(n float64) float64 {
	return 4*s.b0/(s.mix*(n+1)) + 4*math.Sqrt(s.mix)*(s.g+s.b*s.step*n/2)
}

// descentConstants are K₀, C_α and C̃_α of paper A's appendix B.3, and γ^(1/(1−α)).
type descentConstants struct{ k0, c, cTilde, stepPower float64 }

func (s *setting) descentConstants() descentConstants {
	alpha, l1 := s.Alpha.Value, s.L1.Value
	p := alpha / (1 - alpha)
	two, three := math.Exp2(alpha*p), math.Pow(3, alpha)
	k0 := s.L0.Value * (two + 1)
	k1 := l1 * two * three
	k2 := math.Pow(l1, 1+p) * two * three * math.Pow(1-alpha, p)
	return descentConstants{
		k0:        k0,
		c:         k2 + (1-alpha)*k1/2*math.Pow(2*alpha*k1, p),
		cTilde:    k0 + k2 + (1-alpha)*k1*math.Pow(8*alpha*k1, p),
		stepPower: math.Pow(s.step, 1+p),
	}
}
