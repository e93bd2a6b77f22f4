package core_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/seeded"
)

func TestNormalizedStepsHaveLengthGamma(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		plan, step := drawPlan(t), rapid.Float64Range(1e-3, 2).Draw(t, "step")
		m := rapid.SampledFrom([]core.Method{method.NSGD(), method.NSGDM(), method.NSTORM()}).Draw(t, "method")
		plan.Lanes, plan.Changes, plan.Budget = []core.Lane{lane(m, step, 0.2)}, nil, 0
		run, last := must(core.NewRun(plan, core.Options{})), plan.Problem.Start
		for k := 1; k <= plan.Iterations; k++ {
			advance(t, run, k-1)
			_, v := run.Iterate(0, 0)
			advance(t, run, k)
			x, _ := run.Iterate(0, 0)
			if length := floats.Distance(x, last, 2); floats.Norm(v, 2) > 0 && math.Abs(length-step) > 1e-12 {
				t.Fatalf("update %d has length %g, want %g", k-1, length, step)
			}
			if reach := float64(k) * step; floats.Distance(x, plan.Problem.Start, 2) > reach*(1+1e-11) {
				t.Fatalf("x_%d is beyond its reach of %g", k, reach)
			}
			last = x
		}
	})
}

func TestStormWithMixOneIsSGD(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		plan := drawPlan(t)
		plan.Lanes = []core.Lane{lane(method.STORM(), 0.01, 1), lane(method.SGD(), 0.01, 1)}
		plan.Changes, plan.Budget = nil, 0
		run := simulate(plan, core.Options{})
		for trial := range plan.Trials {
			storm, _ := run.Iterate(0, trial)
			if sgd, _ := run.Iterate(1, trial); sgd == nil || !floats.Equal(storm, sgd) {
				t.Fatalf("storm ends at %v, sgd at %v", storm, sgd)
			}
		}
	})
}

func TestWorkersAndHistoryChangeNoBit(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		plan := drawPlan(t)
		bare := simulate(plan, core.Options{Pool: core.NewPool(1)})
		options := core.Options{Pool: core.NewPool(1), History: true, Follow: core.BuiltIn()[:len(core.BuiltIn())-1]}
		one := simulate(plan, options)
		options.Pool = core.NewPool(rapid.IntRange(2, 16).Draw(t, "workers"))
		many := simulate(plan, options)
		for i := range plan.Lanes {
			if got, want := outcome(many, i, plan.Trials), outcome(bare, i, plan.Trials); got != want {
				t.Fatalf("lane %d gives\n%swant\n%s", i, got, want)
			}
			if got, want := spelledHistory(many, i), spelledHistory(one, i); got != want {
				t.Fatalf("lane %d has the history\n%swant\n%s", i, got, want)
			}
		}
	})
}

func TestOtherReplicasChangeNoBit(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		crowd := drawPlan(t)
		alone := crowd
		alone.Lanes, alone.Trials = crowd.Lanes[:1], rapid.IntRange(1, crowd.Trials).Draw(t, "fewer")
		got, want := outcome(simulate(crowd, core.Options{}), 0, alone.Trials), outcome(simulate(alone, core.Options{}), 0, alone.Trials)
		if got != want {
			t.Fatalf("in a crowd\n%salone\n%s", got, want)
		}
	})
}

func TestRewindingChangesNoBit(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		plan, options := drawPlan(t), core.Options{History: true}
		straight, run := simulate(plan, options), must(core.NewRun(plan, options))
		fork := rapid.IntRange(0, run.Last()-1).Draw(t, "fork")
		var snapshot core.Snapshot
		if fork > 0 {
			advance(t, run, fork)
		}
		run.Save(&snapshot)

		detour := []core.Change{{At: fork, Noise: allNoises[1], Lanes: map[int]core.Lane{0: drawLane(t)}}}
		for _, changes := range [][]core.Change{detour, plan.Changes} {
			changed := plan
			changed.Changes = changes
			stages, err := changed.Stages()
			if err != nil {
				t.Fatal(err)
			}
			run.SetStages(stages)
			run.Restore(&snapshot)
			advance(t, run, plan.Iterations)
		}
		for i := range plan.Lanes {
			if got, want := outcome(run, i, plan.Trials)+spelledHistory(run, i), outcome(straight, i, plan.Trials)+spelledHistory(straight, i); got != want {
				t.Fatalf("lane %d after a detour\n%swant\n%s", i, got, want)
			}
		}
	})
}
