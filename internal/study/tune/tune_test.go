package tune

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/internal/study/grid"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// On f = x²/2 from 1, three steps of γ leave the gradient |1 − γ|³.
const exact = `format = 1
iterations = 3
[problem]
name = "strongly-convex"
dim = 1
start = 1
[[lane]]
method = "sgd"
step = 0.1
[[lane]]
method = "sgdm"
step = 0.2
`

func parse(t *testing.T, toml string) *presets.Scenario {
	t.Helper()
	s, err := presets.Parse("t", strings.NewReader(toml))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func search(t *testing.T, s *presets.Scenario, grids ...string) (*Search, error) {
	s, err := s.With(presets.Assignment{Key: "rank_by", Value: presets.Text("grad_norm")})
	if err != nil {
		return nil, err
	}
	return searchWith(t, s, Options{}, grids...)
}

func searchWith(t *testing.T, s *presets.Scenario, options Options, grids ...string) (*Search, error) {
	for _, typed := range grids {
		axis, err := grid.ParseAxis(typed)
		if err != nil {
			return nil, err
		}
		options.Axes = append(options.Axes, axis)
	}
	found, err := New(t.Context(), grid.Runner{Builder: new(presets.Builder), Pool: core.NewPool(0)}, s, options, nil)
	if err != nil {
		return nil, err
	}
	return found, found.Run(t.Context())
}

func rankings(t *testing.T, toml string, grids ...string) []*Ranking {
	t.Helper()
	found, err := search(t, parse(t, toml), grids...)
	if err != nil {
		t.Fatal(err)
	}
	return found.Rankings
}

func TestRankingIsByTheMetricWithDivergedCellsLast(t *testing.T) {
	r := rankings(t, exact, "lane.1.step=1e40,0.5,1.25,3,0.1")[0]
	for i, step := range []float64{1.25, 0.5, 0.1, 3} {
		if c := r.Cells[i]; !c.Set[0].Value.Equal(catalogue.Number(step)) || math.Abs(c.Mean-math.Pow(math.Abs(1-step), 3)) > 1e-12 {
			t.Errorf("rank %d: %+v", i+1, c)
		}
	}
	if last := r.Cells[4]; last.Diverged != 1 || !math.IsNaN(last.Mean) || r.Warnings != nil {
		t.Errorf("%+v, with warnings %q", last, r.Warnings)
	}
}

func TestWarnings(t *testing.T) {
	for grid, want := range map[string]string{
		"lane.1.step=0.1,0.2": "largest tried", "lane.1.step=1.5,1.9": "smallest tried", "lane.1.step=1e50,1e60": "every cell lost",
		"lane.2.mix=0.5,1": "[]", "lane.1.batch=1,2": "[]", // nothing lies beyond the best of these
	} {
		toml := strings.Replace(exact, "step = 0.2", "step = 0.9", 1)
		if got := fmt.Sprint(rankings(t, toml, grid)[0].Warnings); !strings.Contains(got, want) {
			t.Errorf("%s: %s", grid, got)
		}
	}
}

func TestWarningsUnderNoise(t *testing.T) {
	noisy := exact + "[noise]\nname = \"gaussian\"\n"
	for _, c := range []struct{ top, grid, want string }{
		{"", "lane.1.step=0.01,0.5,3", "too few trials to tell: with 1 trial"},
		{"trials = 8\n", "seed=1,2,3", "a seed is not a setting"},
		{"trials = 8\n", "problem.seed=1,2", "a seed is not a setting"},
		{"trials = 8\n", "lane.1.batch=1,100", "100 times the oracle calls"},
		{"trials = 8\n", "lane.1.step=0.01,0.5,0.501,3", "two standard errors"},
	} {
		if got := fmt.Sprint(rankings(t, c.top+noisy, c.grid)[0].Warnings); !strings.Contains(got, c.want) {
			t.Errorf("%s: %s", c.grid, got)
		}
	}
	event := exact + "[[event]]\nat = 1\nset = { \"lane.1.step\" = 0.3 }\n"
	if got := fmt.Sprint(rankings(t, event, "lane.1.step=0.5,1,1.5")[0].Warnings); !strings.Contains(got, "an event sets") {
		t.Error(got)
	}
}

func TestDoubtsAboutTheHoldout(t *testing.T) {
	found, err := search(t, parse(t, exact), "lane.1.step=0.1,0.5,3")
	if err != nil {
		t.Fatal(err)
	}
	r := found.Rankings[0]
	r.Winner.Centre, r.Winner.Std, r.Winner.Trials, r.Winner.Diverged = 2*r.Cells[0].Mean, 0.01, 8, 3
	if r.Cells[0].Trials = 8; !strings.Contains(fmt.Sprint(found.doubts(r)), "was lucky") || !strings.Contains(fmt.Sprint(found.doubts(r)), "lost 3 of 8") {
		t.Error(found.doubts(r))
	}
}

func TestAGridMaySupplyWhatTheScenarioLacks(t *testing.T) {
	const needsL = "format = 1\niterations = 5\n[problem]\nname = \"formula\"\n[[lane]]\nmethod = \"storm\"\nschedule = \"average-smooth\"\n"
	if r := rankings(t, needsL, "problem.constants.L=1e3,1e4")[0]; len(r.Cells) != 2 {
		t.Errorf("%+v", r)
	}
}

func TestLanesAreSearchedApart(t *testing.T) {
	both := rankings(t, exact, "lane.1.step=0.1,0.2,0.3", "lane.2.step=0.1,0.2", "problem.start=1,2")
	if len(both) != 2 || len(both[0].Cells) != 6 || len(both[1].Cells) != 4 {
		t.Errorf("%+v", both)
	}
	if every := rankings(t, exact, "lane.*.step=0.1,0.2"); len(every) != 2 || every[1].Cells[0].Set[0].Key != "lane.2.step" {
		t.Errorf("lane.* gives %+v", every)
	}
	if shared := rankings(t, exact, "problem.start=1,2"); len(shared) != 2 {
		t.Errorf("a grid that names no lane ranks %d", len(shared))
	}
}

func TestACellIsTheRunOfItsSettings(t *testing.T) {
	s, err := presets.Preset("noise-jump") // it has events
	if err != nil {
		t.Fatal(err)
	}
	found, err := search(t, s, "lane.2.step_scale=0.1..2:10")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range found.Rankings[0].Cells {
		built, err := found.runner.Build(t.Context(), found.choosing, c.Set, nil)
		if err != nil {
			t.Fatal(err)
		}
		run, err := core.Simulate(t.Context(), built.Plan, core.Options{})
		if want := run.Report(1).Now.Stat(core.GradNorm); err != nil || c.Mean != want.Mean || c.Stderr() != want.Std/math.Sqrt(float64(s.Trials())) {
			t.Errorf("%+v, but run gives %+v, %v", c, want, err)
		}
	}
}

func TestGrids(t *testing.T) {
	for typed, want := range map[string]string{
		"a=1e-3..1e-1": "[0.001 0.00316 0.01 0.0316 0.1]", "a=1..64:4": "[1 4 16 64]", "a= 1, 2,2,": "[1 2]", "a=sgd,adam": "[sgd adam]",
		"a=[[1, 2], [3, 4]]": "[[1, 2] [3, 4]]", "a=../x.csv": "[../x.csv]",
		"a=,": "give the values", "a=0..1": "0 < LOW", "a=1..2:1": "count", "a=1..2:1e9": "count",
	} {
		axis, err := grid.ParseAxis(typed)
		if got := fmt.Sprint(axis.Values); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: %s, %v", typed, got, err)
		}
	}
	s, _ := presets.Preset("cubic")
	for grid, want := range map[string]string{
		"lane.3.step=1,-1": "must be", "lane.3.stpe=1": "did you mean", "lane.9.step=1": "lane", "seed=1 seed=2": "twice",
		"noise.b=1..2:99 noise.g=1..2:99": "the limit is 4096",
	} {
		if _, err := search(t, s, strings.Fields(grid)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", grid, err)
		}
	}
}

