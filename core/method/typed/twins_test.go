package typed_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"
	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/method/typed"
	"driftscope/core/noise"
	"driftscope/core/schedule"
	"driftscope/problems"
)

type values map[string]float64

func bind(t testing.TB, rule typed.Rule, v values) core.Method {
	t.Helper()
	rule.Parameters = slices.Sorted(maps.Keys(v))
	compiled, err := rule.Compile()
	if err != nil {
		t.Fatal(err)
	}
	return compiled.Method("typed", func(name string) float64 { return v[name] })
}

// twinRule gives a twin and the defaults of its parameters.
func twinRule(t testing.TB, name string) (typed.Rule, values) {
	t.Helper()
	var file struct {
		Method map[string]struct {
			Parameters     values
			State          map[string]any
			Move, Estimate string
			FirstBatch     string `toml:"first_batch"`
		}
	}
	if err := toml.Unmarshal([]byte(typed.Twins), &file); err != nil {
		t.Fatal(err)
	}
	table, ok := file.Method[name]
	if !ok {
		t.Fatalf("%s has no twin", name)
	}
	rule := typed.Rule{State: map[string]string{}, Move: table.Move, Estimate: table.Estimate, FirstBatch: table.FirstBatch}
	for key, first := range table.State {
		rule.State[key] = fmt.Sprint(first)
	}
	defaults := values{}
	maps.Copy(defaults, table.Parameters)
	return rule, defaults
}

func twin(t testing.TB, name string, v values) core.Method {
	t.Helper()
	rule, all := twinRule(t, name)
	maps.Copy(all, v)
	return bind(t, rule, all)
}

