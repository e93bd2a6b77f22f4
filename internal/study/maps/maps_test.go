package maps

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/report"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

func must[T any](v T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return v
	}
}

func newRunner() grid.Runner {
	return grid.Runner{Builder: new(presets.Builder), Pool: core.NewPool(1)}
}

func prepare(tb testing.TB, s *presets.Scenario, grids ...string) *Map {
	tb.Helper()
	var axes []grid.Axis
	for _, typed := range grids {
		axes = append(axes, must(grid.ParseAxis(typed))(tb))
	}
	runner := newRunner()
	start := must(runner.Start(tb.Context(), s, axes, nil))(tb)
	axes = must(Complete(tb.Context(), runner, start, axes, 9))(tb)
	return must(New(tb.Context(), runner, start, axes[0], axes[1], Quantity{Metric: core.GradNorm}))(tb)
}

func mapped(tb testing.TB, s *presets.Scenario, grids ...string) *Map {
	tb.Helper()
	m := prepare(tb, s, grids...)
	if err := m.Run(tb.Context(), newRunner(), m.Lanes()); err != nil {
		tb.Fatal(err)
	}
	return m
}

func parse(tb testing.TB, toml string) *presets.Scenario {
	return must(presets.Parse("t", strings.NewReader(toml)))(tb)
}

// On f = x²/2 from x₀, three steps of γ leave the gradient x₀|1 − γ|³.
const exact = `format = 1
iterations = 3
diverge_at = 1e30
[problem]
name = "strongly-convex"
dim = 1
[[lane]]
method = "sgd"
label = "=1+1"
`

func TestCellsAreInRowsOfY(t *testing.T) {
	for _, grids := range [][]string{{"problem.start=1,2", "lane.*.step=0.5,3,1e20"}, {"lane.*.step=0.5,3,1e20", "problem.start=1,2"}} {
		m := mapped(t, parse(t, exact), grids...)
		for y, up := range m.Y.Values {
			for x, across := range m.X.Values {
				start, _ := across.Number()
				step, _ := up.Number()
				if m.X.Key == grid.EveryStep {
					start, step = step, start
				}
				want, got := start*math.Pow(math.Abs(1-step), 3), m.At(0, x, y).Outcomes[0]
				if lost := want > 1e30; lost != (got.LostShare() == 1) || !lost && math.Abs(got.Mean-want) > 1e-12 {
					t.Errorf("from %g with %g: %+v", start, step, got)
				}
			}
		}
	}
}

func TestCSV(t *testing.T) {
	var written bytes.Buffer
	if err := mapped(t, parse(t, exact), "problem.start=2", "lane.*.step=0.5,1e20").WriteCSV(&written); err != nil {
		t.Fatal(err)
	}
	const want = "[[lane label problem.start lane.*.step metric mean stderr survivors diverged theorem uphill] " +
		"[1 '=1+1 2 0.5 grad_norm 0.25  1 0  0] [1 '=1+1 2 1e+20 grad_norm   0 1  0]]"
	if got := fmt.Sprint(must(csv.NewReader(&written).ReadAll())(t)); got != want {
		t.Error(got)
	}
}

func TestABlowUpIsLostOrKeptOffTheBar(t *testing.T) {
	m := mapped(t, parse(t, strings.Replace(exact, "diverge_at = 1e30", "", 1)), "problem.start=2", "lane.*.step=0.5,0.9,50,1e4")
	if bar := m.bar(m.Lanes(), 0); !bar.Open || bar.High > 200 || !m.At(0, 0, 2).Outcomes[0].Uphill || m.At(0, 0, 3).Outcomes[0].Diverged != 1 {
		t.Errorf("%+v", bar)
	}
}

func cliff(tb testing.TB, set ...presets.Assignment) *presets.Scenario {
	return must(must(presets.Preset("cliff"))(tb).With(set...))(tb)
}

func TestSGDHasACliffAndNormalizedMomentumHasNone(t *testing.T) {
	m := mapped(t, cliff(t))
	top, right := len(m.Y.Values)-1, len(m.X.Values)-1
	if m.X.Key != "noise.b" || m.At(0, 0, 0).Outcomes[0].LostShare() != 0 || m.At(0, right, top).Outcomes[0].LostShare() != 1 {
		t.Errorf("over %s, SGD goes from %+v to %+v", m.X.Key, m.At(0, 0, 0), m.At(0, right, top))
	}
	for y := range m.Y.Values {
		for x := range m.X.Values {
			if c := m.At(1, x, y); c.Outcomes[0].Diverged > 0 || m.At(0, x, y).Theorem != nil {
				t.Errorf("at %d, %d: %+v and %+v", x, y, m.At(0, x, y), c)
			}
		}
	}
}

