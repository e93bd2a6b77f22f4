package core_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/noise"
	"driftscope/core/schedule"
	"driftscope/core/seeded"
)

func TestLeastAndTailMetrics(t *testing.T) {
	for n, spacing := range map[int]int{1: 1, 9: 1, 10: 1, 1023: 1, 20_000: 33} {
		plan := bowl(noise.Gaussian{Sigma: 1}, n, lane(method.SGD(), 0.01, 1))
		run, norms, gaps := must(core.NewRun(plan, core.Options{})), []float64{2}, []float64{2}
		for k := 1; k <= n; k++ {
			advance(t, run, k)
			x, _ := run.Iterate(0, 0)
			norms, gaps = append(norms, math.Abs(x[0])), append(gaps, x[0]*x[0]/2)
		}
		tail := n - n/10
		if got, want := final(run, core.MinGradNorm), slices.Min(norms); !near(got, want) {
			t.Errorf("N = %d: the least norm is %g, want %g", n, got, want)
		}
		if got, want := final(run, core.TailGradNorm), stat.Mean(norms[tail:], nil); !near(got, want) {
			t.Errorf("N = %d: the tail's norm is %g, want %g", n, got, want)
		}
		for k := tail + 1; k < n; k++ { // a long tail has f at some points, and straight lines between
			if from, to := max(tail, k-k%spacing), min(n, k-k%spacing+spacing); k != from {
				gaps[k] = gaps[from] + (gaps[to]-gaps[from])*float64(k-from)/float64(to-from)
			}
		}
		if got, want := final(run, core.TailGap), stat.Mean(gaps[tail:], nil); !near(got, want) {
			t.Errorf("N = %d: the tail's gap is %g, want %g", n, got, want)
		}
	}
}

func TestDivergeAtEndsARunEarly(t *testing.T) {
	plan := bowl(noise.None{}, core.MaxIterations, lane(method.SGD(), 11, 1)) // |x_k| = 2·10^k
	plan.DivergeAt = 1e6
	losses := simulate(plan, core.Options{History: true}).Report(0).Losses
	if len(losses) != 1 || losses[0].K != 3 || losses[0].Reason.Explain(plan.DivergeAt) != "the drift passed 1e6" {
		t.Errorf("lost %v", losses)
	}
}

// joint gives an objective's value with its gradient.
type joint struct{ core.Func }

type jointEvaluator struct{ core.Evaluator }

func (j joint) Evaluator(dim, width int) core.Evaluator {
	return jointEvaluator{j.Func.Evaluator(dim, width)}
}

func (e jointEvaluator) ValuesAndGradients(values *core.Scalars, gradients, x *core.Block) {
	e.Values(values, x)
	e.Gradients(gradients, x)
}

func TestATrialOutsideTheDomainIsLost(t *testing.T) {
	f := core.Func{ // its gradient is a number beyond the domain, and vanishes at −1
		Value:    func(x []float64) float64 { return math.Pow(x[0], 4)/4 - math.Log(x[0]) },
		Gradient: func(dst, x []float64) { dst[0] = x[0]*x[0]*x[0] - 1/x[0] },
	}
	for at, objective := range map[int]core.Objective{1: joint{f}, 90: f} {
		plan := bowl(noise.None{}, 100, lane(method.SGD(), 0.01, 1), lane(method.SGD(), 0.4, 1))
		plan.Problem = &core.Problem{Objective: objective, Start: []float64{2}}
		run := simulate(plan, core.Options{Workers: 1})
		if got := run.Report(1).Losses; len(run.Report(0).Losses) > 0 || !slices.Equal(got, []core.Loss{{K: at, Reason: core.OutsideDomain}}) {
			t.Errorf("%T: lost %v and %v, want the second at %d", objective, run.Report(0).Losses, got, at)
		}
	}
}

func TestAnAdaptiveStrideServesShortLanes(t *testing.T) {
	short := lane(method.SGD(), 0.05, 1)
	short.Batch = 100
	plan := bowl(standalone{}, 20_000, lane(method.SGD(), 0.05, 1), short)
	plan.Budget = 20_000
	exact := simulate(plan, core.Options{})
	plan.Stride, plan.AdaptiveStride = 200, true
	strided := simulate(plan, core.Options{History: true})
	for i, tolerance := range []float64{0.005, 0} {
		for _, m := range []core.Metric{core.MeanGradNorm, core.MeanGradNormSq} {
			if got, want := strided.Final(i, m)[0], exact.Final(i, m)[0]; math.Abs(got/want-1) > tolerance {
				t.Errorf("lane %d: %v is %g, want %g", i, m, got, want)
			}
		}
		history := strided.Report(i).History
		for _, p := range history[:min(len(history), 100)] {
			if got, want := p.Stat(core.GradNorm).Mean, 2*math.Pow(0.95, float64(p.K)); len(history) < 70 || !near(got, want) {
				t.Fatalf("lane %d has %d points, and %g at %d, want %g", i, len(history), got, p.K, want)
			}
		}
	}
}

