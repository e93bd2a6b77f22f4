package presets

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/core/theory"
)

const bowl = `format = 1
iterations = 3
[problem]
name = "formula"
f = "x^2/2 + y^2"
start = [4, 3]
[[lane]]
method = "sgd"
schedule = "custom"
step = "1/(k + N + T - 3)"
`

func TestFormulaWithACustomSchedule(t *testing.T) {
	b := build(t, must(parseText(bowl))(t))
	x, _ := simulate(t, b).Iterate(0, 0)
	want := []float64{4 * 3. / 4 * 4 / 5 * 5 / 6, 3 * 2. / 4 * 3 / 5 * 4 / 6} // steps 1/4, 1/5, 1/6
	if math.Abs(x[0]-want[0])+math.Abs(x[1]-want[1]) > 1e-15 || b.Plan.Problem.Constants.FStar.Known {
		t.Errorf("ended at %v, want %v", x, want)
	}
}

func TestDeclaredConstantsSwitchGuaranteesOn(t *testing.T) {
	steady := with(t, must(parseText(bowl))(t), "lane.1.method=nsgdm", "lane.1.step=1/N", "noise.name=bg0")
	declared := with(t, steady, "problem.f_star=0", "problem.constants.L=2", "problem.minimizer=0")
	for s, applies := range map[*Scenario]bool{steady: false, declared: true, with(t, declared, "lane.1.step=1/(k+1)"): false} {
		a := must(theory.Assess(build(t, s).Plan, 0))(t)
		onTheirWord := slices.ContainsFunc(a.Main.Conditions, func(c theory.Condition) bool { return c.Declared })
		if a.Main.Applies != applies || applies && (!onTheirWord || a.Reach.Distance.Value != 5) {
			t.Errorf("%s\n%+v", s.TOML(""), a.Main)
		}
	}
}

func TestFaultsOfFormulasNameTheirKey(t *testing.T) {
	for typed, want := range map[string]string{
		"problem.f=x^2 + sinn(y)":  "problem.f: column 7",
		"problem.f=log(-x1)":       "not a number at the start",
		"problem.f=x3":             "problem.",
		"problem.minimizer=1,2,3":  "problem.minimizer: has 3 numbers",
		"lane.1.step=1/k":          "gives +Inf at k = 0",
		"lane.1.step=0.1 - 0.04*k": "at k = 3",
		"lane.1.step=0":            "is 0 at every k",
		"lane.1.mix=x":             "lane.1.mix: column 1",
		"noise.name=sampling":      "needs a problem that has rows",
	} {
		_, err := sharedBuilder.Build(t.Context(), with(t, must(parseText(bowl))(t), typed), nil)
		if _, ours := errors.AsType[*Error](err); !ours || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", typed, err)
		}
	}
}

func TestABadStepThatTheCheckMissesLosesTheLane(t *testing.T) {
	s := with(t, must(parseText(bowl))(t), "iterations=10000", "lane.1.step=1e-3*(min(1, abs(k - 4001)) - 0.5)")
	if losses := simulate(t, build(t, s)).Report(0).Losses; len(losses) != 1 || losses[0].K != 4002 || losses[0].Reason != core.NotANumber {
		t.Errorf("got %+v", losses)
	}
}

// dataScenario writes rows of y = 2a − b + 1, and a scenario beside them.
func dataScenario(t *testing.T, rows int) (dir string) {
	dir = t.TempDir()
	var table strings.Builder
	table.WriteString("id;y;a;b\n")
	for i := range rows {
		a, b := i%7, i%3
		fmt.Fprintf(&table, "r%d;%d;%d;%d\n", i, 2*a-b+1, a, b)
	}
	scenario := "format = 1\n[problem]\nname = 'least-squares'\ndata = 'd.csv'\ntarget = 'y'\ndrop = 1\nintercept = true\n" +
		"[noise]\nname = 'sampling'\n[[lane]]\nmethod = 'sgd'\nstep = 0.02\n"
	if err := errors.Join(os.WriteFile(filepath.Join(dir, "d.csv"), []byte(table.String()), 0o600),
		os.WriteFile(filepath.Join(dir, "s.toml"), []byte(scenario), 0o600)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestDataIsFoundBesideItsScenarioWhereverThatIsSaved(t *testing.T) {
	dir, elsewhere := dataScenario(t, 21), t.TempDir()
	moved := filepath.Join(elsewhere, "moved.toml")
	must(0, os.WriteFile(moved, must(Load(filepath.Join(dir, "s.toml")))(t).TOML(elsewhere), 0o600))(t)
	b := build(t, must(Load(moved))(t))
	x, _ := simulate(t, b).Iterate(0, 0)
	for j, want := range []float64{2, -1, 1} {
		if math.Abs(b.Plan.Problem.Minimizer[j]-want) > 1e-9 || math.Abs(x[j]-want) > 1e-6 {
			t.Fatalf("the minimizer is %v, and the run ended at %v", b.Plan.Problem.Minimizer, x)
		}
	}
	_, err := (&Builder{Limits: Limits{NoFiles: true}}).Build(t.Context(), b.Scenario, nil)
	if !errors.Is(err, errNoFiles) {
		t.Errorf("with files switched off: %v", err)
	}
}

func TestStrideIsForSamplingOnLargeData(t *testing.T) {
	s := must(Load(filepath.Join(dataScenario(t, 20_000), "s.toml")))(t)
	for typed, want := range map[string]int{"seed=1": 100, "lane.1.batch=500": 100, "problem.stride=7": 7, "noise.name=bg0": 0, "iterations=50": 1} {
		if got := build(t, with(t, s, typed)).Plan.Stride; got != want {
			t.Errorf("%s: stride %d, want %d", typed, got, want)
		}
	}
}

func TestAChangedDataFileIsReadAgain(t *testing.T) {
	dir := dataScenario(t, 21)
	s := must(Load(filepath.Join(dir, "s.toml")))(t)
	build(t, s)
	must(0, os.WriteFile(filepath.Join(dir, "d.csv"), []byte("id;y;a\nr;1;2\ns;2;3\n"), 0o600))(t)
	if dim := build(t, s).Plan.Problem.Dim(); dim != 2 {
		t.Errorf("dim is %d", dim)
	}
}
