package core_test

import (
	"context"
	"errors"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/noise"
	"driftscope/core/schedule"
	"driftscope/core/theory"
)

var errBroken = errors.New("broken")

// mockSum is the mean of ½(x − row)² over the rows 0, 1 and 2. Its hook runs before every
// evaluation, and may fail it.
type mockSum struct {
	hook   func(e *mockEvaluator, x *core.Block) error
	closed bool
}

type mockEvaluator struct {
	*mockSum
	err         error
	interrupted func() bool
}

func (s *mockSum) Close() error                            { s.closed = true; return nil }
func (s *mockSum) Rows() int                               { return 3 }
func (s *mockSum) Evaluator(_, _ int) core.Evaluator       { return &mockEvaluator{mockSum: s} }
func (s *mockSum) RowEvaluator(_, _ int) core.RowEvaluator { return &mockEvaluator{mockSum: s} }

func (s *mockSum) RowNoise([]float64) core.NoiseModel {
	return core.NoiseModel{B: math.NaN(), G: math.NaN()}
}

func (e *mockEvaluator) Err() error                           { return e.err }
func (e *mockEvaluator) SetInterrupt(interrupted func() bool) { e.interrupted = interrupted }

func (e *mockEvaluator) Values(dst *core.Scalars, x *core.Block) {
	e.err = e.hook(e, x)
	for r, v := range x.Data {
		dst[r] = (v-1)*(v-1)/2 + 1./3
	}
}

func (e *mockEvaluator) Gradients(dst, x *core.Block) {
	e.err = e.hook(e, x)
	for r, v := range x.Data {
		dst.Data[r] = v - 1
	}
}

func (e *mockEvaluator) RowGradients(b *core.RowBatch, queries []core.Query) {
	for _, q := range queries {
		e.err = e.hook(e, q.X)
		for r, v := range q.X.Data {
			q.Mean.Data[r] = v
			for _, row := range b.Rows[r] {
				q.Mean.Data[r] -= float64(row) / float64(len(b.Rows[r]))
			}
		}
	}
}

func mockPlan(n core.Noise, hook func(*mockEvaluator, *core.Block) error) core.Plan {
	return core.Plan{
		Problem: &core.Problem{Objective: &mockSum{hook: hook}, Start: []float64{9}},
		Noise:   n, Lanes: []core.Lane{lane(method.STORM(), 0.1, 0.5)}, Iterations: 200, Trials: 20,
	}
}

func sound(*mockEvaluator, *core.Block) error { return nil }

func TestAFailureEndsTheRunAndARestoreResumesIt(t *testing.T) {
	for _, n := range []core.Noise{noise.Gaussian{Sigma: 1}, noise.Sampling{}} {
		broken := true
		plan := mockPlan(n, func(_ *mockEvaluator, x *core.Block) error {
			if broken && x.Data[0] < 5 {
				return errBroken
			}
			return nil
		})
		plan.Stride = 1000 // under sampling, only the rows can fail
		run, start := must(core.NewRun(plan, core.Options{})), new(core.Snapshot)
		run.Save(start)
		if err := run.Advance(t.Context(), 100); !errors.Is(err, errBroken) {
			t.Fatalf("%T: %v", n, err)
		}
		if _, _, err := plan.Problem.Evaluate(t.Context(), []float64{0}); !errors.Is(err, errBroken) {
			t.Errorf("Evaluate: %v", err)
		}
		broken = false
		run.Restore(start)
		advance(t, run, 200)
		if got, want := outcome(run, 0, 20), outcome(simulate(plan, core.Options{}), 0, 20); got != want {
			t.Errorf("%T: resumed\n%s\nunbroken\n%s", n, got, want)
		}
	}
}

func TestASlowEvaluationGivesWayAndAnswersACancel(t *testing.T) {
	began, pool := make(chan struct{}, 100), core.NewPool(1)
	slow := mockPlan(noise.None{}, func(e *mockEvaluator, _ *core.Block) error {
		for began <- struct{}{}; !e.interrupted(); {
			time.Sleep(time.Millisecond)
		}
		return errBroken
	})
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := core.Simulate(ctx, slow, core.Options{Pool: pool})
		ended <- err
	}()
	<-began
	simulate(mockPlan(noise.None{}, sound), core.Options{Pool: pool})
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the run ended with %v", err)
	}
	if _, _, err := slow.Problem.Evaluate(ctx, []float64{0}); !errors.Is(err, context.Canceled) {
		t.Errorf("Evaluate ended with %v", err)
	}
	if slow.Problem.Close() != nil || !slow.Problem.Objective.(*mockSum).closed {
		t.Error("the objective was not closed")
	}
}