// A replica that cannot pay for an update ends as that of a run planned to stop just before it.
func TestNoLaneOverspends(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		plan := drawPlan(t)
		plan.Budget = float64(rapid.IntRange(30, 99).Draw(t, "small budget"))
		run := simulate(plan, core.Options{History: true})
		for i := range plan.Lanes {
			if most := run.Report(i).Now.Stat(core.Calls).Max; most > plan.Budget {
				t.Fatalf("lane %d spent %g of %g", i, most, plan.Budget)
			}
			history := run.Report(i).History
			for j, p := range history[1:] {
				if p.K <= history[j].K {
					t.Fatalf("lane %d has a point at %d after one at %d", i, p.K, history[j].K)
				}
			}
		}
		plan.Lanes, plan.Changes, plan.Trials = plan.Lanes[:1], nil, 1
		run = simulate(plan, core.Options{})
		if plan.Iterations, plan.Budget = run.Report(0).Now.K, 0; plan.Iterations == 0 || run.Report(0).Now.Alive == 0 {
			return
		}
		planned := simulate(plan, core.Options{})
		for _, m := range core.BuiltIn().Summary() {
			if got, want := final(run, m), final(planned, m); !floats.Same([]float64{got}, []float64{want}) && m != core.TailGradNorm && m != core.TailGap {
				t.Fatalf("%v is %g, want %g", m, got, want)
			}
		}
	})
}

func TestAChangeOfCostMovesTheEndOfALane(t *testing.T) {
	const budget, at = 4000, 10
	annealed := func(batch float64) core.Lane {
		return core.Lane{Method: method.SGD(), Schedule: schedule.Shaped{Schedule: schedule.Constant{Step: 0.1}, Anneal: schedule.Linear}, Batch: batch}
	}
	for _, c := range []struct {
		before, after float64
		updates       int
	}{{100, 1, at + budget - 100*(at+1)}, {1, 20, at + (budget-(at+1))/20}} {
		plan := bowl(noise.BG0{G: 1}, budget, annealed(c.before))
		plan.Budget, plan.Changes = budget, []core.Change{{At: at, Lanes: map[int]core.Lane{0: annealed(c.after)}}}
		run := simulate(plan, core.Options{History: true})
		course := run.Stages()[1].Lanes[0]
		lastStep, _ := course.RatesAt(c.updates - 1)
		if k, calls := run.Report(0).Now.K, final(run, core.Calls); k != c.updates || calls <= budget-c.after || !near(lastStep, 0.1/float64(c.updates)) {
			t.Errorf("%+v: %d updates spend %g calls, and the last has a step of %g", c, k, calls, lastStep)
		}
	}
}

func TestABudgetSetsTheHorizonOfAnyLane(t *testing.T) {
	fixed := core.Lane{Method: method.NSGDM(), Schedule: schedule.BG0Momentum{}}
	dynamic, spider := fixed, fixed
	dynamic.TargetVariance, spider.Method = 1e9, method.SPIDER(10, 82) // ten calls an update
	plan := bowl(noise.BG0{B: 1, G: 1}, 100_000, fixed, dynamic, spider)
	plan.Budget = 5082
	for i, want := range []int{5081, 5081, 500} {
		if got := must(plan.Stages())[0].Lanes[i].Conditions.N; got != want {
			t.Errorf("lane %d has N = %d, want %d", i, got, want)
		}
	}
	plan.Problem.Minimizer, plan.Lanes[1].TargetVariance = []float64{0}, 0.5 // a batch of 2 at the start, and 10 there
	if got := must(plan.Stages())[0].Lanes[1].Conditions.N; got != 508 {
		t.Errorf("a growing batch has N = %d, want 508", got)
	}
	plan.Lanes = plan.Lanes[2:]
	simulate(plan, core.Options{Progress: func(k, n int) {
		if k >= 50 && k < 500 && n > 600 {
			t.Errorf("at %d the run is expected to last until %d", k, n)
		}
	}})
	plan.Lanes[0].Method = method.PAGE(0.1, 1e5)
	if _, err := plan.Stages(); err == nil || !strings.Contains(err.Error(), "does not pay for the first batch") {
		t.Errorf("a first batch past the budget gives %v", err)
	}
}
