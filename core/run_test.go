package core_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/noise"
	"driftscope/core/schedule"
	"driftscope/problems"
)

func TestMetricsOfAnExactRun(t *testing.T) {
	run := simulate(bowl(noise.None{}, 2, lane(method.SGD(), 0.5, 1)), core.Options{}) // x = 2, 1, ½
	gap := func(x float64) float64 { return x * x / 2 }
	for m, want := range map[core.Metric]float64{
		core.GradNorm: 0.5, core.Drift: 2.25, core.Gap: gap(0.5), core.EstimatorError: 0, core.Calls: 3, core.PeakBatch: 1,
		core.MeanGradNorm: 3.5 / 3, core.MeanGradNormSq: 2.5,
		core.GapUniformMean: gap(3.5 / 3), core.GapStepMean: gap(3.5 / 3), core.GapLinearMean: gap((2 + 2 + 1.5) / 6),
	} {
		if got := final(run, m); !near(got, want) {
			t.Errorf("%v = %g, want %g", m, got, want)
		}
	}
}

func TestDynamicBatchForgivesRounding(t *testing.T) {
	l := lane(method.STORM(), 0.01, 0.5)
	l.TargetVariance = 1
	run := simulate(bowl(noise.BG0{G: math.Sqrt(10)}, 5, l), core.Options{})
	if batch, calls := final(run, core.PeakBatch), final(run, core.Calls); batch != 10 || calls != 10+5*20 {
		t.Errorf("batch %g and %g calls, want 10 and 110", batch, calls)
	}
}

func TestDivergence(t *testing.T) {
	greedy := lane(method.SGD(), 11, 1)
	greedy.TargetVariance = 1
	run := simulate(bowl(noise.BG0{B: 1e-3}, 200, lane(method.SGD(), 11, 1), greedy, lane(method.SGD(), 0.1, 1)), core.Options{History: true})
	// |x_k| ≈ 2·10^k: the drift passes 1e100 at k = 50, and the batch 1e-6·drift passes 1e12 at k = 9.
	for i, want := range []core.Loss{{K: 50, Reason: core.DriftTooLarge}, {K: 9, Reason: core.BatchTooLarge}} {
		report := run.Report(i)
		end := report.History[len(report.History)-1]
		if len(report.Losses) != 1 || report.Losses[0] != want || end.K != want.K || end.Alive != 0 {
			t.Errorf("lane %d lost %v and its history ends at %d, want %v", i, report.Losses, end.K, want)
		}
		if s := report.Now.Stat(core.GradNorm); !math.IsNaN(s.Mean) || !math.IsNaN(run.Final(i, core.Gap)[0]) {
			t.Errorf("lane %d reports %v for a lost trial", i, s)
		}
	}
	if report := run.Report(2); len(report.Losses) != 0 || report.Now.K != 200 || report.Now.Alive != 1 {
		t.Errorf("the sound lane lost %v and ended at %d", report.Losses, report.Now.K)
	}
}

func TestBudget(t *testing.T) {
	dynamic := lane(method.SGD(), 0.1, 1)
	dynamic.TargetVariance = 0.1 // batches of 40
	plan := bowl(noise.BG0{G: 2}, 1e6, lane(method.SGD(), 0.1, 1), core.Lane{Method: method.NSTORM(), Schedule: schedule.BG0MSS{}}, dynamic)
	plan.Budget = 1000
	run := simulate(plan, core.Options{History: true})
	// NSTORM: ⌈4√(N+1)⌉ + 2N is 1000 at N = 457.
	for i, want := range []int{999, 457, 24} {
		report := run.Report(i)
		if end := report.History[len(report.History)-1]; report.Now.K != want || end.K != want || end.Stat(core.Calls).Mean != 1000 {
			t.Errorf("lane %d ends at %d after %g calls, want %d after 1000", i, end.K, end.Stat(core.Calls).Mean, want)
		}
	}
	if got, want := run.Report(1).First.Step, math.Pow(458, -0.75); !near(got, want) {
		t.Errorf("NSTORM's step is %g, want %g for its own N", got, want)
	}
	plan.Budget = 5
	if _, err := core.NewRun(plan, core.Options{}); err == nil || !strings.Contains(err.Error(), "does not pay") {
		t.Errorf("a budget of 5 gives %v", err)
	}
}

// standalone is the exact gradient of ½‖x‖², computed without the objective.
type standalone struct{}

func (standalone) Model(*core.Problem) (core.NoiseModel, error) {
	return core.NoiseModel{Standalone: true}, nil
}
func (s standalone) Sampler(*core.Problem, int) core.Sampler { return s }
func (standalone) Sample(_ *core.Batch, queries []core.Query) {
	for _, q := range queries {
		q.Mean.Copy(q.X)
	}
}

