package worker_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/presets"
	"driftscope/problems/python"
	"driftscope/problems/python/pythontest"
	"driftscope/tui/worker"
)

// onPython starts a paused worker on ½‖x − row‖², whose file calls guard(x) from a module beside it.
func onPython(t *testing.T) (d *driver, write func(name, source string)) {
	dir := t.TempDir()
	write = func(name, source string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("guards.py", "def guard(x): pass")
	write("model.py", `from guards import guard
rows, start = 4, [9.0]
def value_and_grad(x, batch):
    guard(x[0])
    return ((x - batch)**2).mean()/2, x - batch.mean()`)
	builder := &presets.Builder{Python: pythontest.Interpreter(t, "numpy")}
	d = paused(t, fmt.Sprintf(`format = 1
iterations = 30
trials = 2
[problem]
name = "python"
file = %q
[noise]
name = "sampling"
[[lane]]
method = "storm"
schedule = "constant"
step = 0.1
mix = 0.5
[view]
seconds = 0.001`, filepath.Join(dir, "model.py")), worker.Options{Builder: builder})
	t.Cleanup(func() { d.Close(); _ = builder.Close() })
	return d, write
}

func TestAFailingModelStopsTheRunAndARestartReloadsIt(t *testing.T) {
	t.Parallel()
	d, write := onPython(t)
	want := results(d.play().Lanes[0].Report)
	for _, c := range []struct{ source, says string }{
		{"def guard(x): assert x > 5, 'too near'", "AssertionError: too near\nTraceback"},
		{"import os\ndef guard(x): x > 5 or os._exit(3)", "exit status 3"},
		{"def guard(x:", "SyntaxError"},
	} {
		write("guards.py", c.source)
		if f := d.settle(d.Replay()); f.Status != worker.Failed || !strings.Contains(f.Failure, c.says) || f.Scenario == nil {
			t.Fatalf("%s\nleft status %v and %q", c.source, f.Status, f.Failure)
		}
	}
	write("guards.py", "def guard(x): return")
	if f := d.settle(d.Replay()); f.Status != worker.Finished || f.Failure != "" || results(f.Lanes[0].Report) != want {
		t.Errorf("status %v and %q after the repair", f.Status, f.Failure)
	}
}

func TestAForkOfAPythonRunReplaysFromItsSavedScenario(t *testing.T) {
	t.Parallel()
	d, _ := onPython(t)
	d.play()
	d.set(10, "lane.1.method=nstorm")
	played := d.play()
	replayed := d.settle(d.Load(parse(t, string(played.Scenario.TOML("")))))
	if got, want := replayed.Lanes[0].Now.Stat(core.Drift), played.Lanes[0].Now.Stat(core.Drift); got != want || replayed.K != 30 {
		t.Errorf("%v at %d, not %v", got, replayed.K, want)
	}
}

func TestSwapsDoNotWaitForAModel(t *testing.T) {
	t.Parallel()
	d, write := onPython(t)
	gate := filepath.Join(t.TempDir(), "stuck")
	write("guards.py", fmt.Sprintf("import os, time\ndef guard(x):\n    while os.path.exists(%q): time.sleep(0.05)", gate))
	d.settle(d.Replay())
	if err := os.WriteFile(gate, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	d.Pause(false)
	for _, swap := range []presets.Menu{presets.MethodMenu, presets.ScheduleMenu, presets.NoiseMenu} {
		d.Swap(presets.RaiseStep, 0, worker.Now)
		ticket := d.OpenMenu(swap, 1, 0, worker.Now)
		// Had it called the model, only that call's timeout would have ended it, and the model with it.
		if f := d.until(func(f *worker.Frame) bool { return f.Applied >= ticket }); f.K > 0 || f.Built.Plan.Problem.Objective.(*python.Model).Stale() {
			t.Fatalf("swap %v waited for the model", swap)
		}
	}
}