// tunedRun is the metric of each lane in a run of the file that the search writes.
func tunedRun(t *testing.T, found *Search) (toml string, means []float64) {
	t.Helper()
	var written strings.Builder
	if err := found.WriteTOML(&written, ""); err != nil {
		t.Fatal(err)
	}
	built, err := new(presets.Builder).Build(t.Context(), parse(t, written.String()), nil)
	if err != nil {
		t.Fatal(err)
	}
	run, err := core.Simulate(t.Context(), built.Plan, core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for lane := range built.Labels {
		means = append(means, run.Report(lane).Now.Stat(built.RankBy).Mean)
	}
	return written.String(), means
}

func TestAGridChoosesOnOtherNoiseThanTheFiles(t *testing.T) {
	found, err := search(t, parse(t, "trials = 4\n"+exact+"[noise]\nname = \"gaussian\"\nsigma = 0.01\n"), "lane.1.step=0.3,0.9")
	if err != nil {
		t.Fatal(err)
	}
	_, means := tunedRun(t, found)
	if r := found.Rankings[0]; means[0] != r.Winner.Mean || means[0] == r.Cells[0].Mean {
		t.Errorf("the file gives %g, the holdout %g and the search %g", means[0], r.Winner.Mean, r.Cells[0].Mean)
	}
}

func TestALaneKeepsItsSettingsUnlessTheWinnerBeatsThem(t *testing.T) {
	found, err := search(t, parse(t, "# Tuned by hand.\n# Mine.\n"+exact), "lane.1.step=0.01,0.02", "lane.2.step=0.5")
	if err != nil {
		t.Fatal(err)
	}
	toml, _ := tunedRun(t, found)
	if !strings.Contains(toml, "step = 0.1\n") || !strings.Contains(toml, "step = 0.5\n") || !found.JSON().Lanes[0].Kept {
		t.Error(toml)
	}
	if !strings.Contains(toml, "# Tuned by hand.\n# Mine.\n") {
		t.Errorf("a comment is lost:\n%s", toml)
	}
	again, err := search(t, parse(t, toml), "lane.1.step=0.01")
	if err != nil {
		t.Fatal(err)
	}
	if toml, _ = tunedRun(t, again); strings.Count(toml, "on the noise of seed") != 1 {
		t.Errorf("the remarks pile up:\n%s", toml)
	}
}

func TestSensitivityIsTheMetricAtEachStep(t *testing.T) {
	found, err := searchWith(t, parse(t, "rank_by = \"grad_norm\"\n"+exact), Options{Effort: LeastEffort, Lanes: []int{0}, Sensitivity: true}, "lane.1.anneal=none")
	if err != nil {
		t.Fatal(err)
	}
	steps := found.Rankings[0].sensitivity
	for _, at := range steps {
		if want := math.Pow(math.Abs(1-at.step), 3); math.Abs(at.Centre-want) > 1e-9*want && at.Lost == 0 {
			t.Errorf("a step of %g gives %g, not %g", at.step, at.Centre, want)
		}
	}
	best, _ := found.Rankings[0].Cells[0].Set[0].Value.Number()
	if len(steps) != sensitivitySteps || math.Abs(100*steps[0].step/best-1) > 1e-9 {
		t.Errorf("%d steps, from %g", len(steps), steps[0].step)
	}
}
