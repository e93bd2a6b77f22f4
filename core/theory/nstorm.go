package theory

import (
	"math"

	"driftscope/core"
)

// a5i is NSTORM's master bound under mean-square smoothness.
func (s *setting) a5i() theorem {
	gamma, a, l := s.step, s.mix, s.Noise.MeanSquare.Value
	return theorem{
		id: "A-5i", source: "paper A, Theorem 5(i), eq. (49)", metric: core.MeanGradNorm, everyPrefix: true,
		formula:    "Δ/(γT) + 2b₀/(aT) + 2ℒγ/√a + 2√a(G + BTγ) + ℒγ/2",
		conditions: []Condition{s.meanSquareSmooth(), s.constantStep(), s.constantMix(), s.initialGap()},
		bound:      func(n float64) float64 { return s.stormError(n) + 2*l*gamma/math.Sqrt(a) + l*gamma/2 },
	}
}

// a5ii is NSTORM's master bound for α < 1. The bound falls as its free parameter λ grows, so λ is
// the largest allowed, a/(8 L_α γ). The mean of q^α is at most G^α + (BTγ)^α.
func (s *setting) a5ii() theorem {
	gamma, a, alpha := s.step, s.mix, s.Alpha.Value
	l0, l1 := s.oracleConstants()
	p := alpha / (1 - alpha)
	k0, k2 := math.Exp2(2+p)*l0, math.Pow(5*l1, 1+p)*math.Pow(gamma, p) // k2 is K₂γ^p
	lAlpha := math.Exp2(alpha/2+2+p) * l1
	young := (1 - alpha) * math.Pow(alpha, p) * lAlpha * math.Pow(8*lAlpha*gamma/a, p) // c_α L_α λ^−p
	return theorem{
		id: "A-5ii", source: "paper A, Theorem 5(ii), eq. (50)", metric: core.MeanGradNorm, everyPrefix: true,
		formula: "4Δ/(γT) + 8b₀/(aT) + 8√a Q + 8(γ/√a)(K + Lα Q^α) + 2γ(K + K₂γ^p + Lα(G^α + (BTγ)^α)), " +
			"Q = G + BTγ, K = K₀ + cα Lα(8Lα γ/a)^p + K₂γ^p, p = α/(1−α)",
		conditions: []Condition{
			s.exponent(false, "A-5i"), s.generalizedConstants(), s.expectedSmooth(), s.constantStep(), s.constantMix(), s.initialGap(),
		},
		bound: func(n float64) float64 {
			growth := s.b * (n + 1) * gamma
			return 4*s.stormError(n) +
				8*gamma/math.Sqrt(a)*(k0+young+lAlpha*math.Pow(s.g+growth, alpha)+k2) +
				2*gamma*(k0+young+2*k2+lAlpha*(math.Pow(s.g, alpha)+math.Pow(growth, alpha)))
		},
	}
}

// a5iii is NSTORM's master bound for α = 1. The mean of q is at most G + BTγ.
func (s *setting) a5iii() theorem {
	gamma, a := s.step, s.mix
	l0, l1 := s.oracleConstants()
	c := math.Sqrt(2 * math.Exp(0.75))
	return theorem{
		id: "A-5iii", source: "paper A, Theorem 5(iii), eq. (51)", metric: core.MeanGradNorm, everyPrefix: true,
		formula: "4Δ/(γT) + 8b₀/(aT) + 8√a Q + (8√(2e^¾/a) + 4√2)γ(L₀′ + 2L₁′Q), Q = G + BTγ, L₀′ = √(2L₀² + B²), L₁′ = 2L₁",
		conditions: []Condition{
			s.exponent(true, "A-5i"), s.generalizedConstants(), s.expectedSmooth(), s.constantStep(), s.constantMix(),
			atMost(s.gamma(), quantity{"1/(8√2 L1)", 1 / (4 * math.Sqrt2 * l1)}, s.L1),
			atMost(quantity{"32√(2e^¾) L1 γ/a", 16 * c * l1 * gamma / a}, quantity{value: 1}, s.L1),
			s.initialGap(),
		},
		bound: func(n float64) float64 {
			q := s.g + s.b*(n+1)*gamma
			return 4*s.stormError(n) + (8*c/math.Sqrt(a)+4*math.Sqrt2)*gamma*(l0+2*l1*q)
		},
	}
}

// stormError is what all three bounds share, up to a factor: Δ/(γT) + 2b₀/(aT) + 2√a(G + BTγ).
func (s *setting) stormError(n float64) float64 {
	t := n + 1
	return s.delta/(s.step*t) + 2*s.b0/(s.mix*t) + 2*math.Sqrt(s.mix)*(s.g+s.b*t*s.step)
}

// oracleConstants are the L̃₀ and L̃₁ of the noisy oracle (paper A, Lemma 14).
func (s *setting) oracleConstants() (l0, l1 float64) {
	return math.Hypot(math.Sqrt2*s.L0.Value, s.b), 2 * s.L1.Value
}
