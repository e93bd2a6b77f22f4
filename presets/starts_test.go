package presets

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"driftscope/core"
	"driftscope/core/theory"
)

// apart is a scenario of two lanes whose trials have starts of their own.
func apart(t *testing.T, set ...string) *Built {
	return build(t, with(t, must(parseText(`format = 1
iterations = 40
trials = 11
problem = {name = "strongly-convex", start_spread = 3, start_per_trial = true}
noise = {name = "bg0", b = 1, g = 1}
lane = [{method = "sgd", step = 0.01}, {method = "sgd", step = 0.01}]`))(t), set...))
}

func startsOf(t *testing.T, b *Built, lane int) (starts [][]float64) {
	run := must(core.NewRun(b.Plan, core.Options{}))(t)
	if err := run.Advance(t.Context(), 0); err != nil {
		t.Fatal(err)
	}
	for trial := range b.Plan.Trials {
		x, _ := run.Iterate(lane, trial)
		starts = append(starts, x)
	}
	return starts
}

func TestStartsAreSpreadAroundTheStartAndSharedByTheLanes(t *testing.T) {
	b := apart(t, "trials=400")
	starts, centre := startsOf(t, b, 0), apart(t, "problem.start_spread=0", "problem.start_per_trial=false").Plan.Problem.Start
	var offsets []float64
	for _, x := range starts {
		offsets = append(offsets, floats.SubTo(make([]float64, len(x)), x, centre)...)
	}
	if mean, deviation := stat.MeanStdDev(offsets, nil); math.Abs(mean) > 0.2 || math.Abs(deviation-3) > 0.15 { // four standard errors
		t.Errorf("the starts lie %g ± %g from the centre", mean, deviation)
	}
	if !slices.EqualFunc(starts, startsOf(t, b, 1), slices.Equal) || !slices.Equal(starts[0], b.Plan.Problem.Start) {
		t.Error("the lanes have other starts, or the first trial has not the problem's")
	}
	if slices.Equal(starts[1], startsOf(t, apart(t, "seed=2"), 0)[1]) {
		t.Error("another seed has the same start")
	}
}

func TestATrialRunsAsIfItsStartWereTheProblems(t *testing.T) {
	for _, noise := range [][]string{nil, {"noise.name=student"}, {"noise.name=custom", "noise.term=flip()*(x - x0)"}} {
		const trial = 9
		b := apart(t, noise...)
		moved, plan := *b.Plan.Problem, b.Plan
		moved.Start, moved.Starts, plan.Problem = startsOf(t, b, 0)[trial], nil, &moved
		own, shared := simulate(t, b).Report(1), must(core.Simulate(t.Context(), plan, core.Options{}))(t).Report(1)
		for _, m := range []core.Metric{core.Drift, core.Gap} {
			if got, want := own.Values(m)[trial], shared.Values(m)[trial]; got != want {
				t.Errorf("%v: %s is %g, want %g", noise, m.Name, got, want)
			}
		}
		if want, _, _ := moved.Evaluate(t.Context(), moved.Start); own.StartGaps[trial] != want {
			t.Errorf("the gap at the start is %g, want %g", own.StartGaps[trial], want)
		}
	}
}

func TestARestoredRunKnowsItsStarts(t *testing.T) {
	b := apart(t)
	first, second := must(core.NewRun(b.Plan, core.Options{}))(t), must(core.NewRun(b.Plan, core.Options{}))(t)
	var saved core.Snapshot
	_ = first.Advance(t.Context(), 20)
	first.Save(&saved)
	second.Restore(&saved)
	_ = second.Advance(t.Context(), 40)
	if got, want := second.Final(0, core.Drift), simulate(t, b).Final(0, core.Drift); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAStartForEachTrialNeedsASpread(t *testing.T) {
	_, err := sharedBuilder.Build(t.Context(), with(t, apart(t).Scenario, "problem.start_spread=0"), nil)
	checkFault(t, err, "problem.start_per_trial: draws start_spread")
}

func TestOwnStartsKeepToTheSetAndGetNoTheorem(t *testing.T) {
	for _, x := range startsOf(t, apart(t, "problem.radius=1"), 0) {
		if norm := floats.Norm(x, 2); norm > 1+1e-12 {
			t.Errorf("a start has the norm %g", norm)
		}
	}
	for _, perTrial := range []bool{false, true} {
		b := apart(t, "lane.1.method=nsgdm", "lane.1.schedule=bg0-momentum", fmt.Sprint("problem.start_per_trial=", perTrial))
		if main := must(theory.Assess(b.Plan, 0))(t).Main; main.Applies == perTrial {
			t.Errorf("with start_per_trial = %v: %+v", perTrial, main.Conditions)
		}
	}
}
