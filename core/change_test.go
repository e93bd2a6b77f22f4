package core_test

import (
	"errors"
	"math"
	"testing"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/noise"
	"driftscope/core/schedule"
)

func TestChangeAppliesBeforeItsUpdate(t *testing.T) {
	for at, want := range map[int]float64{0: 2 * 0.5 * 0.5 * 0.5, 2: 2 * 0.9 * 0.9 * 0.5, 3: 2 * 0.9 * 0.9 * 0.9, 4: 2 * 0.9 * 0.9 * 0.9} {
		plan := bowl(noise.None{}, 3, lane(method.SGD(), 0.1, 1))
		plan.Changes = []core.Change{
			{At: at, Lanes: map[int]core.Lane{0: lane(method.SGD(), 0.7, 1)}},
			{At: at, Lanes: map[int]core.Lane{0: lane(method.SGD(), 0.5, 1)}},
		}
		run := simulate(plan, core.Options{})
		if got := final(run, core.GradNorm); !near(got, want) {
			t.Errorf("with a change at %d, x_3 = %g, want %g", at, got, want)
		}
		if got := run.Report(0).First.Step; (got == 0.5) != (at == 0) {
			t.Errorf("with a change at %d, update 0 has step %g", at, got)
		}
	}
}

func TestEstimateIsRedrawnOnlyForANewMemory(t *testing.T) {
	carried := lane(method.STORM(), 0.1, 0.5)
	carried.Carry = true
	sharp := core.Lane{Method: method.NSTORM(), Schedule: schedule.BG0MSS{}} // n₀ = ⌈G²√T⌉ = 8
	for name, c := range map[string]struct {
		from, to core.Lane
		n0       float64
	}{
		"plain to storm":    {lane(method.NSGD(), 0.1, 1), sharp, 8},
		"storm to momentum": {lane(method.STORM(), 0.1, 0.5), lane(method.SGDM(), 0.1, 0.5), 1},
		"plain to spider":   {lane(method.NSGD(), 0.1, 1), lane(method.SPIDER(10, 30), 0.1, 1), 30},
		"same estimator":    {lane(method.STORM(), 0.1, 0.5), sharp, 0},
		"no memory":         {lane(method.STORM(), 0.1, 0.5), lane(method.SGD(), 0.1, 1), 0},
		"carry":             {lane(method.SGD(), 0.1, 1), carried, 0},
	} {
		plan := bowl(noise.BG0{B: 5, G: 2}, 3, c.from)
		before := simulate(plan, core.Options{})
		plan.Changes = []core.Change{{At: 3, Lanes: map[int]core.Lane{0: c.to}}}
		after := simulate(plan, core.Options{})

		want := math.Ceil(c.n0 * (25*final(before, core.Drift) + 4) / 4)
		if billed := final(after, core.Calls) - final(before, core.Calls); billed != want {
			t.Errorf("%s: billed %g calls, want %g", name, billed, want)
		}
		x0, v0 := before.Iterate(0, 0)
		if x1, v1 := after.Iterate(0, 0); x0[0] != x1[0] || (v0[0] == v1[0]) != (c.n0 == 0) {
			t.Errorf("%s: (x, v) went from (%g, %g) to (%g, %g)", name, x0, v0, x1, v1)
		}
	}
}

func TestSchedulesFollowTheNoise(t *testing.T) {
	plan := bowl(noise.BG0{G: 1}, 6, core.Lane{Method: method.STORM(), Schedule: schedule.AverageSmooth{}})
	plan.Changes = []core.Change{{At: 2, Noise: noise.BG0{B: math.Sqrt(3), G: 1}}}
	run := must(core.NewRun(plan, core.Options{}))
	for k, want := range []float64{0.25, 0.25, 0.125, 0.125} { // 1/(2ℒ · 8^⅓), as ℒ goes from 1 to 2
		advance(t, run, k)
		if got := final(run, core.Step); !near(got, want) {
			t.Errorf("step_%d = %g, want %g", k, got, want)
		}
	}
}

func TestUnfitScheduleIsFoundBeforeTheRun(t *testing.T) {
	plan := bowl(noise.None{}, 10, lane(method.SGD(), 0.1, 1), lane(method.SGD(), 0.1, 1))
	plan.Changes = []core.Change{{At: 9, Lanes: map[int]core.Lane{1: {Method: method.NSTORM(), Schedule: schedule.BG0Alpha{}}}}}
	_, err := core.NewRun(plan, core.Options{})
	where, ok := errors.AsType[*core.SettingError](err)
	if missing, named := errors.AsType[*schedule.MissingError](err); !ok || !named || where.Change != 0 || where.Lane != 1 || missing.Constant != "alpha" {
		t.Errorf("got %v", err)
	}
}
