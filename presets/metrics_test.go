package presets

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"driftscope/core"
	"driftscope/core/method/typed"
)

// Both lanes halve x, so that x_k = (8, 6)/2^k.
const halving = `iterations = 20
trials = 3
problem = { name = "formula", f = "1 + sum(x^2)/2", start = [8, 6], minimizer = 0, f_star = 1 }
lane = [{ method = "sgd", step = 0.5, batch = 2 }, { method = "mine", step = 0.25 }]
[method.mine]
parameters = { c = 2 }
state = { way = 0 }
move = "way += c*step*v; x -= c*step*v"
`

func finalNamed(t *testing.T, b *Built, lane int, name string) float64 {
	t.Helper()
	m, found := b.Plan.Metrics.Named(name)
	if !found {
		t.Fatalf("there is no metric %s", name)
	}
	return simulate(t, b).Final(lane, m)[2]
}

func TestTypedMetrics(t *testing.T) {
	const shrunk = 1.0 / (1 << 20)
	for value, want := range map[string][2]float64{
		"norm(x - x_star)":              {10 * shrunk, 10 * shrunk},
		"norm(x0) + norm(v - gradient)": {10, 10},
		"f - f_star":                    {50 * shrunk * shrunk, 50 * shrunk * shrunk},
		"k + N + T + d + step + Delta":  {113.5, 113.25},
		"sum(i == 2 ? x : 0)":           {6 * shrunk, 6 * shrunk},
		"c*norm(way)":                   {math.NaN(), 20 * (1 - shrunk)},
	} {
		b := build(t, with(t, must(parseText(halving))(t), "metric.mine.value="+value))
		for lane := range want {
			got := finalNamed(t, b, lane, "mine")
			if math.IsNaN(got) != math.IsNaN(want[lane]) || math.Abs(got-want[lane]) > 1e-15 {
				t.Errorf("%s is %v in lane %d, want %v", value, got, lane+1, want[lane])
			}
		}
	}
}

func TestCallsToTargetAreThoseOfTheFirstPointThere(t *testing.T) {
	s := with(t, must(parseText(halving))(t), "iterations=5000", "metric.near.value=-norm(x)", "metric.near.better=higher", "metric.time.value=abs(k - 1237)")
	for target, want := range map[string]float64{
		"grad_norm=1.25": 2 * 4, "gap=1": 2 * 4, "gap=100": 2, "near=-1": 2 * 5, "time=0": 2 * 1238, "near=1": math.NaN(),
	} {
		got := finalNamed(t, build(t, with(t, s, "target."+target)), 0, core.CallsToTarget)
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s takes %v calls, want %v", target, got, want)
		}
	}
}

func TestFaultsOfMetricsNameTheirPlace(t *testing.T) {
	for line, want := range map[string]string{
		`metric.a.value = "x"`:                              "1: metric.a.value: column 1 of the formula: a metric must be a scalar",
		`metric.a.value = "c*norm(wya)"`:                    `1: metric.a.value: column 8 of the formula: unknown name "wya"`,
		`metric.a.value = "L"`:                              "1: metric.a.value: L is unknown on this problem",
		`metric.a.better = "higher"`:                        "1: metric.a: has no value",
		`metric.gap.value = "f"`:                            "1: metric.gap.value: gap is the name of something built in",
		`metric.trial.value = "f"`:                          "1: metric.trial.value: trial is the name of something built in",
		`rank_by = "gapp"`:                                  `1: rank_by: unknown name "gapp"; did you mean "gap"?`,
		`rank_by = "calls_to_target"`:                       "1: rank_by: calls_to_target needs a target",
		`target = { tail_gap = 1 }`:                         "1: target.tail_gap: is no metric that a run can reach",
		`target = { drift = 1, gap = 1 }`:                   "1: target.gap: a run has one target",
		`view = { charts = ["grad_norm", "stationarity"] }`: `1: view.charts: unknown name "stationarity"`,
	} {
		s, err := parseText(line + "\n" + halving)
		if err == nil {
			_, err = sharedBuilder.Build(t.Context(), s, nil)
		}
		if !strings.Contains(fmt.Sprint(err), "test.toml:"+want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

// BenchmarkTypedMetric gives the time of a distance to the minimizer over that of a gradient, for eight trials.
func BenchmarkTypedMetric(b *testing.B) {
	const width, calls = 8, 100
	for _, dim := range []int{2, 10, 100} {
		s := must(parseText(fmt.Sprintf("problem = { name = 'strongly-convex', dim = %d }\nlane = [{ method = 'sgd' }]", dim)))(b)
		built := must(sharedBuilder.Build(b.Context(), s, nil))(b)
		problem, courses := built.Plan.Problem, built.Stages()[0].Lanes
		meter := must(typed.NewMetric("norm(x - x_star)^2", problem, courses))(b).Meter(dim, width)
		site := &core.Site{State: &core.State{X: core.NewBlock(dim, width)}, Gradient: core.NewBlock(dim, width), Course: courses[0]}
		evaluator, values := problem.Evaluator(width, nil), make([]core.Scalars, 1)
		timed := func(call func() error) float64 {
			start := time.Now()
			for range calls {
				if err := call(); err != nil {
					b.Fatal(err)
				}
			}
			return time.Since(start).Seconds()
		}
		b.Run(fmt.Sprint("dim=", dim), func(b *testing.B) {
			metric, gradient := math.Inf(1), math.Inf(1)
			for b.Loop() {
				metric = min(metric, timed(func() error { return meter.Measure(values, site) }))
				gradient = min(gradient, timed(func() error { return evaluator.Gradients(site.Gradient, site.X) }))
			}
			b.ReportMetric(metric/gradient, "gradients")
		})
	}
}