// bowl is smooth, but no quadratic, so that a gradient taken at the wrong point shows.
func bowl(t testing.TB, dim int) *core.Problem {
	t.Helper()
	start := make([]float64, dim)
	for i := range start {
		start[i] = 1 + float64(i%7)/4
	}
	p, _, err := problems.Formula(problems.Options{Start: start, Dim: dim}, "sum(x^2/2 + sin(x + i))")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func laneOf(m core.Method) core.Lane {
	return core.Lane{Method: m, Schedule: schedule.Constant{Step: 0.03, Mix: 0.2}, Batch: 3}
}

func simulate(t testing.TB, plan core.Plan) *core.Run {
	t.Helper()
	run, err := core.Simulate(t.Context(), plan, core.Options{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// checkSame compares the two lanes of a plan, trial by trial.
func checkSame(t *testing.T, plan core.Plan) {
	t.Helper()
	run := simulate(t, plan)
	for trial := range plan.Trials {
		x, v := run.Iterate(0, trial)
		y, w := run.Iterate(1, trial)
		if x == nil || !floats.EqualApprox(x, y, 1e-10) || !floats.EqualApprox(v, w, 1e-10) {
			t.Fatalf("trial %d: x = %.12g and %.12g, v = %.12g and %.12g", trial, x[:min(3, len(x))], y[:min(3, len(y))], v[:min(3, len(v))], w[:min(3, len(w))])
		}
	}
	if a, b := run.Final(0, core.Calls), run.Final(1, core.Calls); !slices.Equal(a, b) {
		t.Errorf("the bills are %v and %v", a, b)
	}
}

func TestTwinsEqualTheirOriginals(t *testing.T) {
	anchored, _ := twinRule(t, "pasta")
	page, _ := twinRule(t, "page")
	anchored.Estimate, anchored.FirstBatch = page.Estimate, page.FirstBatch
	refresh := values{"period": 7, "refresh_batch": 20}
	for name, pair := range map[string][2]core.Method{
		"sgd":            {method.SGD(), twin(t, "sgd", nil)},
		"sgdm":           {method.SGDM(), twin(t, "sgdm", nil)},
		"storm":          {method.STORM(), twin(t, "storm", nil)},
		"nsgd":           {method.NSGD(), twin(t, "nsgd", nil)},
		"nsgdm":          {method.NSGDM(), twin(t, "nsgdm", nil)},
		"nstorm":         {method.NSTORM(), twin(t, "nstorm", nil)},
		"clipped-sgd":    {method.ClippedSGD(2), twin(t, "clipped-sgd", values{"clip": 2})},
		"beta-ngd":       {method.BetaNGD(0.3), twin(t, "beta-ngd", values{"power": 0.3})},
		"spider":         {method.SPIDER(7, 20), twin(t, "spider", refresh)},
		"clipped-spider": {method.ClippedSPIDER(7, 20, 1, 0), twin(t, "clipped-spider", refresh)},
		"with clip2":     {method.ClippedSPIDER(50, 100, 1, 2), twin(t, "clipped-spider", values{"clip2": 2})},
		"page":           {method.PAGE(0.2, 20), twin(t, "page", values{"refresh_probability": 0.2, "refresh_batch": 20})},
		"pasta":          {method.PASTA(method.Plain{}, 0.1, 7), twin(t, "pasta", values{"period": 7})},
		"pasta and page": {
			method.PASTA(method.PAGE(0.2, 20).Estimator, 0.1, 7),
			bind(t, anchored, values{"pull": 0.1, "period": 7, "refresh_probability": 0.2, "refresh_batch": 20}),
		},
		"storm-adaptive": {method.AdaptiveSTORM(0.1, 0.1, 10), twin(t, "storm-adaptive", nil)},
		"storm-plus":     {method.STORMPlus(), twin(t, "storm-plus", nil)},
		"adam":           {method.Adam(0.9, 0.999, 1e-8), twin(t, "adam", nil)},
	} {
		lanes := func(change func(*core.Lane)) []core.Lane {
			lanes := []core.Lane{laneOf(pair[0]), laneOf(pair[1])}
			if name == "storm-plus" {
				lanes[0].StepScale = 0.03
			}
			change(&lanes[0])
			change(&lanes[1])
			return lanes
		}
		usual := lanes(func(*core.Lane) {})
		for setting, plan := range map[string]core.Plan{
			"short":   {Problem: bowl(t, 5), Lanes: usual},
			"tiled":   {Problem: bowl(t, 300), Lanes: usual},
			"dynamic": {Problem: bowl(t, 5), Lanes: lanes(func(l *core.Lane) { l.TargetVariance = 0.1 })},
			"budget":  {Problem: bowl(t, 5), Lanes: usual, Budget: 170},
			"taken up": {
				Problem: bowl(t, 5), Lanes: []core.Lane{laneOf(method.BetaNGD(0)), laneOf(method.BetaNGD(0))},
				Changes: []core.Change{{At: 10, Lanes: map[int]core.Lane{0: usual[0], 1: usual[1]}}},
			},
		} {
			t.Run(name+"/"+setting, func(t *testing.T) {
				plan.Noise, plan.Iterations, plan.Trials = noise.BG0{B: 0.5, G: 1}, 60, 11
				checkSame(t, plan)
			})
		}
	}
}

// BenchmarkTwins gives the time of a typed rule over that of its twin in Go, on a problem that
// costs next to nothing. The two take turns, and each counts at its fastest, so that load on the
// machine cancels.
func BenchmarkTwins(b *testing.B) {
	for _, original := range []core.Method{method.NSTORM(), method.Adam(0.9, 0.999, 1e-8)} {
		for _, shape := range [][2]int{{2, 1}, {10, 3}, {10, 8}, {100, 8}, {10_000, 8}} {
			dim, trials := shape[0], shape[1]
			b.Run(fmt.Sprintf("%s/dim=%d/trials=%d", original.Name, dim, trials), func(b *testing.B) {
				problem, _, err := problems.Formula(problems.Options{Dim: dim, Start: []float64{1}}, "sum(x^2)")
				if err != nil {
					b.Fatal(err)
				}
				var runs [2]*core.Run
				for i, m := range []core.Method{original, twin(b, original.Name, nil)} {
					plan := core.Plan{Problem: problem, Noise: noise.Gaussian{Sigma: 1}, Lanes: []core.Lane{laneOf(m)}, Trials: trials, Iterations: core.MaxIterations}
					if runs[i], err = core.NewRun(plan, core.Options{Workers: 1}); err != nil {
						b.Fatal(err)
					}
				}
				fastest := [2]time.Duration{time.Hour, time.Hour}
				for b.Loop() {
					for i, run := range runs {
						began := time.Now()
						if err := run.Advance(b.Context(), run.K()+1+20_000/(dim+20)); err != nil {
							b.Fatal(err)
						}
						fastest[i] = min(fastest[i], time.Since(began))
					}
				}
				b.ReportMetric(float64(fastest[1])/float64(fastest[0]), "typed/Go")
			})
		}
	}
}
