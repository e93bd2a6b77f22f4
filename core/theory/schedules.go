package theory

import (
	"cmp"
	"math"
	"slices"

	"driftscope/core"
)

// ifChecked withdraws a condition that held on the part of a long schedule that was read.
func (c Condition) ifChecked(whole bool) Condition {
	if c.Status == Holds && !whole {
		return Condition{Text: c.Need + " at every k (too many to check)", Need: c.Need}
	}
	return c
}

// constant is the condition that the step or the mix keeps one positive value.
func constant(name, symbol string, e valueRange) Condition {
	need := "a constant " + name
	if !(e.least >= 0 && e.most > 0) || !finite(e.most) { // an annealed step ends at 0, and is told that it varies
		return decided(false, need, "", "the "+name+" is not always a positive number")
	}
	return decided(e.least == e.most, need, "the "+name+" is constant, "+symbol+" = "+number(e.most), "the "+name+" varies with k").ifChecked(e.whole)
}

func (s *setting) constantStep() Condition { return constant("step", "γ", s.summary.step) }

func (s *setting) constantMix() Condition { return constant("mix", "a", s.summary.mix) }

// mixIs is the condition that the mix is this quantity at every k.
func (s *setting) mixIs(want quantity) Condition {
	const rounding = 1e-14 // 1 − a matters, and may be as small as 1e-9
	need := "a = " + cmp.Or(want.name, number(want.value))
	if c := s.constantMix(); c.Status == Fails {
		c.Need = need
		return c
	}
	got, wanted := distinguished(s.mix, want.value)
	holds := math.Abs(s.mix-want.value) <= rounding
	return decided(holds, need, need, "a = "+got+" ≠ "+want.equals(wanted)).ifChecked(s.summary.mix.whole)
}

// convexMix is the mix of paper B's convex theorems.
func (s *setting) convexMix() Condition { return s.mixIs(quantity{"1 − 1/(N+2)", 1 - 1/(s.n+2)}) }

// stepsAtMost is the condition that every step is positive and within a limit set by L.
func (s *setting) stepsAtMost(limit quantity) Condition {
	c := atMost(quantity{"max γ", s.summary.step.most}, limit, s.L)
	if !(s.summary.step.least > 0) {
		return decided(false, c.Need, "", "the step is not always a positive number")
	}
	return c.ifChecked(s.summary.step.whole && s.summary.summed)
}

// scheduled is the condition that the lane follows one of these schedules.
func (s *setting) scheduled(name string, kinds ...core.Schedule) Condition {
	return decided(slices.ContainsFunc(kinds, s.follows), name, "the schedule is "+name, "the schedule is not "+name).asStructural()
}

func (s *setting) unscaled() Condition {
	step, mix := s.course.StepScale, s.course.MixScale
	stepText, _ := distinguished(step, 1)
	mixText, _ := distinguished(mix, 1)
	return decided(step == 1 && mix == 1, "an unscaled schedule", "the schedule is not scaled",
		"the schedule is scaled: its step by "+stepText+", its mix by "+mixText)
}

// shiftAtLeast is the condition on a schedule's shift s.
func (s *setting) shiftAtLeast(least quantity, from ...core.Constant) Condition {
	return atMost(least, quantity{"s", s.course.Rates.Shift}, from...)
}
