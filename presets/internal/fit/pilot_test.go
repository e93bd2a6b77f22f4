package fit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/presets"
)

func formula(f, rest string) string { return fmt.Sprintf("name = 'formula', f = '%s', %s", f, rest) }

func rows(t *testing.T, loss string) string {
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("name = 'finite-sum', data = '%s', loss = '%s'", filepath.Join(dir, "testdata", "lasso.csv"), loss)
}

// descend runs sgd with no step given, and returns its step and the f at which it ends.
func descend(t *testing.T, problem, noise string) (step, f float64) {
	t.Helper()
	source := fmt.Sprintf("format = 1\niterations = 2000\ntrials = 1\nproblem = {%s}\nnoise = {name = '%s'}\nlane = [{method = 'sgd'}]", problem, noise)
	s, err := presets.Parse("test.toml", strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	built, err := new(presets.Builder).Build(t.Context(), s, nil)
	if err != nil {
		t.Fatal(err)
	}
	run, err := core.Simulate(t.Context(), built.Plan, core.Options{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	x, _ := run.Iterate(0, 0)
	if x == nil {
		t.Fatalf("%s diverges", problem)
	}
	f, _, err = built.Plan.Problem.Evaluate(t.Context(), x)
	if err != nil {
		t.Fatal(err)
	}
	return run.Report(0).First.Step, f
}

func TestAFittedStepGetsNearTheMinimumDespiteAKink(t *testing.T) {
	for _, c := range []struct {
		kind, problem, noise string
		start, least         float64 // of f
	}{
		{"lasso from 0", rows(t, "(z - y)^2/2 + 0.1*sum(abs(x))"), "sampling", 1.96, 0.30972},
		{"a norm at 0", formula("norm(x) + sum((x - 1)^2)", "dim = 16, start = 0"), "gaussian", 16, 3.75},
		{"a tie", formula("max(x, y) + (x - 3)^2 + (y + 1)^2", "start = [0, 0]"), "none", 10, 2.75},
		{"a rounded kink", formula("sqrt(x^2 + 1e-8) + (x - 5)^2", "start = 0"), "none", 25, 4.75},
		{"a far minimizer", formula("1000*abs(x) + (x - 5000)^2", "start = 0"), "none", 2.5e7, 4.75e6},
		{"a ridge with no gradient", formula("(abs(x) - 1)^2", "start = 0"), "gaussian", 1, 0},
		{"a kink at the minimizer", formula("abs(x - 1) + abs(y + 2)", "start = [0, 0], minimizer = [1, -2]"), "none", 3, 0},
		{"a kink within a step", formula("abs(x)", "start = 0.13"), "none", 0.13, 0},
		{"a hinge with a weak penalty", formula("max(0, 1 - x) + max(0, x - 1)/2 + x^2/1000", "start = 0"), "gaussian", 1, 0.001},
		{"a flat start", formula("log(cosh(x))", "start = 10"), "gaussian", 9.3, 0},
	} {
		step, f := descend(t, c.problem, c.noise)
		if !(f-c.least < 0.1*(c.start-c.least)) {
			t.Errorf("%s: the step %g ends at f = %g, where the least is %g", c.kind, step, f, c.least)
		}
	}
}

// These are the steps of the Hessian at the start alone.
func TestAStepThatWorksIsNotRefitted(t *testing.T) {
	for _, c := range []struct {
		problem, noise string
		step           float64
	}{
		{rows(t, "(z - y)^2/2 + 0.1*sum(abs(x))") + ", start = 0.01", "sampling", 0.01},
		{formula("abs(x)", "start = 3"), "none", 0.5},
		{formula("(1 - x)^2 + 100*(y - x^2)^2", "start = [-1.2, 1]"), "none", 2e-4},
		{formula("x^4", "start = 2"), "none", 0.01},
		{formula("x - log(x)", "start = 3"), "none", 2},
		{formula("(x^2 - 1)^2", "start = 0.6"), "gaussian", 0.1},
		{formula("3*x", "start = 1"), "none", 0.1},
	} {
		step, _ := descend(t, c.problem, c.noise)
		if step != c.step {
			t.Errorf("%s: the step is %g, not %g", c.problem, step, c.step)
		}
	}
}
