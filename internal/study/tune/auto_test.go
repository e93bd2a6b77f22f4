package tune

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"driftscope/internal/study/judge"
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
	// A false L moves the fitted step, and so the scan, far below the best step or past divergence.
	for _, l := range []string{"1", "1e10", "1e-10"} {
		toml := "diverge_at = 100\n" + strings.Replace(exact, "[[lane]]\nmethod = \"sgd\"\nstep = 0.1", "[problem.constants]\nL = "+l+"\n[[lane]]\nmethod = \"sgd\"", 1)
		r := auto(t, toml, UsualEffort, "lane.1.anneal=none").Rankings[0]
		if step, _ := r.Cells[0].Set[0].Value.Number(); math.Abs(step-1) > 0.05 || r.Warnings != nil {
			t.Errorf("L = %s: %v gives %v; %q", l, r.Cells[0].Set, r.Winner, r.Warnings)
		}
	}
}

func TestAutoRefinesBetweenTheScannedSteps(t *testing.T) {
	// The curvature is 4.2, so the best step is 1/4.2.
	toml := strings.Replace(exact, `name = "strongly-convex"`, "name = \"formula\"\nf = \"2.1*x^2\"", 1)
	best := auto(t, toml, UsualEffort, "lane.1.anneal=none").Rankings[0].Cells[0]
	if step, _ := best.Set[0].Value.Number(); math.Abs(math.Log10(4.2*step)) > 0.02 {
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

func TestAutoFindsWhatNeedsMoreThanTheStep(t *testing.T) {
	for name, c := range map[string]struct {
		toml string
		most float64
	}{
		"Adam's beta2, under heavy tails": {`budget = 2000
trials = 16
problem = { name = "strongly-convex", rotate = false }
noise = { name = "student", df = 1.2 }
lane = [{ method = "adam" }]`, 0.8},
		"momentum, in a narrow valley": {`iterations = 450
problem = { name = "formula", f = "(1 - x)^2 + 110*(y - x^2)^2", start = [-2, 2], f_star = 0 }
lane = [{ method = "nesterov" }]`, 1e-4},
		"a valley a few percent of the step wide, at a momentum near 1": {`budget = 600
trials = 16
problem = { name = "convex", dim = 4 }
noise = { name = "gaussian" }
lane = [{ method = "nesterov" }]`, 0.01}, // any momentum below 0.95 gives several times this
		"a rule's own step": {`iterations = 200
problem = { name = "formula", f = "x^2 + 10*y^2", start = [3, -4] }
method.mine = { parameters = { beta = 0.9, lr = 0.0001 }, state = { m = 0 }, move = "m = beta*m + v; x -= lr*m" }
lane = [{ method = "mine" }]`, 1e-7},
	} {
		if r := auto(t, "format = 1\n"+c.toml, UsualEffort).Rankings[0]; !(r.Result().Mean < c.most) {
			t.Errorf("%s: %s gives %v", name, r.Settings(), r.Result())
		}
	}
}

func TestWithNoBudgetALaneCannotWinBySpendingMore(t *testing.T) {
	r := auto(t, noisy+"[[lane]]\nmethod = \"spider\"\nperiod = 20\n", 2*LeastEffort).Rankings[0]
	if slices.Min(r.tried(1)) > 10 || r.Winner.Calls > judge.FairCost*r.Before.Calls {
		t.Errorf("%s spends %g calls, against %g; periods of %v were tried", r.Settings(), r.Winner.Calls, r.Before.Calls, r.tried(1))
	}
}

func TestALanesSearchNamesItsKeysAndRanges(t *testing.T) {
	found := auto(t, `lane = [
{ method = "adam", search = { beta2 = [0.5, 0.99], step = [1e-3, 0.1], batch = [1, 2, 4] } },
{ method = "sgd", step = 1e-5, search = false },
{ method = "nsgdm", search = { step = [0.01, 0.1] } }]
`+noisy, LeastEffort)
	adam, lanes := found.Rankings[0], found.JSON().Lanes
	if got := fmt.Sprint(lanes[0].Searched, lanes[0].Held); got != "[step beta2 batch] [beta1 epsilon schedule anneal warmup]" {
		t.Error(got)
	}
	for i, want := range []span{{1e-3, 0.1}, {0.5, 0.99}, {1, 4}} {
		if tried := adam.tried(i); slices.Min(tried) < want.low || slices.Max(tried) > want.high || slices.Contains(tried, 3) {
			t.Errorf("%v is not within %v", tried, want)
		}
	}
	if toml, _ := tunedRun(t, found); !strings.Contains(toml, "step = 1e-5\nsearch = false") || lanes[1].Effort != 1 {
		t.Errorf("%d cells, and\n%s", lanes[1].Effort, toml)
	}
	first, _ := found.start.Rates(2, 0)
	first /= found.start.Stages[0].Lanes[2].StepScale
	if scales := found.Rankings[2].tried(0); math.Abs(first*slices.Min(scales)/0.01-1) > 0.01 || math.Abs(first*slices.Max(scales)/0.1-1) > 0.01 {
		t.Errorf("the first step is %g times %v", first, scales)
	}
}

func TestASearchOfListedValuesTriesThemAll(t *testing.T) {
	const lane = `lane = [{ method = "adam", search = { step = [1e-3, 1e-2, 0.1, 1], beta1 = [0, 0.5, 0.9, 0.99], beta2 = [0.5, 0.9, 0.99] } }]`
	if cells := auto(t, lane+"\n"+noisy, UsualEffort).Rankings[0].Cells; len(cells) != 4*4*3 {
		t.Errorf("%d cells", len(cells))
	}
}

func TestACellThatIsRefusedEndsASearchOnlyIfTheUserNamedIt(t *testing.T) {
	// A small target_variance asks for a first batch beyond the budget.
	const toml = `format = 1
budget = 60
problem = { name = "pl", dim = 10 }
noise = { name = "gaussian" }
[[lane]]
method = "pasta"
`
	if r := auto(t, toml, UsualEffort).Rankings[0]; len(r.Cells) != UsualEffort || len(r.seeker.tried) == UsualEffort || !r.Improves() {
		t.Errorf("%d cells ran, of %d; the best gives %v", len(r.Cells), len(r.seeker.tried), r.Winner)
	}
	_, err := searchWith(t, parse(t, toml), Options{Effort: UsualEffort}, "lane.1.target_variance=1,0.01")
	if !strings.Contains(fmt.Sprint(err), "does not pay for the first batch") {
		t.Error(err)
	}
}

func TestATypedMethodIsTunedLikeAnyOther(t *testing.T) {
	const typed = "[method.mine]\nparameters = { decay = 0.9, other = 1 }\nstate = { m = 0 }\nmove = \"m = decay*m + other*v; x = x - step*m\"\n"
	r := auto(t, noisy+typed+"[[lane]]\nmethod = \"mine\"\n", UsualEffort).Rankings[0]
	if decays := r.tried(1); !strings.Contains(r.Settings(), "decay = ") || slices.Min(decays) < 0 || slices.Min(decays) > 0.85 || slices.Max(decays) < 0.99 || slices.Max(decays) >= 1 {
		t.Errorf("%s, of %v", r.Settings(), decays)
	}
}

func TestEveryMethodGetsTheSameEffort(t *testing.T) {
	for _, method := range catalogue.Methods().Entries() {
		r := auto(t, noisy+fmt.Sprintf("[[lane]]\nmethod = %q\n", method.Name), LeastEffort+4).Rankings[0]
		distinct := map[string]bool{}
		for _, c := range r.Cells {
			distinct[fmt.Sprint(c.Set)] = true
		}
		if len(r.Cells) != LeastEffort+4 || len(distinct) != len(r.Cells) || r.Cells[0].Trials != UsualTrials || r.Cells[0].Failed() {
			t.Errorf("%s: %d cells, %d of them distinct; the best is %+v", method.Name, len(r.Cells), len(distinct), r.Cells[0])
		}
	}
}

func TestAutoSearchesEveryKeyButBatchesAndEpsilons(t *testing.T) {
	for lane, want := range map[string]string{
		`"sgd"`: "step anneal", `"storm"`: "step mix anneal", `"nsgdm"`: "step_scale mix_scale anneal", `"storm-adaptive"`: "kappa w c",
		`"adamw"`: "step beta1 beta2 weight_decay anneal", `"svrg"`: "step period anneal",
		"\"clipped-sgd\"\nclip = \"sqrt(k + 1)\"": "step anneal", "\"sgd\"\nstep_scale = \"auto\"": "step_scale anneal",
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
	_, means := tunedRun(t, found)
	if r := found.Rankings[0]; means[0] != r.Result().Mean || means[0] == r.Cells[0].Mean || means[0] > r.Before.Mean {
		t.Errorf("the file gives %g; the holdout %g, and the search %g", means[0], r.Result().Mean, r.Cells[0].Mean)
	}
}

func TestAGridJoinsAnAutomaticSearch(t *testing.T) {
	found := auto(t, noisy+"[[lane]]\nmethod = \"sgd\"\n[[lane]]\nmethod = \"storm\"\n", LeastEffort, "lane.*.batch=1,4,16", "lane.2.mix=0.2,0.3")
	sgd, storm := found.Rankings[0], found.Rankings[1]
	if len(sgd.Cells) != len(storm.Cells) || len(sgd.Cells[0].Set) != 3 {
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
		{catalogue.NonNegative, 0, "[3.16e-5 3.16e-4 0.00316 0.0316]"},
		{catalogue.Interval{}, 0.99, "[0 0.9 0.99 0.999]"},
		{catalogue.Interval{}, 10, "[0.316 3.16 31.6 316]"},
		{catalogue.Interval{}, -10, "[-0.316 -3.16 -31.6 -316]"},
	} {
		s := numberScale(presets.Field{Parameter: catalogue.Parameter{Kind: catalogue.KindNumber, Bounds: c.bounds}, Value: catalogue.Number(c.value)})
		var values []catalogue.Value
		for i := range 4 {
			values = append(values, s.values(s.spread(float64(i)/3)))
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
	if step, _ := r.Cells[0].Set[0].Value.Number(); step > 1 || r.Winner.Uphill || !r.Cells[len(r.Cells)-1].Uphill {
		t.Errorf("%v gives %v", r.Cells[0].Set, r.Winner)
	}
	found, err := search(t, parse(t, "trials = 4\n"+saturating), "lane.1.step=1e4,1e5")
	if err != nil {
		t.Fatal(err)
	}
	if r := found.Rankings[0]; !strings.HasSuffix(r.Cells[0].String(), "(uphill)") || !strings.Contains(fmt.Sprint(r.Warnings), "above f(x0)") {
		t.Errorf("%v; %q", r.Cells[0].Outcome, r.Warnings)
	}
}

func TestASearchIsLedToATargetThatItsScanMisses(t *testing.T) {
	// Only a step within 10% of 1/4.2 leaves a thousandth of the gradient after three updates.
	const toml = `format = 1
iterations = 3
rank_by = "calls_to_target"
target = { grad_norm = 0.0042 }
problem = { name = "formula", f = "2.1*x^2", start = 1 }
lane = [{ method = "sgd", step = 1e-3 }]`
	if r := auto(t, toml, 2*LeastEffort).Rankings[0]; r.Result().Failed() {
		t.Errorf("%s gives %v", r.Settings(), r.Result())
	}
}
