package python_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"driftscope/core"
	"driftscope/problems/python"
	"driftscope/problems/python/pythontest"
)

func write(t *testing.T, source string) string {
	path := filepath.Join(t.TempDir(), "model.py")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func optionsFor(t *testing.T, library string, options python.Options) python.Options {
	options.Interpreter = pythontest.Interpreter(t, library)
	if options.Timeout == 0 {
		options.Timeout = time.Minute
	}
	options.Processes = max(1, options.Processes)
	return options
}

func tryLoad(t *testing.T, library, source string, options python.Options) (*python.Model, error) {
	m, err := python.Load(t.Context(), write(t, source), optionsFor(t, library, options))
	if err == nil {
		t.Cleanup(func() { _ = m.Close() })
	}
	return m, err
}

func load(t *testing.T, library, source string, options python.Options) *python.Model {
	t.Helper()
	m, err := tryLoad(t, library, source, options)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func evaluate(ctx context.Context, m *python.Model, x ...float64) (float64, []float64, error) {
	return (&core.Problem{Objective: m, Start: m.Start}).Evaluate(ctx, x)
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from:\n%s", part, got)
		}
	}
}

// Each file is the mean over rows i = 0 … 9 of ½(w·i + b − i²)², from w = 1 and b = 2.
const (
	inNumPy = `import numpy as np
rows, a, start = 10, np.arange(10.0), [1, 2]
def value_and_grad(x, batch):
    r = x[0]*a[batch] + x[1] - a[batch]**2
    return np.mean(r**2)/2, [np.mean(r*a[batch]), np.mean(r)]
`
	inTorch = `import torch
rows, a, model = 10, torch.arange(10.0)[:, None], torch.nn.Linear(1, 1)
model.weight.data.fill_(1); model.bias.data.fill_(2)
model.frozen = torch.nn.Parameter(torch.ones(3), requires_grad=False)
def loss(model, batch):
    return ((model(a[batch]) - a[batch]**2)**2).mean()/2
`
	inJAX = `import jax.numpy as jnp
from jax import value_and_grad
rows, a, start, params = 10, jnp.arange(10.0), 0, {"line": (1.0, jnp.array([2.0]))}
def loss(params, batch):
    w, b = params["line"]
    return jnp.mean((w*a[batch] + b - a[batch]**2)**2)/2
`
)

func line(w, b float64, rows []int32) (value, dw, db float64) {
	for _, row := range rows {
		a, n := float64(row), float64(len(rows))
		r := w*a + b - a*a
		value, dw, db = value+r*r/2/n, dw+r*a/n, db+r/n
	}
	return value, dw, db
}

func TestEveryShapeGivesTheTrueGradients(t *testing.T) {
	for _, c := range []struct {
		name, library, source, precision string
	}{
		{"numpy", "numpy", inNumPy, "float64"},
		{"torch", "torch", inTorch, "float32"},
		{"jax", "jax", inJAX, "float32"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			m := load(t, c.library, c.source, python.Options{})
			if m.Rows() != 10 || len(m.Start) != 2 || m.Start[0] != 1 || m.Start[1] != 2 || m.Precision != c.precision ||
				len(m.Warnings) > 0 || len(m.Notes) > 0 {
				t.Fatal(m.Rows(), m.Start, m.Precision, m.Notes, m.Warnings)
			}
			checkLine(t, m, map[string]float64{"float32": 1e-4, "float64": 1e-12}[c.precision])
		})
	}
}

func checkLine(t *testing.T, m *python.Model, tolerance float64) {
	const width = 5
	near := func(what string, got, want float64) {
		if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > tolerance*(1+math.Abs(want)) {
			t.Errorf("%s is %v, not %v", what, got, want)
		}
	}
	queries := make([]core.Query, 2)
	for i := range queries {
		queries[i] = core.Query{X: core.NewBlock(2, width), Mean: core.NewBlock(2, width)}
		for j := range queries[i].X.Data {
			queries[i].X.Data[j] = math.Sin(float64(j + 10*i))
		}
	}
	queries[0].X.Data[1] = math.NaN() // it must not spoil its neighbours
	check := func(q core.Query, r int, rows []int32) float64 {
		value, dw, db := line(q.X.Data[r], q.X.Data[width+r], rows)
		near("∂w", q.Mean.Data[r], dw)
		near("∂b", q.Mean.Data[width+r], db)
		return value
	}
	var values core.Scalars
	e := m.Evaluator(2, width)
	e.Values(&values, queries[0].X)
	e.Gradients(queries[0].Mean, queries[0].X)
	for r := range width {
		near("f", values[r], check(queries[0], r, []int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}))
	}
	for _, rows := range [][8][]int32{{{1, 1}, {2, 9}, {0, 3}, {4, 5}, {9, 8}}, {{7}, {2, 9, 9}, nil, {4, 5}, {3}}} {
		m.RowEvaluator(2, width).RowGradients(&core.RowBatch{Rows: rows, Interrupted: func() bool { return false }}, queries)
		for _, q := range queries {
			for r, batch := range rows {
				if batch != nil {
					check(q, r, batch)
				}
			}
		}
	}
}

// bowl is ½x², after a statement of the test's.
func bowl(statement string) string {
	return "import ctypes, math, os, random, subprocess, sys, time\nimport numpy as np\nstart = [1.0]\n" +
		"def value_and_grad(x, batch):\n    " + statement + "\n    return x[0]**2/2, x\n"
}

