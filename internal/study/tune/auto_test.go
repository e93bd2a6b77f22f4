package tune

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

func auto(t *testing.T, toml string, effort int, grids ...string) *Search {
	t.Helper()
	found, err := searchWith(t, parse(t, toml), Options{Effort: effort}, grids...)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestAutoFindsTheBestStepFromAnyGuess(t *testing.T) {
	// A false L moves the fitted step, and so the coarse grid, far below the best step or past divergence.
	for _, l := range []string{"1", "1e10", "1e-10"} {
		toml := "diverge_at = 100\n" + strings.Replace(exact, "[[lane]]\nmethod = \"sgd\"\nstep = 0.1", "[problem.constants]\nL = "+l+"\n[[lane]]\nmethod = \"sgd\"", 1)
		r := auto(t, toml, UsualEffort).Rankings[0]
		if step, _ := r.Cells[0].Set[0].Value.Number(); step != 1 || r.Holdout.Mean != 0 || r.Warnings != nil {
			t.Errorf("L = %s: %v gives %v; %q", l, r.Cells[0].Set, r.Holdout, r.Warnings)
		}
	}
}

func TestAutoRefinesBetweenTheCoarseCells(t *testing.T) {
	// The curvature is 4.2, so the best step is 1/4.2.
	toml := strings.Replace(exact, `name = "strongly-convex"`, "name = \"formula\"\nf = \"2.1*x^2\"", 1)
	best := auto(t, toml, UsualEffort).Rankings[0].Cells[0]
	if step, _ := best.Set[0].Value.Number(); math.Abs(math.Log10(4.2*step)) > finestSpacing {
		t.Errorf("the best step is %g", step)
	}
}

const noisy = `format = 1
iterations = 40
[problem]
name = "nonconvex"
dim = 2
[noise]
name = "bg0"
`

func TestAutoFindsANarrowValleyBetweenTwoCoarseMixes(t *testing.T) {
	// A grid of 270 cells has its best here, and another valley, half again as high, near a mix_scale of 15.
	const toml = "format = 1\nbudget = 2000\ntrials = 16\n[problem]\nname = \"nonconvex\"\n[noise]\nname = \"bg0\"\n[[lane]]\nmethod = \"nstorm\"\n"
	found := auto(t, toml, UsualEffort)
	known, err := searchWith(t, found.choosing, Options{}, "lane.1.step_scale=1.26", "lane.1.mix_scale=0.305")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := found.Rankings[0].Cells[0], known.Rankings[0].Cells[0]; got.Mean > want.Mean+want.Stderr() {
		t.Errorf("the search finds %v at %v, and the grid %v", got.Outcome, got.Set, want.Outcome)
	}
}

func TestATypedMethodIsTunedLikeAnyOther(t *testing.T) {
	const typed = "[method.mine]\nparameters = { decay = 0.9, other = 1 }\nstate = { m = 0 }\nmove = \"m = decay*m + other*v; x = x - step*m\"\n"
	r := auto(t, noisy+typed+"[[lane]]\nmethod = \"mine\"\n", LeastEffort).Rankings[0]
	if decays := r.tried(1); !strings.Contains(r.Settings(), "decay = ") || slices.Min(decays) != 0 || slices.Max(decays) < 0.999 || slices.Max(decays) >= 1 {
		t.Errorf("%s, of %v", r.Settings(), decays)
	}
}

func TestEveryMethodGetsTheSameEffort(t *testing.T) {
	for _, method := range presets.Methods() {
		r := auto(t, noisy+fmt.Sprintf("[[lane]]\nmethod = %q\n", method.Name), LeastEffort+4).Rankings[0]
		distinct := map[string]bool{}
		for _, c := range r.Cells {
			distinct[fmt.Sprint(c.Set)] = true
		}
		if len(r.Cells) != LeastEffort+4 || len(distinct) != len(r.Cells) || r.Cells[0].Trials != UsualTrials || !r.Found() {
			t.Errorf("%s: %d cells, %d of them distinct; the best is %+v", method.Name, len(r.Cells), len(distinct), r.Cells[0])
		}
	}
}

func TestAutoSearchesWhatTheCatalogueDeclares(t *testing.T) {
	for lane, want := range map[string]string{
		`"sgd"`: "step", `"storm"`: "step mix", `"nsgdm"`: "step_scale mix_scale", `"adam"`: "step beta1", `"storm-adaptive"`: "kappa c",
		"\"sgd\"\nschedule = \"custom\"": "step_scale", "\"sgd\"\nstep_scale = \"auto\"": "step_scale",
	} {
		var keys []string
		for _, a := range auto(t, noisy+"[[lane]]\nmethod = "+lane, LeastEffort).Rankings[0].Cells[0].Set {
			keys = append(keys, strings.TrimPrefix(a.Key, "lane.1."))
		}
		if got := strings.Join(keys, " "); got != want {
			t.Errorf("%s: %s", lane, got)
		}
	}
}

func TestTheTunedScenarioRunsOnTheHoldout(t *testing.T) {
	found := auto(t, noisy+"[[lane]]\nmethod = \"nstorm\"\n", LeastEffort)
	var written bytes.Buffer
	if err := found.WriteTOML(&written, ""); err != nil {
		t.Fatal(err)
	}
	tuned, r := parse(t, written.String()), found.Rankings[0]
	built, err := new(presets.Builder).Build(t.Context(), tuned, nil)
	if err != nil {
		t.Fatal(err)
	}
	run, err := core.Simulate(t.Context(), built.Plan, core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := run.Report(0).Now.Stat(core.TailGradNorm).Mean; got != r.Holdout.Mean || got == r.Cells[0].Mean || tuned.Seed() != 1 {
		t.Errorf("seed %d gives %g; the holdout %g, and the search %g", tuned.Seed(), got, r.Holdout.Mean, r.Cells[0].Mean)
	}
}

func TestAGridJoinsAnAutomaticSearch(t *testing.T) {
	found := auto(t, noisy+"[[lane]]\nmethod = \"sgd\"\n[[lane]]\nmethod = \"storm\"\n", LeastEffort, "lane.*.batch=1,4,16", "lane.2.mix=0.2,0.3")
	sgd, storm := found.Rankings[0], found.Rankings[1]
	if len(sgd.Cells) != len(storm.Cells) || len(sgd.Cells[0].Set) != 2 {
		t.Errorf("%d and %d cells; %v", len(sgd.Cells), len(storm.Cells), sgd.Cells[0].Set)
	}
	for _, mix := range storm.tried(2) {
		if mix != 0.2 && mix != 0.3 {
			t.Errorf("a mix of %g was tried", mix)
		}
	}
	for grid, want := range map[string]string{"noise.b=1,2": "shared", "seed=1,2": "not a setting"} {
		if _, err := searchWith(t, parse(t, noisy+"[[lane]]\nmethod = \"sgd\"\n"), Options{Effort: LeastEffort}, grid); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v", grid, err)
		}
	}
}

func TestScales(t *testing.T) {
	for _, c := range []struct {
		bounds catalogue.Interval
		value  float64
		want   string
	}{
		{catalogue.BelowOne, 0.9, "[0 0.9 0.99 0.999]"},
		{catalogue.Between(0, 1), 0.5, "[0 0.333 0.667 1]"},
		{catalogue.Interval{High: 1, OpenLow: true}, 1, "[0.001 0.01 0.1 1]"},
		{catalogue.Interval{High: 1, OpenLow: true, OpenHigh: true}, 0.5, "[1e-4 0.001 0.01 0.1]"},
		{catalogue.NonNegative, 0, "[0.001 0.01 0.1 1]"},
		{catalogue.Interval{}, 0.99, "[0.9 0.99 0.999 0.9999]"},
		{catalogue.Interval{}, 2, "[0.1 1 10 100]"},
		{catalogue.Interval{}, -2, "[-0.1 -1 -10 -100]"},
	} {
		s := scaleOf(presets.Field{Parameter: presets.Parameter{Kind: presets.KindNumber, Bounds: c.bounds}, Value: presets.Number(c.value)})
		var values []presets.Value
		for _, u := range s.coarse() {
			values = append(values, s.value(u))
		}
		if got := fmt.Sprint(values); got != c.want {
			t.Errorf("%g %s: %s", c.value, c.bounds, got)
		}
	}
}

func TestAStepThatLandsOnAHigherPlateauDoesNotWin(t *testing.T) {
	// Far out f tends to 1 and its gradient to 0, faster than the noise lets a lane settle at f = 0.
	const saturating = `format = 1
iterations = 200
problem = { name = "formula", f = "x^2/(1 + x^2)", dim = 1, start = 1 }
noise = { name = "gaussian" }
lane = [{ method = "sgd" }]
`
	r := auto(t, saturating, UsualEffort).Rankings[0]
	if step, _ := r.Cells[0].Set[0].Value.Number(); step > 1 || r.Holdout.Uphill || !r.Cells[len(r.Cells)-1].Uphill {
		t.Errorf("%v gives %v", r.Cells[0].Set, r.Holdout)
	}
	found, err := search(t, parse(t, "trials = 4\n"+saturating), "lane.1.step=1e4,1e5")
	if err != nil {
		t.Fatal(err)
	}
	if r := found.Rankings[0]; !strings.HasSuffix(r.Cells[0].String(), "(uphill)") || !strings.Contains(fmt.Sprint(r.Warnings), "above f(x0)") {
		t.Errorf("%v; %q", r.Cells[0].Outcome, r.Warnings)
	}
}