func TestAnIncompleteFuncIsRefused(t *testing.T) {
	value, gradient := func([]float64) float64 { return 0 }, func(_, _ []float64) {}
	for want, f := range map[string]core.Objective{"no Gradient": core.Func{Value: value}, "no Value": &core.Func{Gradient: gradient}} {
		plan := mockPlan(noise.None{}, sound)
		plan.Problem.Objective = f
		_, refusal := core.Simulate(t.Context(), plan, core.Options{})
		_, _, failure := plan.Problem.Evaluate(t.Context(), []float64{0})
		for _, err := range []error{refusal, failure} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%v, want %q", err, want)
			}
		}
	}
}

func TestSamplingAnyFiniteSum(t *testing.T) {
	for _, batch := range []float64{1, 600} { // the larger borrows its memory
		plan := mockPlan(noise.Sampling{}, sound)
		plan.Lanes[0].Method, plan.Lanes[0].Batch, plan.Iterations, plan.Trials = method.SGD(), batch, 1, 2000
		meanSquare := 0.0
		for _, e := range simulate(plan, core.Options{}).Final(0, core.EstimatorError) {
			meanSquare += e * e / 2000
		}
		if want := 2. / 3 / batch; math.Abs(meanSquare/want-1) > 0.13 { // four standard errors
			t.Errorf("a batch of %v has variance %v, want %v", batch, meanSquare, want)
		}
	}
}

// described is Gaussian noise with another model.
type described struct {
	noise.Gaussian
	model core.NoiseModel
}

func (n described) Model(*core.Problem) (core.NoiseModel, error) { return n.model, nil }

func TestANoiseWithoutABound(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, c := range []struct {
		b, g             float64
		refusal, verdict string
	}{
		{nan, nan, "unknown", "constants unknown"},
		{0, inf, "infinite", "needs a finite variance"},
		{inf, 1, "outgrows", "needs a finite B"},
	} {
		n := described{noise.Gaussian{Sigma: 1}, core.NoiseModel{B: c.b, G: c.g}}
		plan := bowl(n, 99,
			core.Lane{Method: method.NSTORM(), Schedule: schedule.BG0MSS{}},
			core.Lane{Method: method.STORM(), Schedule: schedule.AverageSmooth{}},
			core.Lane{Method: method.NSGDM(), Schedule: schedule.BG0Momentum{}})
		for i := range plan.Lanes {
			if a := must(theory.Assess(plan, i)); a.Rate != nil || a.Main.Applies || !strings.HasSuffix(a.Verdict, c.verdict) {
				t.Errorf("B = %v, G = %v, lane %d: rate %v, verdict %q", c.b, c.g, i, a.Rate, a.Verdict)
			}
		}
		plan.Changes = []core.Change{{At: 50, Lanes: map[int]core.Lane{2: plan.Lanes[0]}}}
		run := simulate(plan, core.Options{})
		if first, redrawn := run.Report(0).First.Batch, run.Final(2, core.PeakBatch)[0]; first != 10 || redrawn != 10 {
			t.Errorf("B = %v, G = %v: first batch %v, redrawn %v, want √T", c.b, c.g, first, redrawn)
		}
		plan.Lanes[0].TargetVariance = 1
		if _, err := plan.Stages(); err == nil || !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("B = %v, G = %v: a dynamic batch gave %v", c.b, c.g, err)
		}
		if _, err := (schedule.ConvexConstant{}).Rates(run.Stages()[0].Lanes[0].Conditions); c.g != 1 && (err == nil || !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("G = %v: a step that divides by G gave %v", c.g, err)
		}
	}
}

// The methods of these aliases are public, and their comments are all that go doc can show.
func TestAliasesDocumentTheirMethods(t *testing.T) {
	source := string(must(os.ReadFile("block.go")))
	for _, alias := range []reflect.Type{reflect.TypeFor[*core.Block](), reflect.TypeFor[*core.Matrix]()} {
		for m := range alias.Methods() {
			if name := alias.Elem().Name(); !strings.Contains(source, " *"+name+") "+m.Name+"(") {
				t.Errorf("the comment of core.%s lacks its method %s", name, m.Name)
			}
		}
	}
}
