package tune

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/internal/study/grid"
	"driftscope/presets"
)

// The search's constants were chosen on the first dozen pairs, and its usual effort on the first two.
// The third decided nothing: it gives twelve methods a problem and a noise at random.
var pairs = [][]string{{
	"nonconvex bg0 sgd", "nonconvex bg0 adam", "nonconvex bg0 nstorm", "pl bg0 nsgdm",
	"strongly-convex student adam", "strongly-convex gaussian storm", "convex gaussian nesterov", "pl gaussian rmsprop",
	"power gaussian adamw", "power bg0 clipped-sgd", "cosh gaussian lion", "convex student storm-adaptive",
}, {
	"pl student sgd", "convex bg0 adam", "power gaussian nstorm", "nonconvex student nsgdm",
	"cosh bg0 amsgrad", "nonconvex bg0 storm", "strongly-convex bg0 nesterov", "nonconvex student rmsprop",
	"pl bg0 adamw", "strongly-convex student clipped-sgd", "convex gaussian signum", "cosh gaussian sgdm",
}, randomPairs("sgdm", "nsgdm", "nstorm", "storm", "adam", "nesterov", "rmsprop", "amsgrad", "signum", "clipped-sgd", "lion", "adagrad")}

func randomPairs(methods ...string) (pairs []string) {
	problems, noises := []string{"nonconvex", "pl", "convex", "strongly-convex", "power", "cosh"}, []string{"bg0", "gaussian", "student"}
	random := rand.New(rand.NewPCG(5, 5))
	for _, method := range methods {
		pairs = append(pairs, problems[random.IntN(len(problems))]+" "+noises[random.IntN(len(noises))]+" "+method)
	}
	return pairs
}

func scenarioOf(tb testing.TB, pair string) *presets.Scenario {
	names := strings.Fields(pair)
	s, err := presets.Parse(pair, strings.NewReader(fmt.Sprintf(
		"format = 1\nbudget = 600\ntrials = 16\nproblem = { name = %q, dim = 4 }\nnoise.name = %q\nlane = [{ method = %q }]", names[0], names[1], names[2])))
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

// dense is the holdout of the best of 2,000 random cells over the same keys: 1,000 from wide spans,
// and four rounds of 250 ever nearer to the ten best.
func dense(tb testing.TB, runner grid.Runner, pair string) float64 {
	const wide, near, parents, stepDecades = 1000, 250, 10, 7
	ctx, random := tb.Context(), rand.New(rand.NewPCG(2, 2))
	s, err := New(ctx, runner, scenarioOf(tb, pair), Options{Effort: UsualEffort}, nil)
	if err != nil {
		tb.Fatal(err)
	}
	r := s.Rankings[0]
	all := newSeeker(r.seeker.scales, math.MaxInt)
	all.scales[0].usual = all.scales[0].allowed.around(all.scales[0].spread(0.5), stepDecades)
	s.Effort, r.seeker = 0, nil // it now runs the cells that it is given, as a grid does
	draw := func(count int, place func(key int, c scale, parent point) float64) {
		all.round = nil
		for i := range count {
			p := make(point, len(all.scales))
			for key, c := range all.scales {
				p[key] = place(key, c, r.Cells[i%min(parents, len(r.Cells))].point)
			}
			all.try(p)
		}
		if err = s.add(ctx, r, all.round); err == nil {
			err = s.Run(ctx)
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
	draw(wide, func(_ int, c scale, _ point) float64 { return c.spread(random.Float64()) })
	for _, radius := range []float64{0.5, 0.25, 0.12, 0.06} {
		draw(near, func(key int, _ scale, parent point) float64 { return parent[key] + radius*random.NormFloat64() })
	}
	return r.Winner.Centre
}

func tuned(tb testing.TB, runner grid.Runner, pair string, effort int) float64 {
	s, err := New(tb.Context(), runner, scenarioOf(tb, pair), Options{Effort: effort}, nil)
	if err == nil {
		err = s.Run(tb.Context())
	}
	if err != nil {
		tb.Fatal(err)
	}
	return s.Rankings[0].Winner.Centre
}

// BenchmarkAgainstADenseSearch reports the holdout at the usual effort over that of a dense search.
func BenchmarkAgainstADenseSearch(b *testing.B) {
	runner := grid.Runner{Builder: new(presets.Builder), Pool: core.NewPool(0)}
	for i, dozen := range pairs {
		for _, pair := range dozen {
			b.Run(fmt.Sprintf("%d/%s", i+1, pair), func(b *testing.B) {
				for b.Loop() {
					b.ReportMetric(tuned(b, runner, pair, UsualEffort)/dense(b, runner, pair), "tuned/dense")
				}
			})
		}
	}
}
