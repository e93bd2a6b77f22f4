package theory

import (
	"math"

	"driftscope/core"
	"driftscope/core/schedule"
)

// b1 is STORM's bound under mean-square smoothness.
func (s *setting) b1() theorem {
	l, variance := s.Noise.MeanSquare.Value, s.g*s.g
	t := theorem{
		id: "B-1", source: "paper B, Theorem 1, eq. (10)", metric: core.MeanGradNormSq,
		formula: "(4ℒΔ(N+2)^⅓ + 2^⅔G² + 6G²((N+2)^⅓ − 2^⅓))/N",
		conditions: []Condition{
			s.scheduled("average-smooth", schedule.AverageSmooth{}), s.unscaled(),
			s.boundedVariance(), s.meanSquareSmooth(), s.initialGap(),
		},
		bound: func(n float64) float64 {
			root := math.Cbrt(n + 2)
			return (4*l*s.delta*root + math.Cbrt(4)*variance + 6*variance*(root-math.Cbrt(2))) / n
		},
	}
	if s.g == 0 { // the schedule then ignores N
		t.source, t.formula, t.everyPrefix = "paper B, Theorem 1, without noise", "8ℒΔ/N", true
		t.bound = func(n float64) float64 { return 8 * l * s.delta / n }
	}
	return t
}

// b2 is STORM's bound under the PL condition, for either of its schedules.
func (s *setting) b2() theorem {
	l, mu, shift := s.Noise.MeanSquare, s.Mu.Value, s.course.Rates.Shift
	floor := s.g * s.g / mu
	t := theorem{
		id: "B-2", source: "paper B, Theorem 2, eq. (12)", metric: core.Gap, everyPrefix: true,
		formula: "(s/(N+s))²(Δ + G²/μ) + 8G²/(μ(N+s))",
		conditions: []Condition{
			s.scheduled("pl-harmonic or pl-two-phase", schedule.PLHarmonic{}, schedule.PLTwoPhase{}), s.unscaled(),
			s.boundedVariance(), s.meanSquareSmooth(), curved("PL", "μ", s.Mu),
			s.shiftAtLeast(quantity{"16(ℒ/μ)²", 16 * square(l.Value/mu)}, l, s.Mu), s.initialGap(),
		},
		bound: func(n float64) float64 { return square(shift/(n+shift))*(s.delta+floor) + 8*floor/(n+shift) },
	}
	if s.follows(schedule.PLTwoPhase{}) {
		t.source, t.formula, t.everyPrefix = "paper B, Theorem 2, eq. (14)", "exp(−2⌊N/2⌋/s)(Δ + G²/μ) + 24G²/(μ(N+2s))", false
		t.bound = func(n float64) float64 {
			return math.Exp(-2*math.Floor(n/2)/shift)*(s.delta+floor) + 24*floor/(n+2*shift)
		}
	}
	return t
}

// b3 is STORM's bound without mean-square smoothness, for β = 1 − a.
func (s *setting) b3() theorem {
	gamma, a := s.step, s.mix
	mix, _ := apart(a, 1)
	return theorem{
		id: "B-3", source: "paper B, Theorem 3, eq. (15)", metric: core.MeanGradNormSq, everyPrefix: true,
		formula: "2Δ/(γN) + (2 − a)LγG²/a³",
		conditions: []Condition{
			s.boundedVariance(), s.smooth(), s.constantStep(), atMost(s.gamma(), s.halfInverseL(), s.L),
			s.constantMix(), either(a < 1, "a < 1", "a = "+mix+" < 1", "a = "+mix+", not below 1"), s.initialGap(),
		},
		bound: func(n float64) float64 { return 2*s.delta/(gamma*n) + (2-a)/(a*a*a)*s.L.Value*gamma*s.g*s.g },
	}
}

func (s *setting) halfInverseL() quantity { return quantity{"1/(2L)", 1 / (2 * s.L.Value)} }

func square(v float64) float64 { return v * v }