func TestTheOutlineFollowsATheoremsConditions(t *testing.T) {
	// Paper A's Theorem 4 asks for γ ≤ a.
	const toml = "format = 1\niterations = 5\n[problem]\nname = \"power\"\n[noise]\nname = \"bg0\"\n[[lane]]\nmethod = \"nsgdm\"\nschedule = \"constant\"\n"
	m := mapped(t, parse(t, toml), "lane.*.mix=0.01,0.1", "lane.*.step=0.005,0.05,0.5")
	for y := range 3 {
		for x := range 2 {
			if c := m.At(0, x, y); (c.Theorem != nil) != (y <= x) {
				t.Errorf("at %d, %d: %+v", x, y, c.Theorem)
			}
		}
	}
}

func TestEveryPresetHasAxesThatHoldItsSettings(t *testing.T) {
	for _, s := range presets.Presets() {
		m := prepare(t, s.At(-1))
		for _, lane := range m.Lanes() {
			if _, found := m.Locate(m.start, lane); !found || len(m.X.Values) < 5 {
				t.Errorf("%s, lane %d: %v against %v", s.Name(), lane+1, m.X, m.Y)
			}
		}
	}
}

func TestAMapFillsInFromCoarseToFineAndResumes(t *testing.T) {
	m := prepare(t, parse(t, exact), "problem.start=1..9:9", "lane.*.step=0.1..1:9")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	runner := newRunner()
	runner.Progress = func(done float64) {
		if done > 0.15 {
			cancel()
		}
	}
	if err := m.Run(ctx, runner, m.Lanes()); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	first := m.At(0, 4, 4)
	if first == nil || m.At(0, 8, 8) == nil || m.At(0, 5, 5) != nil || m.nearest(0, 5, 5) != first {
		t.Errorf("%.2f is done, but not the coarse cells", m.Done(m.Lanes()))
	}
	if err := m.Run(t.Context(), newRunner(), m.Lanes()); err != nil || m.Done(m.Lanes()) != 1 || m.At(0, 4, 4) != first {
		t.Errorf("%.2f is done: %v", m.Done(m.Lanes()), err)
	}
}

func TestACellIsTheRunOfItsScenario(t *testing.T) {
	m := mapped(t, must(presets.Preset("runaway"))(t).At(-1), "noise.b=1,3", "lane.*.step=0.01,0.02")
	s := must(m.Scenario(1, 0))(t)
	built := must(new(presets.Builder).Build(t.Context(), s, nil))(t)
	run := must(core.Simulate(t.Context(), built.Plan, core.Options{}))(t)
	for _, lane := range m.Lanes() {
		at, _ := m.Locate(grid.SettingsOf(built), lane)
		if got, want := m.At(lane, 1, 0).Outcomes[0].Mean, run.Report(lane).Now.Stat(core.GradNorm).Mean; got != want || at != image.Pt(1, 0) {
			t.Errorf("lane %d has %g at %v, and its run %g", lane+1, got, at, want)
		}
	}
	if other := must(s.With(presets.Assignment{Key: "noise.g", Value: catalogue.Number(2)}))(t); !m.Describes(built, s) || m.Describes(built, other) {
		t.Error("the map does not know its own settings")
	}
}

func TestCellsThatEndOnAHigherPlateauAreMarked(t *testing.T) {
	const saturating = "format = 1\niterations = 30\nproblem = { name = \"formula\", f = \"x^2/(1 + x^2)\", dim = 1 }\nlane = [{ method = \"sgd\" }]\n"
	m := mapped(t, parse(t, saturating), "problem.start=1", "lane.*.step=0.3,1e4,1e5")
	var drawn strings.Builder
	if err := m.WriteTable(&drawn, report.Style{}); err != nil || strings.Count(strings.ReplaceAll(drawn.String(), "x^2", ""), "^") != 3 || m.At(0, 0, 0).Outcomes[0].Uphill {
		t.Errorf("want two cells and the legend marked: %v\n%s", err, &drawn)
	}
}
