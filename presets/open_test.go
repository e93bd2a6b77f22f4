package presets

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/presets/catalogue"
	"driftscope/problems/python/pythontest"
)

// madeUpRows writes 40 rows of two features, and a target that label makes of a noisy score.
func madeUpRows(t *testing.T, name string, scale float64, label func(score float64) string) string {
	var rows strings.Builder
	for i := range 40 {
		a, b := math.Sin(float64(i)), math.Cos(float64(3*i))
		fmt.Fprintf(&rows, "%g,%g,%s\n", scale*a, b, label(a-2*b+math.Sin(float64(7*i))))
	}
	return fileWith(t, name, rows.String())
}

func fileWith(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	must(0, os.WriteFile(path, []byte(content), 0o600))(t)
	return path
}

func asNumber(score float64) string { return fmt.Sprint(score) }
func asWord(score float64) string   { return map[bool]string{true: "yes", false: "no"}[score > 0] }

// checkRace wants every lane to spend the budget, and to close nine tenths of the gap to this minimum.
func checkRace(t *testing.T, b *Builder, s *Scenario, minimum float64) {
	t.Helper()
	built := must(b.Build(t.Context(), s, nil))(t)
	run, p := simulate(t, built), built.Plan.Problem
	start, _, _ := p.Evaluate(t.Context(), p.Start)
	if p.Constants.FStar.Known {
		start -= p.Constants.FStar.Value
	}
	dearestUpdate := float64(2 + p.Rows())
	for i, label := range built.Labels {
		report := run.Report(i)
		gap, calls := report.Now.Stat(core.TailGap).Mean, report.Now.Stat(core.Calls).Mean
		if len(report.Losses) > 0 || !(gap-minimum < (start-minimum)/10) || calls < s.Budget()-dearestUpdate || calls > s.Budget() {
			t.Errorf("%s lost %d trials, and went from %g to %g in %g of %g calls", label, len(report.Losses), start, gap, calls, s.Budget())
		}
	}
}

func TestADataFileOpensARace(t *testing.T) {
	for _, c := range []struct {
		path, problem string
		standardized  bool
	}{
		{madeUpRows(t, "prices.csv", 1e4, asNumber), "least-squares", true},
		{madeUpRows(t, "classes", 1, asWord), "logistic", false},
	} {
		s := must(sharedBuilder.Open(t.Context(), c.path, nil, assignments(t, "iterations=500")...))(t)
		if s.Problem().Name != c.problem || !s.Get("problem.standardize").Equal(catalogue.Bool(c.standardized)) || s.Source() != "" || s.Inputs()[0] != c.path {
			t.Errorf("%s opened as\n%s", c.path, s.TOML(""))
		}
		checkRace(t, &sharedBuilder, s, 0)

		saved := filepath.Join(filepath.Dir(c.path), "saved.toml")
		must(0, os.WriteFile(saved, s.TOML(filepath.Dir(saved)), 0o600))(t)
		if again := must(sharedBuilder.Open(t.Context(), saved, nil))(t); describe(again) != describe(s) || again.Inputs()[0] != c.path {
			t.Errorf("it was saved as\n%s", again.TOML(""))
		}
	}
}

func TestAFormulaOpensARace(t *testing.T) {
	for f, minimum := range map[string]float64{
		"x^2 + 10*y^2": 0, "100*(y - x^2)^2 + (1 - x)^2": 0, "x*log(x) + y^2": -1 / math.E, "sum(x[i]^4)": 0, "1e6*(x - 300)^2": 0, "(x + 1.2)^2": 0,
	} {
		t.Run(f, func(t *testing.T) {
			s := must(sharedBuilder.OpenFormula(t.Context(), f, nil))(t)
			if written := string(s.TOML("")); strings.Contains(written, "iterations") {
				t.Errorf("the budget alone should end a lane of\n%s", written)
			}
			checkRace(t, &sharedBuilder, s, minimum)
		})
	}
}

func TestAPythonModelOpensARace(t *testing.T) {
	builder := Builder{Python: pythontest.Interpreter(t, "numpy")}
	defer func() { _ = builder.Close() }()
	path := fileWith(t, "model.py", `import numpy as np
rows, start = 50, np.zeros(3)
points = np.random.default_rng(0).normal(4, 1, (rows, 3))
def value_and_grad(x, batch):
    return np.mean(np.sum((x - points[batch])**2, 1))/2, x - points[batch].mean(0)
`)
	s := must(builder.Open(t.Context(), path, nil, assignments(t, "iterations=200", "trials=2")...))(t)
	if s.Noise().Name != "sampling" || s.Budget() != 201*5 {
		t.Errorf("it opened as\n%s", s.TOML(""))
	}
	checkRace(t, &builder, s, 1.3) // half the variance of these points
}

func TestTheUsersSettingsOutrankARaces(t *testing.T) {
	path := madeUpRows(t, "classes.csv", 1, asWord)
	for typed, want := range map[string]string{
		"iterations=99 lane.1.step=0.123 lane.2.method=lion":            "budget=100 lane.1.step=0.123 lane.2.method=lion",
		"budget=300 problem.name=least-squares problem.intercept=false": "budget=300 problem.name=least-squares problem.intercept=false",
		"iterations=99 problem.positive=yes problem.loss=(z-y)^4":       "problem.name=finite-sum",
		"iterations=99 problem.radius=1":                                "lane.2.method=sgdm",
		"iterations=99 noise.name=gaussian":                             "noise.name=gaussian",
	} {
		s := must(sharedBuilder.Open(t.Context(), path, nil, assignments(t, strings.Fields(typed)...)...))(t)
		for _, a := range assignments(t, strings.Fields(want)...) {
			if got := s.Get(a.Key); !got.Equal(a.Value) {
				t.Errorf("with %s, %s is %s", typed, a.Key, got)
			}
		}
	}
	s := must(sharedBuilder.OpenFormula(t.Context(), "sum(x[i]^2)", nil, assignments(t, "iterations=99", "problem.dim=30", "problem.start=3")...))(t)
	if start := build(t, s).Plan.Problem.Start; len(start) != 30 || start[29] != 3 {
		t.Errorf("it starts at %v", start)
	}
}

func TestWhatCannotBeOpenedSaysWhy(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"mixed.csv", "a,kind,y\n1,M,2\n3,B,4\n5,M,7\n", "--set problem.categorical=2"},
		{"two.csv", "a,p,q,y\n1,M,x,2\n3,B,y,4\n5,M,x,7\n", "--set 'problem.drop=[2, 3]'"},
		{"three.csv", "a,y\n1,it's\n2,b\n3,c\n", `--set 'problem.positive="it'\''s"'`},
		{"model.py", "problem = 1\n", "--python python3"},
		{"scenario.txt", "format = 1\n[problem]\nname = 'cubik'\n", "scenario.txt:3: problem.name"},
		{"rows.toml", "1,2\n3,4\n", "rows.toml:1"},
	} {
		if _, err := sharedBuilder.Open(t.Context(), fileWith(t, c.name, c.content), nil); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", c.name, err)
		}
	}
	visitors := Builder{Limits: Limits{NoFiles: true}}
	if _, err := visitors.Open(t.Context(), madeUpRows(t, "a.csv", 1, asNumber), nil); err == nil || !strings.Contains(err.Error(), "no preset") {
		t.Errorf("with no files: %v", err)
	}
}
