package python_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/noise"
	"driftscope/core/schedule"
	"driftscope/problems/python"
)

// As in the files of testdata/optimizers.
const updates, batch, warmup, peakStep = 12, 4, 5, 0.05

// A bench is one of those files, in one interpreter.
type bench struct {
	*python.Model
	library, path string
}

func newBench(t *testing.T, library, file string) bench {
	path := filepath.Join("testdata", "optimizers", file)
	m, err := python.Load(t.Context(), path, optionsFor(t, library, python.Options{Init: "reference", Unchecked: true}))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = m.Close() })
	return bench{m, library, path}
}

// try loads an optimizer of the library or, if its name has no dot, of the file.
func (b bench) try(t *testing.T, name, settings string) (*python.Optimizer, error) {
	spec := python.OptimizerSpec{Library: b.library, Name: name}
	if !strings.Contains(name, ".") {
		spec.Path = b.path
	}
	return b.Optimizer(t.Context(), spec, json.RawMessage(settings), b.Start)
}

func (b bench) lane(t *testing.T, name, settings string) core.Lane {
	t.Helper()
	o, err := b.try(t, name, settings)
	if err != nil {
		t.Fatal(err)
	}
	return core.Lane{
		Method: o.Method(name, json.RawMessage(settings)), Batch: batch,
		Schedule: schedule.Shaped{Schedule: schedule.Constant{Step: peakStep, Mix: 1}, Warmup: warmup},
	}
}

// plan takes the rows in order, as the plain loops do. Its two trials take turns in the one process.
func (b bench) plan(lanes ...core.Lane) core.Plan {
	return core.Plan{
		Problem: &core.Problem{Objective: b.Model, Start: b.Start}, Noise: noise.Sampling{Order: noise.Cyclic},
		Lanes: lanes, Iterations: updates, Stride: updates, Trials: 2,
	}
}

