package tune

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/internal/study/grid"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// A pair is a method, and a problem for it.
type pair struct {
	method, problem, noise string
	dim, budget            int
}

func (p pair) scenario(tb testing.TB) *presets.Scenario {
	const toml = `format = 1
seed = 2
trials = 16
lane = [{ method = %q }]
problem = { name = %q, dim = %d }
noise.name = %q
budget = %d`
	s, err := presets.Parse(p.method, strings.NewReader(fmt.Sprintf(toml, p.method, p.problem, p.dim, p.noise, p.budget)))
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

// randomPairs gives every method so many problems. They are to judge the search, so choose its constants on others.
func randomPairs(each int) (pairs []pair) {
	random := rand.New(rand.NewPCG(6, 6))
	for range each {
		for _, method := range catalogue.Methods().Entries() {
			pairs = append(pairs, pair{
				method:  method.Name,
				problem: oneOf(random, "nonconvex", "pl", "convex", "strongly-convex", "power", "cosh"),
				noise:   oneOf(random, "bg0", "gaussian", "student"),
				dim:     oneOf(random, 2, 4, 10),
				budget:  oneOf(random, 400, 800, 1600),
			})
		}
	}
	return pairs
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// dense is the holdout of the best of 2,000 random cells over the same keys: 1,000 from wide spans,
// and four rounds of 250 ever nearer to the ten best.
func dense(tb testing.TB, runner grid.Runner, p pair) float64 {
	const wide, near, parents, stepDecades = 1000, 250, 10, 7
	ctx, random := tb.Context(), rand.New(rand.NewPCG(2, 2))
	s, err := New(ctx, runner, p.scenario(tb), Options{Effort: UsualEffort}, nil)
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
			next := make(point, len(all.scales))
			for key, c := range all.scales {
				next[key] = place(key, c, r.Cells[i%min(parents, len(r.Cells))].point)
			}
			all.try(next)
		}
		possible := slices.DeleteFunc(all.round, func(c Cell) bool {
			_, err := runner.Build(ctx, s.choosing, c.Set, nil)
			return err != nil
		})
		if err = s.add(ctx, r, possible); err == nil {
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

func tuned(tb testing.TB, runner grid.Runner, p pair, effort int) float64 {
	s, err := New(tb.Context(), runner, p.scenario(tb), Options{Effort: effort}, nil)
	if err == nil {
		err = s.Run(tb.Context())
	}
	if err != nil {
		tb.Fatal(err)
	}
	return s.Rankings[0].Winner.Centre
}

// BenchmarkAgainstADenseSearch reports the holdout at three efforts, over that of a dense search.
func BenchmarkAgainstADenseSearch(b *testing.B) {
	const dozen = 12
	runner := grid.Runner{Builder: new(presets.Builder), Pool: core.NewPool(0)}
	for i, p := range randomPairs(3) {
		b.Run(fmt.Sprint(i/dozen+1, "/", p), func(b *testing.B) {
			for b.Loop() {
				best := dense(b, runner, p)
				for _, effort := range []int{UsualEffort / 4, UsualEffort / 2, UsualEffort} {
					b.ReportMetric(tuned(b, runner, p, effort)/best, fmt.Sprintf("tuned%d/dense", effort))
				}
			}
		})
	}
}