func TestFaultsInTheFileAreExplained(t *testing.T) {
	for source, want := range map[string][]string{
		"import no_such_package":    {"model.py: line 1: ", "has no package no_such_package"},
		"def f(:":                   {"SyntaxError", "def f(:"},
		"start = [1]":               {"must define", "it has start"},
		"import sys; sys.exit(3)":   {"line 1: SystemExit: 3"},
		"import os; os._exit(7)":    {"ended without an answer (exit status 7)"},
		bowl("1/0"):                 {"line 5: ZeroDivisionError", "Traceback", "in value_and_grad\n    1/0"},
		bowl("return 1, [1, 2]"):    {"gradient has the shape (2,), but start has (1,)"},
		bowl("return [1, 2], x"):    {"value must be one number, not list"},
		bowl("return np.eye(2), x"): {"has the shape (2, 2); take its mean"},
		bowl("return 1"):            {"must return two things"},
		bowl("input()"):             {"EOFError"},
		bowl("") + "rows = 2.5":     {"rows must be the number of rows", "2.5"},
		bowl("") + "start = []":     {"at least one number"},
		bowl("") + "start = 'a'":    {"start must be an array of numbers"},
	} {
		if _, err := tryLoad(t, "numpy", source, python.Options{}); err == nil || strings.Contains(err.Error(), "<driftscope>") {
			t.Errorf("%s\ngave %v", source, err)
		} else {
			wantText(t, err.Error(), want...)
		}
	}
}

func TestAMissingInterpreterIsNamed(t *testing.T) {
	if _, err := python.Load(t.Context(), write(t, ""), python.Options{Interpreter: "no-such-python"}); err == nil || !strings.Contains(err.Error(), `"no-such-python"`) {
		t.Error(err)
	}
}

func TestTheModelOutlivesAnExceptionACrashAndAHang(t *testing.T) {
	t.Parallel()
	m := load(t, "numpy", bowl("x[0] == 2 and 1/0; x[0] == 3 and ctypes.string_at(0); x[0] == 4 and time.sleep(99); math.exp(x[0])"),
		python.Options{Timeout: 2 * time.Second})
	for x, want := range map[float64][]string{2: {"ZeroDivisionError"}, 3: {"without an answer", "line 5"}, 4: {"no answer in 2s", "problem.timeout"}} {
		if _, _, err := evaluate(t.Context(), m, x); err == nil {
			t.Errorf("no error at %v", x)
		} else {
			wantText(t, err.Error(), want...)
		}
		if f, _, err := evaluate(t.Context(), m, 6); f != 18 || err != nil {
			t.Errorf("after %v: %v, %v", x, f, err)
		}
	}
	if f, _, err := evaluate(t.Context(), m, 1e4); !math.IsNaN(f) || err != nil {
		t.Errorf("an overflow is divergence, not %v, %v", f, err)
	}
}

func TestACancelDoesNotWaitAndItsReplyIsNotMistakenForTheNext(t *testing.T) {
	gate := filepath.ToSlash(filepath.Join(t.TempDir(), "gate"))
	m := load(t, "numpy", bowl("while x[0] == 2 and not os.path.exists('"+gate+"'): time.sleep(0.01)"), python.Options{})
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, _, err := evaluate(ctx, m, 2); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatal(err)
	}
	if err := os.WriteFile(gate, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if f, _, err := evaluate(t.Context(), m, 6); f != 18 || err != nil {
		t.Error(f, err)
	}
}

func TestProcessesServeManyCallersUntilClose(t *testing.T) {
	m := load(t, "numpy", bowl("time.sleep(0.003)"), python.Options{Processes: 3})
	var callers sync.WaitGroup
	for c := range 6 {
		callers.Go(func() {
			for i := range 30 {
				x := float64(100*c + i)
				if _, g, err := evaluate(t.Context(), m, x); err != nil || g[0] != x {
					t.Errorf("at %v: %v, %v", x, g, err)
				}
			}
		})
	}
	callers.Wait()
	_ = m.Close()
	if _, _, err := evaluate(t.Context(), m, 2); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

type lockedBuffer struct {
	sync.Mutex
	strings.Builder
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.Builder.Write(p)
}

func TestPrintsGoToTheOutputAndNotIntoTheProtocol(t *testing.T) {
	var output lockedBuffer
	m := load(t, "numpy", bowl("print('at', x[0]); os.write(1, b'raw')")+"print('loaded')", python.Options{Output: &output, Processes: 2})
	if f, _, err := evaluate(t.Context(), m, 6); f != 18 || err != nil {
		t.Error(f, err)
	}
	_ = m.Close()
	if wantText(t, output.String(), "at 6.0", "raw"); strings.Count(output.String(), "loaded") != 1 {
		t.Error(output.String())
	}
}

func TestRandomnessIsSeededOrNamed(t *testing.T) {
	for source, want := range map[string]string{
		bowl("") + "start = np.random.rand(1) + random.random() + np.random.default_rng().random() + hash('a') % 999": "",
		bowl("") + "start = [os.getpid()]":  "another problem each time it is loaded",
		bowl("x += time.time_ns() % 10**9"): "draws numbers that cannot be seeded",
	} {
		m := load(t, "numpy", source, python.Options{Processes: 2})
		if warnings := strings.Join(m.Warnings, "\n"); len(m.Warnings) != min(1, len(want)) || !strings.Contains(warnings, want) {
			t.Errorf("%s\nwarns %q", source, warnings)
		}
	}
}
