package rates

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/noise"
	"driftscope/core/schedule"
	"driftscope/problems"
)

var stormLane = core.Lane{Method: method.STORM(), Schedule: schedule.FixedBeta{Beta: 0.5}}

func testPlan(t *testing.T, lanes ...core.Lane) core.Plan {
	t.Helper()
	problem, err := problems.Nonconvex(problems.Options{Dim: 4, Start: []float64{2}})
	if err != nil {
		t.Fatal(err)
	}
	return core.Plan{Problem: problem, Noise: noise.Gaussian{Sigma: 1}, Lanes: lanes, Iterations: 1024, Trials: 16, Seed: 1}
}

func swept(t *testing.T, plan core.Plan, horizons []int, o Options, metrics ...core.Metric) *Result {
	t.Helper()
	sweep, err := New(plan, []string{"one", "two"}[:len(plan.Lanes)], horizons, metrics)
	if err != nil {
		t.Fatal(err)
	}
	result, err := sweep.Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestEachHorizonIsAFreshRun(t *testing.T) {
	plan := testPlan(t, stormLane)
	s := swept(t, plan, []int{400, 100, 400, 1600}, Options{}).Series[0]
	if s.Metric != core.MeanGradNormSq || s.TheorySlope != -0.5 || len(s.Points) != 3 {
		t.Fatalf("got %v with theory slope %v at %d horizons", s.Metric, s.TheorySlope, len(s.Points))
	}
	for _, p := range s.Points {
		plan.Iterations = p.N
		run, err := core.Simulate(t.Context(), plan, core.Options{})
		if err != nil {
			t.Fatal(err)
		}
		want := run.Report(0).Now.Stat(s.Metric)
		if p.Mean != want.Mean || p.Stderr != want.Std/4 || !(p.Mean < p.Bound) {
			t.Errorf("N = %d: got %v ± %v under %v, want %v ± %v", p.N, p.Mean, p.Stderr, p.Bound, want.Mean, want.Std/4)
		}
	}
	// With evenly spaced logarithms, three points have the slope of the outer two.
	if want := math.Log(s.Points[2].Mean/s.Points[0].Mean) / math.Log(16); math.Abs(s.Slope-want) > 1e-12 {
		t.Errorf("slope = %v, want %v", s.Slope, want)
	}
}

func TestPartialResultsAndCancelling(t *testing.T) {
	sweep, err := New(testPlan(t, stormLane), []string{"one"}, []int{10, 20, core.MaxIterations}, nil)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen []*Result
	_, err = sweep.Run(ctx, Options{
		Partial: func(r *Result) { seen = append(seen, r) },
		Progress: func(done, _ int) {
			if done > 30 {
				cancel()
			}
		},
	})
	if !errors.Is(err, context.Canceled) || len(seen) != 3 {
		t.Fatalf("got %v after %d results", err, len(seen))
	}
	for i, r := range seen {
		if s := r.Series[0]; r.Done != i || len(s.Points) != i || math.IsNaN(s.Slope) != (i < 2) {
			t.Errorf("result %d has %d points and slope %v", i, len(s.Points), s.Slope)
		}
		if lines := r.Chart(core.MeanGradNormSq, func(int) Look { return Look{} }).Render(60, 12).Lines; len(lines) != 12 {
			t.Errorf("result %d draws %d lines", i, len(lines))
		}
	}
}

func TestNoSlopeAcrossLostTrials(t *testing.T) {
	wild := core.Lane{Method: method.SGD(), Schedule: schedule.Constant{Step: 50}}
	r := swept(t, testPlan(t, stormLane, wild), []int{10, 20, 400}, Options{}, core.GradNorm)
	if s := r.Series[1]; !math.IsNaN(s.Slope) || s.NoSlope != "16 of 16 diverged at N = 400" || !math.IsNaN(s.Points[2].Mean) {
		t.Errorf("slope %v (%q), last mean %v", s.Slope, s.NoSlope, s.Points[2].Mean)
	}
	if s := r.Series[0]; math.IsNaN(s.Slope) || !math.IsNaN(s.TheorySlope) {
		t.Errorf("the sound lane has slope %v and, for a metric no theorem bounds, theory slope %v", s.Slope, s.TheorySlope)
	}
}

func TestOneTrialHasAnIntervalOnlyWithoutNoise(t *testing.T) {
	plan := testPlan(t, stormLane)
	plan.Trials = 1
	if s := swept(t, plan, nil, Options{}).Series[0]; !math.IsNaN(s.Low) || math.IsNaN(s.Slope) {
		t.Errorf("with noise: %+v", s.Fit)
	}
	plan.Noise = noise.None{}
	if s := swept(t, plan, nil, Options{}).Series[0]; s.Low != s.Slope || s.High != s.Slope {
		t.Errorf("without noise: %+v", s.Fit)
	}
}

func TestIntervalCoversTheTrueSlope(t *testing.T) {
	const repeats = 400
	random := rand.New(rand.NewPCG(7, 7))
	for _, trials := range []int{3, 32} {
		covered := 0
		for range repeats {
			var s Series
			for _, n := range []int{100, 400, 1600} {
				s.Points = append(s.Points, Point{N: n, Stderr: 1})
			}
			for range trials {
				luck := math.Exp(0.3 * random.NormFloat64()) // shared by a trial's horizons
				for i := range s.Points {
					p := &s.Points[i]
					p.Values = append(p.Values, luck*math.Exp(0.2*random.NormFloat64())/math.Sqrt(float64(p.N)))
					p.Mean = stat.Mean(p.Values, nil)
				}
			}
			if fit := s.FitFrom(0); fit.Low <= -0.5 && -0.5 <= fit.High {
				covered++
			}
		}
		if share := float64(covered) / repeats; math.Abs(share-0.95) > 0.035 { // three standard errors
			t.Errorf("with %d trials, %.1f%% of the intervals cover the slope", trials, 100*share)
		}
	}
}

func TestDefaultHorizons(t *testing.T) {
	for n, want := range map[int][]int{1: {64, 32, 16}, 200: {200, 100, 50, 25}, 10000: {10000, 5000, 2500, 1250, 625, 312, 156}} {
		if got := defaultHorizons(n); !slices.Equal(got, want) {
			t.Errorf("N = %d: got %v, want %v", n, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, spoil := range map[string]func(*core.Plan) []int{
		"events set nothing": func(p *core.Plan) []int { p.Changes = []core.Change{{At: 3, Noise: noise.None{}}}; return nil },
		"without a budget":   func(p *core.Plan) []int { p.Budget = 100; return nil },
		"needs the minimum":  func(p *core.Plan) []int { p.Problem.Constants.FStar.Known = false; return nil },
		"two different":      func(*core.Plan) []int { return []int{5, 5} },
		"from 1 to":          func(*core.Plan) []int { return []int{0, 5} },
	} {
		plan := testPlan(t, core.Lane{Method: method.NSGD(), Schedule: schedule.Deterministic{}})
		horizons := spoil(&plan)
		if _, err := New(plan, []string{"one"}, horizons, []core.Metric{core.Gap}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
