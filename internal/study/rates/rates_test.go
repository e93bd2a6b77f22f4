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
	"driftscope/internal/study/grid"
	"driftscope/presets"
)

const (
	storm = `
format = 1
iterations = 1024
trials = 16
problem = { name = "nonconvex", dim = 4 }
noise = { name = "gaussian" }
[[lane]]
method = "storm"
schedule = "fixed-beta"
`
	wildLane = `
[[lane]]
label = "=wild"
method = "sgd"
schedule = "constant"
step = 50
`
)

func scenario(t *testing.T, source string, set ...string) *presets.Scenario {
	t.Helper()
	s, err := presets.Parse("test.toml", strings.NewReader(source))
	for _, typed := range set {
		var a presets.Assignment
		if err == nil {
			a, err = presets.ParseAssignment(typed)
		}
		if err == nil {
			s, err = s.With(a)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func prepared(t *testing.T, source string, set ...string) *Sweep {
	t.Helper()
	sweep, err := New(t.Context(), runner(), scenario(t, source, set...), grid.Axis{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return sweep
}

func swept(t *testing.T, source string, set ...string) *Result {
	t.Helper()
	result, err := prepared(t, source, set...).Run(t.Context(), runner(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestEachHorizonIsAFreshRun(t *testing.T) {
	sweep := prepared(t, storm)
	shortest, err := runner().Build(t.Context(), sweep.scenario, sweep.setAt(0, sweep.start.Horizons[0]), nil)
	if err != nil {
		t.Fatal(err)
	}
	plan := shortest.Plan
	s := swept(t, storm, "rates.horizons=400,100,400,1600").Series[0]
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
	sweep := prepared(t, storm, "rates.horizons=10,20,1e9")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen []*Result
	cancelling := runner()
	cancelling.Progress = func(float64) {
		if len(seen) == 3 {
			cancel()
		}
	}
	_, err := sweep.Run(ctx, cancelling, func(r *Result) { seen = append(seen, r) })
	if !errors.Is(err, context.Canceled) || len(seen) != 3 {
		t.Fatalf("got %v after %d results", err, len(seen))
	}
	for i, r := range seen {
		if s := r.Series[0]; r.Done != i || len(s.Points) != i || math.IsNaN(s.Slope) != (i < 2) {
			t.Errorf("result %d has %d points and slope %v", i, len(s.Points), s.Slope)
		}
		if lines := r.Chart(core.MeanGradNormSq, nil).Render(60, 12).Lines; len(lines) != 12 {
			t.Errorf("result %d draws %d lines", i, len(lines))
		}
	}
}

func TestNoSlopeAcrossLostTrials(t *testing.T) {
	r := swept(t, storm+wildLane, "rates.horizons=10,20,400", "rates.metrics=grad_norm", "diverge_at=1e100")
	if s := r.Series[1]; !math.IsNaN(s.Slope) || s.NoSlope != "diverged at N = 400" || !math.IsNaN(s.Points[2].Mean) {
		t.Errorf("slope %v (%q), last mean %v", s.Slope, s.NoSlope, s.Points[2].Mean)
	}
	if s := r.Series[0]; math.IsNaN(s.Slope) || !math.IsNaN(s.TheorySlope) {
		t.Errorf("the sound lane has slope %v and, for a metric no theorem bounds, theory slope %v", s.Slope, s.TheorySlope)
	}
}

func TestOneTrialHasAnIntervalOnlyWithoutNoise(t *testing.T) {
	if s := swept(t, storm, "trials=1").Series[0]; !math.IsNaN(s.Low) || math.IsNaN(s.Slope) {
		t.Errorf("with noise: %+v", s.Fit)
	}
	if s := swept(t, storm, "trials=1", "noise.name=none").Series[0]; s.Low != s.Slope || s.High != s.Slope {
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
	for want, s := range map[string]*presets.Scenario{
		"events set nothing": scenario(t, storm+"[[event]]\nat = 5000\nset = { noise.sigma = 2 }"),
		"without a budget":   scenario(t, storm, "budget=100", "rates.horizons=10,20"),
		"two different":      scenario(t, storm, "rates.horizons=5,5"),
	} {
		_, err := New(t.Context(), runner(), s, grid.Axis{}, nil)
		if fault, ok := errors.AsType[*presets.Error](err); !ok || !strings.Contains(fault.Cause, want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	prepared(t, storm+"[[event]]\nat = 5\nsay = 'A caption changes nothing.'")
}

func TestRegimesFallNoSlowerThanTheirWorstCase(t *testing.T) {
	for preset, want := range map[string][2]float64{
		"regime-bg0": {-1. / 6, -1. / 4}, "regime-bounded": {-1. / 4, -1. / 3}, "regime-deterministic": {-0.5, -0.5},
	} {
		source, err := presets.PresetSource(preset)
		if err != nil {
			t.Fatal(err)
		}
		for lane, s := range swept(t, source, "rates.horizons=512,2048,8192").Series {
			if s.TheorySlope != want[lane] || !(s.Slope < want[lane]+0.02) {
				t.Errorf("%s, %s: slope %v, worst case %v, want %v", preset, s.Label, s.Slope, s.TheorySlope, want[lane])
			}
		}
	}
}

func runner() grid.Runner { return grid.Runner{Builder: new(presets.Builder), Pool: core.NewPool(0)} }
