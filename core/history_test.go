package core_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/noise"
)

func TestHistoryIsBoundedAndDenseEarly(t *testing.T) {
	for _, n := range []int{1, 2, 799, 1999, 10_000, 32_768, 199_999} {
		history := simulate(bowl(noise.None{}, n, lane(method.NSGD(), 0.3, 1)), core.Options{History: true}).Report(0).History
		if len(history) > 1300 || history[0].K != 0 || history[len(history)-1].K != n {
			t.Errorf("N = %d: %d points from %d to %d", n, len(history), history[0].K, history[len(history)-1].K)
		}
		for i, p := range history[1:] {
			if spacing := p.K - history[i].K; spacing < 1 || spacing > max(1, p.K/16) {
				t.Fatalf("N = %d: a point at %d follows one at %d", n, p.K, history[i].K)
			}
		}
	}
}

func TestSpikeSurvivesBetweenPoints(t *testing.T) {
	plan := bowl(noise.None{}, 100_000, lane(method.NSGD(), 1e-9, 1))
	plan.Changes = []core.Change{
		{At: 50_007, Lanes: map[int]core.Lane{0: lane(method.NSGD(), 100, 1)}}, // there and back
		{At: 50_009, Lanes: map[int]core.Lane{0: plan.Lanes[0]}},
	}
	for _, p := range simulate(plan, core.Options{History: true}).Report(0).History {
		if _, high := p.Extremes(core.GradNorm); (high > 97) != (p.K == 50_200) || p.Stat(core.GradNorm).Mean > 2 {
			t.Errorf("at %d the gradient norm is %g, and was up to %g", p.K, p.Stat(core.GradNorm).Mean, high)
		}
	}
}

func TestStatisticsCoverTheSurvivors(t *testing.T) {
	plan := bowl(noise.BG0{B: 3, G: 1}, 58, lane(method.SGD(), 2.5, 1)) // x grows 6- or 9-fold, to 1e50 near k = 58
	plan.Trials, plan.DivergeAt = 64, core.MaxDivergeAt
	run := simulate(plan, core.Options{})
	values := slices.DeleteFunc(run.Final(0, core.Drift), math.IsNaN)
	slices.Sort(values)
	report, n := run.Report(0), len(values)
	if n == 0 || n == plan.Trials || report.Now.Alive != n || len(report.Losses) != plan.Trials-n {
		t.Fatalf("%d values, %d alive and %d lost", n, report.Now.Alive, len(report.Losses))
	}
	mean, std := stat.MeanStdDev(values, nil)
	got := report.Now.Stat(core.Drift)
	if !near(got.Mean, mean) || !near(got.Std, std) || got.Min != values[0] || got.Max != values[n-1] || got.Median < values[(n-1)/2] || got.Median > values[n/2] {
		t.Errorf("got %+v, want mean %g and deviation %g", got, mean, std)
	}
}

func TestMeasuredVarianceAndPosition(t *testing.T) {
	plane := &core.Plane{Origin: []float64{1}, U: []float64{-1}, V: []float64{0}}
	run := simulate(bowl(noise.BG0{B: 3}, 20, lane(method.SGD(), 0.1, 1)), core.Options{History: true, Follow: core.Metrics{core.OracleVariance}, Plane: plane})
	for _, p := range run.Report(0).History {
		drift := p.Stat(core.Drift).Mean
		if got := p.Stat(core.OracleVariance).Mean; !near(got, 9*drift) {
			t.Errorf("at %d the variance is %g, want %g", p.K, got, 9*drift)
		}
		if x := 1 - p.Position[0]; !near((x-2)*(x-2), drift) {
			t.Errorf("at %d the position is %v with drift %g", p.K, p.Position, drift)
		}
	}
}