func TestTrueGradientsAreCounted(t *testing.T) {
	for _, c := range []struct {
		noise               core.Noise
		changes             []core.Change
		stride, evaluations int
		sum                 float64 // of ‖∇f‖ = 2^(1−k) over k = 0 … 7
	}{
		{noise.None{}, nil, 1, 8, 4 - 1./64},
		{standalone{}, nil, 3, 4, 2*2 + 3./4 + 2./32 + 1./64},
		{standalone{}, []core.Change{{At: 5, Noise: noise.None{}}}, 3, 5, 2*2 + 3./4 + 2./32 + 1./64},
	} {
		plan, evaluations := bowl(c.noise, 7, lane(method.STORM(), 0.5, 0.1)), 0
		plan.Stride, plan.Changes = c.stride, c.changes
		plan.Problem.Objective = core.Func{
			Value:    func(x []float64) float64 { return x[0] * x[0] / 2 },
			Gradient: func(dst, x []float64) { dst[0] = x[0]; evaluations++ },
		}
		want := c.sum / 8
		if got := final(simulate(plan, core.Options{History: true}), core.MeanGradNorm); !near(got, want) || evaluations != c.evaluations {
			t.Errorf("%+v: mean %g from %d gradients, want %g", c, got, evaluations, want)
		}
	}
}

// twoPoints inherits a promise that it does not keep.
type twoPoints struct{ method.Plain }

func (twoPoints) Update(_ *core.State, o *core.Oracle) { o.Gradients() }

func TestAnEstimatorOfOnePointCannotReadTwo(t *testing.T) {
	m := method.SGD()
	m.Estimator = twoPoints{}
	_, err := core.Simulate(t.Context(), bowl(noise.None{}, 2, lane(m, 0.5, 1)), core.Options{})
	if err == nil || !strings.Contains(err.Error(), "OnePoint") {
		t.Errorf("the run ends with %v", err)
	}
}

func TestUpdatesDoNotAllocate(t *testing.T) {
	options := problems.Options{Dim: 5, Start: []float64{2}, Rotate: true}
	for _, problem := range []*core.Problem{must(problems.Nonconvex(options)), must(problems.PhaseRetrieval(options, 20))} {
		for _, n := range allNoises {
			for _, m := range allMethods {
				plan := core.Plan{Problem: problem, Noise: n, Lanes: []core.Lane{lane(m, 1e-3, 0.1), lane(m, 1e-3, 1)}, Iterations: 1e6, Trials: 5}
				run := must(core.NewRun(plan, core.Options{Pool: core.NewPool(1)}))
				allocations := func(updates int) float64 {
					return testing.AllocsPerRun(3, func() { advance(t, run, run.K()+updates) })
				}
				if few, many := allocations(1), allocations(50); many > few {
					t.Errorf("%s under %T: %g allocations for 1 update, %g for 50", m.Name, n, few, many)
				}
			}
		}
	}
}

// The batch would take hours, so the test ends only if cancelling reaches into it.
func TestCancelInsideAHugeBatch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	huge := lane(method.SGD(), 0.1, 1)
	huge.Batch = core.MaxSummedBatch
	problem := &core.Problem{Start: make([]float64, 1e5), Objective: core.Func{Gradient: func(_, _ []float64) { go cancel() }}}
	run := must(core.NewRun(core.Plan{Problem: problem, Noise: noise.Rough{Sigma: 1}, Lanes: []core.Lane{huge}, Iterations: 1}, core.Options{}))
	if err := run.Advance(ctx, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if err := run.Advance(t.Context(), 1); err == nil {
		t.Error("a torn run went on")
	}
}

func TestRunsShareAPool(t *testing.T) {
	var active, peak atomic.Int32
	plan := bowl(noise.Gaussian{Sigma: 1}, 5000, lane(method.SGD(), 0.1, 1))
	plan.Trials = 20
	plan.Problem.Objective = core.Func{
		Value: func([]float64) float64 { return 0 },
		Gradient: func(dst, x []float64) {
			if now := active.Add(1); now > peak.Load() {
				peak.Store(now)
			}
			dst[0] = x[0]
			active.Add(-1)
		},
	}
	for _, size := range []int{1, 2} {
		pool := core.NewPool(size)
		var runs sync.WaitGroup
		for range 6 {
			runs.Go(func() { simulate(plan, core.Options{Pool: pool}) })
		}
		if runs.Wait(); int(peak.Load()) > size {
			t.Errorf("%d goroutines computed at once in a pool of %d", peak.Load(), size)
		}
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	plan := bowl(noise.None{}, 5, lane(method.SGD(), 0.1, 1))
	plan.Trials = 64
	plan.Problem.Objective = core.Func{Value: func([]float64) float64 { return 0 }, Gradient: func(_, _ []float64) { panic("broken objective") }}
	defer func() {
		if cause, _ := recover().(string); !strings.Contains(cause, "broken objective") {
			t.Errorf("recovered %q", cause)
		}
	}()
	simulate(plan, core.Options{Pool: core.NewPool(4)})
}
