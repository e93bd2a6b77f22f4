package theory

import (
	"cmp"
	"math"
	"slices"

	"driftscope/core"
)

// unseen withdraws a condition that held on the part of a long schedule that was read.
func (c Condition) unseen(whole bool) Condition {
	if c.Status == Holds && !whole {
		return Condition{Text: c.Need + " at every k (too many to check)", Need: c.Need}
	}
	return c
}

// constant is the condition that the step or the mix keeps one positive value.
func constant(name, symbol string, e extent) Condition {
	need := "a constant " + name
	if !(e.least > 0) || !finite(e.most) {
		return either(false, need, "", "the "+name+" is not always a positive number")
	}
	return either(e.least == e.most, need, "the "+name+" is constant, "+symbol+" = "+number(e.most), "the "+name+" varies with k").unseen(e.whole)
}

func (s *setting) constantStep() Condition { return constant("step", "γ", s.span.step) }

func (s *setting) constantMix() Condition { return constant("mix", "a", s.span.mix) }

// mixIs is the condition that the mix is this quantity at every k.
func (s *setting) mixIs(want quantity) Condition {
	const rounding = 1e-14 // 1 − a matters, and may be as small as 1e-9
	need := "a = " + cmp.Or(want.name, number(want.value))
	if c := s.constantMix(); c.Status == Fails {
		c.Need = need
		return c
	}
	got, wanted := apart(s.mix, want.value)
	holds := math.Abs(s.mix-want.value) <= rounding
	return either(holds, need, need, "a = "+got+" ≠ "+want.equals(wanted)).unseen(s.span.mix.whole)
}

// convexMix is the mix of paper B's convex theorems.
func (s *setting) convexMix() Condition { return s.mixIs(quantity{"1 − 1/(N+2)", 1 - 1/(s.n+2)}) }

// stepsAtMost is the condition that every step is positive and within a limit set by L.
func (s *setting) stepsAtMost(limit quantity) Condition {
	c := atMost(quantity{"max γ", s.span.step.most}, limit, s.L)
	if !(s.span.step.least > 0) {
		return either(false, c.Need, "", "the step is not always a positive number")
	}
	return c.unseen(s.span.step.whole && s.span.summed)
}

// scheduled is the condition that the lane follows one of these schedules.
func (s *setting) scheduled(name string, kinds ...core.Schedule) Condition {
	return either(slices.ContainsFunc(kinds, s.follows), name, "the schedule is "+name, "the schedule is not "+name).ofKind()
}

func (s *setting) unscaled() Condition {
	step, mix := s.course.StepScale, s.course.MixScale
	stepText, _ := apart(step, 1)
	mixText, _ := apart(mix, 1)
	return either(step == 1 && mix == 1, "both scales at 1", "step_scale = mix_scale = 1",
		"step_scale = "+stepText+" and mix_scale = "+mixText+", not both 1")
}

// shiftAtLeast is the condition on a schedule's shift s.
func (s *setting) shiftAtLeast(least quantity, from ...core.Constant) Condition {
	return atMost(least, quantity{"s", s.course.Rates.Shift}, from...)
}
