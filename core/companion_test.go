package core_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/noise"
	"driftscope/core/schedule"
)

// companionPlan has f = Σ x⁴/4 + x²/2, and packs that mix lanes with and without a companion.
func companionPlan() core.Plan {
	f := core.Func{
		Value: func(x []float64) (sum float64) {
			for _, v := range x {
				sum += v*v*v*v/4 + v*v/2
			}
			return sum
		},
		Gradient: quarticGradient,
	}
	constant := schedule.Constant{Step: 0.05, Mix: 0.6}
	return core.Plan{
		Problem: &core.Problem{Objective: f, Start: []float64{1, -2, 0.5}}, Noise: noise.Rough{Sigma: 1}, Iterations: 40, Trials: 3, Seed: 5,
		Lanes: []core.Lane{{Method: method.NSTORM(), Schedule: constant}, {Method: method.STORM(), Schedule: constant}},
	}
}

func quarticGradient(gradient, x []float64) {
	for i, v := range x {
		gradient[i] = v*v*v + v
	}
}

func newRun(t *testing.T, plan core.Plan, companion bool) *core.Run {
	t.Helper()
	options := core.Options{History: true, Workers: 1}
	if companion {
		options.Follow = core.Metrics{core.Companion}
	}
	run, err := core.NewRun(plan, options)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func advanceTo(t *testing.T, run *core.Run, k int) {
	t.Helper()
	if err := run.Advance(t.Context(), k); err != nil {
		t.Fatal(err)
	}
}

func TestTheCompanionFollowsItsDefinition(t *testing.T) {
	const trial = 2
	plan := companionPlan()
	run := newRun(t, plan, true)
	y, last, e, atY := append([]float64{}, plan.Problem.Start...), make([]float64, 3), make([]float64, 3), make([]float64, 3)
	for k := range plan.Iterations {
		advanceTo(t, run, k)
		x, v := run.Iterate(1, trial)
		quarticGradient(e, x)
		quarticGradient(atY, y)
		for i := range y {
			e[i] = v[i] - e[i]
			y[i] -= 0.05 * (atY[i] + e[i] - 0.4*last[i])
		}
		copy(last, e)
	}
	advanceTo(t, run, plan.Iterations)
	x, _ := run.Iterate(1, trial)
	if got, want := run.Final(1, core.Companion)[trial], floats.Distance(x, y, 2); !(math.Abs(got/want-1) < 1e-10) {
		t.Errorf("‖x − y‖ = %v, want %v", got, want)
	}
	if got := run.Final(0, core.Companion)[0]; !math.IsNaN(got) {
		t.Errorf("NSTORM has a companion, at %v", got)
	}
}

func TestTheCompanionChangesNothingAndSurvivesSnapshots(t *testing.T) {
	plan := companionPlan()
	plan.Changes = []core.Change{{At: 10, Lanes: map[int]core.Lane{0: plan.Lanes[1]}}, {At: 30, Lanes: map[int]core.Lane{1: plan.Lanes[0]}}}
	with, without := newRun(t, plan, true), newRun(t, plan, false)
	var accompanied, alone core.Snapshot
	advanceTo(t, with, 20)
	advanceTo(t, without, 20)
	with.Save(&accompanied)
	without.Save(&alone)
	advanceTo(t, with, 40)
	advanceTo(t, without, 40)
	for lane := range plan.Lanes {
		for _, m := range core.BuiltIn().Summary() {
			if !floats.Same(with.Final(lane, m), without.Final(lane, m)) {
				t.Errorf("lane %d: the companion changes %v", lane, m)
			}
		}
	}
	want := with.Final(0, core.Companion)
	if !(want[0] > 0) || !math.IsNaN(with.Final(1, core.Companion)[0]) || !math.IsNaN(without.Final(0, core.Companion)[0]) {
		t.Errorf("a companion belongs to the lane that ends on STORM, when asked for: %v, %v", want, with.Final(1, core.Companion))
	}
	for _, c := range []struct {
		run      *core.Run
		snapshot *core.Snapshot
		follows  bool
	}{{with, &accompanied, true}, {without, &accompanied, false}, {with, &alone, false}} {
		c.run.Restore(c.snapshot)
		advanceTo(t, c.run, 40)
		if got := c.run.Final(0, core.Companion); floats.Same(got, want) != c.follows || floats.HasNaN(got) == c.follows {
			t.Errorf("restored, the distances are %v; before they were %v", got, want)
		}
	}
}
