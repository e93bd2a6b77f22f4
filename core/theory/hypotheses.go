package theory

import (
	"fmt"
	"math"

	"driftscope/core"
	"driftscope/core/noise"
)

func (s *setting) fixedBatch() Condition {
	if s.course.BatchVaries() {
		return decided(false, "a fixed batch", "", "the batch varies with k")
	}
	return decided(s.course.TargetVariance == 0, "a fixed batch", "the batch is fixed", "the batch is dynamic")
}

func (s *setting) unchanged() Condition {
	return decided(s.changedAt < 0, "no change", "nothing changes during the run", notCoveredSince(s.changedAt))
}

// outsideThePapers are the conditions that fail because the papers consider no such run.
func (s *setting) outsideThePapers() (failed []Condition) {
	if s.Constraint != nil {
		failed = append(failed, decided(false, "no constraint", "", "the problem has a penalty or a set"))
	}
	if s.OwnStarts {
		failed = append(failed, decided(false, "one start", "", "each trial has a start of its own"))
	}
	if s.Noise.Ordered {
		failed = append(failed, decided(false, "independent batches", "", "the batches follow an order"))
	}
	return failed
}

// sharedConditions are those of every theorem.
func (s *setting) sharedConditions(m core.Metric) []Condition {
	conditions := append(s.outsideThePapers(), s.fixedBatch(), s.unchanged())
	if s.stride > 1 && (m == core.MeanGradNorm || m == core.MeanGradNormSq) {
		conditions = append(conditions, Condition{
			Text: fmt.Sprintf("the gradient is measured at every point, not one in %d", s.stride),
			Need: "every point measured", keepsRate: true,
		})
	}
	return conditions
}

// known is the condition that a constant is known; its text then gives the value.
func known(name string, c core.Constant) Condition {
	if !c.Known {
		return undecided(name, name+" is known")
	}
	return Condition{Text: name + " = " + number(c.Value), Need: name, Status: Holds}.declaredIf(c.Declared)
}

func (s *setting) initialGap() Condition { return known("Δ = f(x0) − f*", s.Delta) }

// minimum is needed to measure a gap: without f*, the gap metrics hold f itself.
func (s *setting) minimum() Condition { return known("f*", s.FStar) }

func (s *setting) distance() Condition { return known("R = ‖x0 − x*‖", s.R) }

func (s *setting) notSmooth() bool { return !s.L.Known && s.Smooth.Known && !s.Smooth.Holds }

func (s *setting) smooth() Condition {
	const need = "an L-smooth f"
	if !s.L.Known && !s.notSmooth() {
		return undecided(need, "f is L-smooth, and L is known")
	}
	return decided(s.L.Known, need, "f is L-smooth, L = "+number(s.L.Value), "f is not L-smooth").
		asStructural().declaredIf(s.L.Declared || !s.L.Known && s.Smooth.Declared)
}

func (s *setting) rough() bool { return s.Noise.Rough && !s.noiseless() }

func (s *setting) meanSquareSmooth() Condition {
	const need = "mean-square smoothness"
	switch l := s.Noise.MeanSquare; {
	case s.notSmooth() && !l.Known:
		return decided(false, need, "", "f is not L-smooth, so the oracle is not mean-square smooth").asStructural().declaredIf(s.Smooth.Declared)
	case s.rough():
		return decided(false, need, "", "the noise is not mean-square smooth")
	case l.Known:
		return decided(true, need, "the oracle is mean-square smooth, ℒ = "+number(l.Value), "").declaredIf(l.Declared)
	default:
		return undecided(need, "the oracle is mean-square smooth, and ℒ is known")
	}
}

// expectedSmooth is paper A's Assumption 6. Its Lemma 14 shows it for symmetric added noise only.
func (s *setting) expectedSmooth() Condition {
	const need, text = "a smooth noise", "the noise keeps generalized smoothness"
	added := sameType[core.Noise](s.noise, noise.BG0{}) || sameType[core.Noise](s.noise, noise.Gaussian{})
	if !added && !s.noiseless() && !s.rough() {
		return Condition{Text: text, Need: need}
	}
	return decided(!s.rough(), need, text, "the noise is rough: it does not keep generalized smoothness")
}

// exponent is the condition on α: that it is 1, or else that it lies between 0 and 1. Where L is
// known too, the theorem for L is the one that is used.
func (s *setting) exponent(one bool, instead string) Condition {
	alpha, need := s.Alpha.Value, "0 < α < 1"
	holds := alpha > 0 && alpha < 1
	if one {
		holds, need = alpha == 1, "α = 1"
	}
	switch {
	case s.L.Known:
		return decided(false, need, "", "f is L-smooth, which "+instead+" covers instead").asStructural().declaredIf(s.L.Declared)
	case !s.Alpha.Known:
		return undecided(need, "f is generalized smooth with "+need)
	}
	found := "α = " + number(alpha)
	return decided(holds, need, "f is generalized smooth, "+found, found+", not "+need).asStructural().declaredIf(s.Alpha.Declared)
}

func (s *setting) generalizedConstants() Condition {
	c := undecided("L0 and L1", "L0 and L1 are known")
	if s.L0.Known && s.L1.Known {
		c = decided(true, c.Need, "L0 = "+number(s.L0.Value)+", L1 = "+number(s.L1.Value), "")
	}
	c.keepsRate = true
	return c.declaredIf(s.L0.Declared || s.L1.Declared)
}

// positiveCurvature is the condition that a curvature constant, which is 0 when its property fails, is positive.
func positiveCurvature(property, name string, c core.Constant) Condition {
	need := "a " + property + " f"
	if !c.Known {
		return undecided(need, "f is "+property+", and "+name+" is known")
	}
	return decided(c.Value > 0, need, "f is "+property+", "+name+" = "+number(c.Value), "f is not "+property).declaredIf(c.Declared)
}

func (s *setting) convex() Condition {
	const need = "a convex f"
	switch {
	case s.Convex.Known:
		return decided(s.Convex.Holds, need, "f is convex", "f is not convex").declaredIf(s.Convex.Declared)
	case s.Lambda.Known && s.Lambda.Value > 0:
		return positiveCurvature("strongly convex", "λ", s.Lambda)
	default:
		return undecided(need, "f is convex")
	}
}

// varianceBound is the condition that some B and G bound the variance, which every theorem needs.
func (s *setting) varianceBound() Condition {
	switch {
	case math.IsInf(s.g, 1):
		return decided(false, "a finite variance", "", "the noise's variance is infinite")
	case math.IsInf(s.b, 1):
		return decided(false, "a finite B", "", "the noise's variance outgrows B²‖x − x0‖² + G² for every B")
	case !s.Noise.Bounded():
		return undecided("B and G", "the variance is at most B²‖x − x0‖² + G², and B and G are known")
	}
	return decided(true, "B and G", "B = "+number(s.b)+", G = "+number(s.g), "").declaredIf(s.Noise.Declared)
}

func (s *setting) noNoise() Condition {
	found := "there is noise"
	if s.Noise.Bounded() {
		found += ": B = " + number(s.b) + ", G = " + number(s.g)
	}
	return decided(s.noiseless(), "no noise", "there is no noise", found)
}

func (s *setting) boundedVariance() Condition {
	if !s.Noise.Bounded() && !(s.b > 0) {
		return s.varianceBound()
	}
	return decided(s.b == 0, "bounded variance", "the variance is bounded: B = 0, G = "+number(s.g), "the variance is unbounded: B = "+number(s.b)+" > 0")
}
