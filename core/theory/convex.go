package theory

import (
	"math"

	"driftscope/core"
	"driftscope/core/schedule"
)

// convexConditions are the hypotheses of paper B's convex theorems, after those on the step.
func (s *setting) convexConditions(step ...Condition) []Condition {
	return append(step, s.boundedVariance(), s.smooth(), s.convex(), s.convexMix(), s.distance(), s.minimum())
}

// b6 bounds three outputs of the run with halving blocks, whose first step is γ.
func (s *setting) b6() []theorem {
	travel, noise := square(s.R.Value)/(s.step*(s.n+1)), s.step*s.g*s.g
	weighted := theorem{
		id: "B-6", source: "paper B, Theorem 6, eq. (28)", metric: core.GapStepMean, formula: "4R²/(γT) + 5γG²",
		conditions: s.convexConditions(
			s.scheduled("convex-blocks", schedule.ConvexBlocks{}),
			atMost(s.gamma(), quantity{"1/(32L)", 1 / (32 * s.L.Value)}, s.L),
		),
		bound: func(float64) float64 { return 4*travel + 5*noise },
	}
	last := weighted
	last.source, last.metric, last.formula = "paper B, Theorem 6, eq. (29)", core.Gap, "8eR²/(γT) + 82eγG²"
	last.bound = func(float64) float64 { return math.E * (8*travel + 82*noise) }
	uniform := last
	uniform.metric = core.GapUniformMean
	return []theorem{weighted, last, uniform}
}

// b13 bounds the step-weighted mean for any small steps.
func (s *setting) b13() theorem {
	sum, variance := s.span.sum, s.g*s.g
	return theorem{
		id: "B-13", source: "paper B, Theorem 13, eq. (65)", metric: core.GapStepMean,
		formula:    "2R²/Λ + 9G²Σγ²/(2Λ) + 3LG²Λ²/(N+2)², Λ = Σγ",
		conditions: s.convexConditions(s.stepsAtMost(s.halfInverseL())),
		bound: func(n float64) float64 {
			return (2*square(s.R.Value)+4.5*variance*s.span.sumOfSquares)/sum + 3*s.L.Value*variance*square(sum/(n+2))
		},
	}
}

// b14 bounds the uniform mean for a constant step.
func (s *setting) b14() theorem {
	return theorem{
		id: "B-14", source: "paper B, Corollary 14, eq. (66)", metric: core.GapUniformMean, formula: "2R²/(γT) + 6γG²",
		conditions: s.convexConditions(s.constantStep(), atMost(s.gamma(), s.halfInverseL(), s.L)),
		bound:      func(n float64) float64 { return 2*square(s.R.Value)/(s.step*(n+1)) + 6*s.step*s.g*s.g },
	}
}

func (s *setting) strongConditions(scheduled Condition, leastShift quantity) []Condition {
	return []Condition{
		scheduled, s.unscaled(), s.boundedVariance(), s.smooth(), curved("strongly convex", "λ", s.Lambda),
		s.shiftAtLeast(leastShift, s.L, s.Lambda), s.distance(), s.minimum(),
	}
}

// b7 bounds the mean with weights k + s under strong convexity.
func (s *setting) b7() theorem {
	lambda, shift := s.Lambda.Value, s.course.Rates.Shift
	return theorem{
		id: "B-7", source: "paper B, Theorem 7, eq. (33)", metric: core.GapLinearMean,
		formula:    "2λs(s−1)R²/(T(N+2s)) + 19G²/(λ(T+s))",
		conditions: s.strongConditions(s.scheduled("strong-mean", schedule.StrongMean{}), quantity{"4L/λ", 4 * s.L.Value / lambda}),
		bound: func(n float64) float64 {
			return 2*lambda*shift*(shift-1)*square(s.R.Value)/((n+1)*(n+2*shift)) + 19*s.g*s.g/(lambda*(n+shift+1))
		},
	}
}

// b8 bounds the last iterate under strong convexity.
func (s *setting) b8() theorem {
	lambda, shift := s.Lambda.Value, s.course.Rates.Shift
	return theorem{
		id: "B-8", source: "paper B, Theorem 8, eq. (35)", metric: core.Gap,
		formula:    "288λ(s+1)²R²/T² + 2451G²/(λT)",
		conditions: s.strongConditions(s.scheduled("strong-last", schedule.StrongLast{}), quantity{"4(L/λ)²", 4 * square(s.L.Value/lambda)}),
		bound: func(n float64) float64 {
			return 288*lambda*square((shift+1)*s.R.Value/(n+1)) + 2451*s.g*s.g/(lambda*(n+1))
		},
	}
}