func simulate(t *testing.T, plan core.Plan) *core.Run {
	t.Helper()
	run, err := core.Simulate(t.Context(), plan, core.Options{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func (b bench) wantPlainLoop(t *testing.T, loop int, plan core.Plan) {
	t.Helper()
	want, err := b.FreshStart(uint64(loop+1), func() bool { return false })
	if err != nil {
		t.Fatal(err)
	}
	got, _ := simulate(t, plan).Iterate(0, 1)
	if got == nil || !(floats.Distance(got, want, math.Inf(1)) < 1e-6) || floats.Distance(want, b.Start, 2) < 1e-2 {
		t.Errorf("%s ends at\n%.7f, and the plain loop at\n%.7f", plan.Lanes[0].Method.Name, got, want)
	}
	rewindable, _ := core.NewRun(plan, core.Options{Workers: 1}) // so its state is saved at every update
	if err := rewindable.Advance(t.Context(), updates); err != nil {
		t.Fatal(err)
	}
	if saved, _ := rewindable.Iterate(0, 1); !slices.Equal(saved, got) {
		t.Errorf("%s ends at\n%v with its state saved, and at\n%v with it kept", plan.Lanes[0].Method.Name, saved, got)
	}
}

func TestOptimizersOfOptax(t *testing.T) {
	t.Parallel()
	b := newBench(t, "optax", "in_jax.py")
	for i, o := range [][2]string{
		{"optax.lamb", `{"weight_decay": 0.1}`}, {"optax.adafactor", `{"min_dim_size_to_factor": 2}`}, {"masked", `{"decay": 0.5}`},
	} {
		b.wantPlainLoop(t, i, b.plan(b.lane(t, o[0], o[1])))
	}
	_, err := b.try(t, "optax.lbfgs", "{}")
	wantText(t, fmt.Sprint(err), "needs value_fn")
}

func TestOptimizersOfPyTorch(t *testing.T) {
	t.Parallel()
	const adamW = `{"betas": [0, 0.9], "weight_decay": %d, "amsgrad": true}`
	b := newBench(t, "torch", "in_torch.py")
	plain := [][2]string{
		{"torch.optim.AdamW", fmt.Sprintf(adamW, 1)}, {"torch.optim.RMSprop", `{"momentum": 0.5}`}, {"torch.optim.Adafactor", "{}"},
		{"muon", "{}"}, {"torch.optim.LBFGS", `{"max_iter": 3, "line_search_fn": "strong_wolfe"}`}, {"Sharp", "{}"},
		{"fine_tune", "{}"},
	}
	t.Run("a frozen tensor stays trained in other lanes", func(t *testing.T) {
		b.lane(t, "fine_tune", "{}")
		b.wantPlainLoop(t, 1, b.plan(b.lane(t, plain[1][0], plain[1][1])))
	})
	t.Run("plain loops", func(t *testing.T) {
		for i, o := range plain {
			b.wantPlainLoop(t, i, b.plan(b.lane(t, o[0], o[1])))
		}
	})
	t.Run("a new number keeps the state", func(t *testing.T) {
		plan := b.plan(b.lane(t, plain[0][0], plain[0][1]))
		plan.Changes = []core.Change{{At: 6, Lanes: map[int]core.Lane{0: b.lane(t, plain[0][0], fmt.Sprintf(adamW, 3))}}}
		b.wantPlainLoop(t, len(plain), plan)
		plan = b.plan(b.lane(t, "fine_tune", "{}"))
		plan.Changes = []core.Change{{At: 6, Lanes: map[int]core.Lane{0: b.lane(t, "fine_tune", `{"head": 0.5, "clip": 0.5}`)}}}
		b.wantPlainLoop(t, len(plain)+1, plan)
	})
	t.Run("billing", func(t *testing.T) { b.testBilling(t) })
	t.Run("swap and rewind", func(t *testing.T) { b.testRewind(t) })
	t.Run("kept states are freed", func(t *testing.T) { b.testFreeing(t) })
	t.Run("failures", func(t *testing.T) { b.testFailures(t) })
}

func (b bench) testBilling(t *testing.T) {
	plan := b.plan(b.lane(t, "torch.optim.RMSprop", "{}"), b.lane(t, "Sharp", "{}"))
	run := simulate(t, plan)
	if one, two := run.Final(0, core.Calls)[0], run.Final(1, core.Calls)[0]; one != batch*(1+updates) || two != batch*(1+2*updates) {
		t.Errorf("the lanes were billed %g and %g", one, two)
	}
	plan.Budget = 6 * batch // which ends between the two gradients of Sharp's third update
	if now := simulate(t, plan).Report(1).Now; now.K != 2 || now.Alive != 2 {
		t.Errorf("within the budget, %d trials made %d updates", now.Alive, now.K)
	}
}

func (b bench) testRewind(t *testing.T) {
	sharp := b.lane(t, "Sharp", "{}")
	builtIn := core.Lane{Method: method.SGD(), Schedule: sharp.Schedule, Batch: batch}
	plan := b.plan(builtIn, b.lane(t, "Langevin", `{"momentum": 0.5}`))
	plan.Changes = []core.Change{{At: 3, Lanes: map[int]core.Lane{0: sharp}}}
	whole := simulate(t, plan)
	run, _ := core.NewRun(plan, core.Options{Workers: 1})
	var saved core.Snapshot
	_ = run.Advance(t.Context(), 6)
	run.Save(&saved)
	_ = run.Advance(t.Context(), 9)
	run.Restore(&saved)
	_ = run.Advance(t.Context(), updates)
	for lane := range plan.Lanes {
		if got, want := run.Final(lane, core.Drift), whole.Final(lane, core.Drift); !slices.Equal(got, want) {
			t.Errorf("lane %d has the drifts %v after a rewind, and %v without", lane, got, want)
		}
	}
	if drifts := whole.Final(1, core.Drift); drifts[0] == drifts[1] {
		t.Error("the trials share the optimizer's random numbers")
	}
}

func (b bench) testFreeing(t *testing.T) {
	const alive, tries = 2, 50 // one for each trial
	plan := b.plan(b.lane(t, "Census", "{}"))
	census := func() float64 {
		runtime.GC()
		x, _ := simulate(t, plan).Iterate(0, 0)
		return x[0]
	}
	if first := census(); first != alive {
		t.Fatalf("%g optimizers are alive in a first run", first)
	}
	for range tries { // cleanups take their time
		if census() == alive {
			return
		}
	}
	t.Error("the optimizers of finished runs stay alive")
}

func (b bench) testFailures(t *testing.T) {
	source, _ := os.ReadFile(b.path)
	before, _, _ := strings.Cut(string(source), `raise ValueError("it broke")`)
	_, err := core.Simulate(t.Context(), b.plan(b.lane(t, "Brittle", "{}")), core.Options{})
	wantText(t, fmt.Sprint(err), fmt.Sprintf("in_torch.py: line %d: ValueError: it broke", 1+strings.Count(before, "\n")), "Traceback")
	for name, want := range map[string]string{
		"torch.optim.Muon": "2D parameters", "torch.optim.Adamw": "has no torch.optim.Adamw", "rows": "a class or a function", "loss": "Error",
	} {
		_, err := b.try(t, name, "{}")
		wantText(t, fmt.Sprint(err), want)
	}
	simulate(t, b.plan(b.lane(t, "torch.optim.SGD", "{}"))) // the process has survived
}
