package python_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/noise"
	"driftscope/core/schedule"
	"driftscope/problems/python"
	"driftscope/problems/python/pythontest"
)

func TestPythonExitsAsAScriptDoes(t *testing.T) {
	const keepsFiles = "\nimport tempfile\nlog = open('log.txt', 'w'); log.write('loaded')\nscratch = tempfile.TemporaryDirectory(dir='.')\n"
	for name, source := range map[string]string{"after a run": bowl("") + keepsFiles, "after a refusal": bowl("1/0") + keepsFiles} {
		path := write(t, source)
		m, err := python.Load(t.Context(), path, optionsFor(t, "numpy", python.Options{Processes: 2}))
		if err == nil {
			_ = m.Close()
		}
		left, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "tmp*"))
		if log, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "log.txt")); string(log) != "loaded" || len(left) > 0 {
			t.Errorf("%s the log is %q, and %v are left", name, log, left)
		}
	}
}

func TestTheFilesThatAModelReadsAreListed(t *testing.T) {
	path := write(t, bowl("")+"import helper\nstart = np.loadtxt('start.txt')[:1]\nopen('log.txt', 'w')")
	put(t, filepath.Join(filepath.Dir(path), "helper.py"), "")
	put(t, filepath.Join(filepath.Dir(path), "start.txt"), "3 4\n")
	m, err := python.Load(t.Context(), path, optionsFor(t, "numpy", python.Options{}))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = m.Close() }()
	var names []string
	for _, file := range m.Files() {
		names = append(names, filepath.Base(file))
	}
	if !slices.Equal(names, []string{"helper.py", "start.txt"}) {
		t.Error(m.Files())
	}
}

func TestStateInAModuleOfAnotherFolderIsSeen(t *testing.T) {
	shared := filepath.ToSlash(t.TempDir())
	put(t, filepath.Join(shared, "counter.py"), "calls = 0")
	m := load(t, "numpy", bowl("counter.calls += 1")+"sys.path.append('"+shared+"'); import counter", python.Options{})
	if !m.Stateful || len(m.Files()) != 1 {
		t.Error(m.Stateful, m.Files())
	}
}

func TestNumbasCacheServesTheUsersOwnImport(t *testing.T) {
	t.Parallel()
	path := write(t, "import numba, numpy as np\nstart = np.ones(2)\n@numba.njit(cache=True)\ndef value_and_grad(x, batch): return (x*x).sum(), 2*x\n")
	m, err := python.Load(t.Context(), path, optionsFor(t, "numba", python.Options{}))
	if err != nil {
		t.Fatal(err)
	}
	_ = m.Close()
	own := exec.CommandContext(t.Context(), pythontest.Interpreter(t, "numba"), "-c",
		"import model; model.value_and_grad(model.start, None); assert model.value_and_grad.stats.cache_hits")
	own.Dir = filepath.Dir(path)
	if output, err := own.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

// The sample's gradient is x plus a normal draw. With a mix of almost 0, STORM's error stays that of
// its first sample only if both of its points see the same draw.
func TestAFilesOwnDrawsArePartOfTheSample(t *testing.T) {
	t.Parallel()
	m := load(t, "numpy", bowl("return x[0]**2/2, x + (np.random.normal() if batch is None or len(batch) < 9 else 0)")+"rows = 9", python.Options{Processes: 2})
	alone := load(t, "numpy", bowl("return x[0]**2/2, x + np.random.normal()"), python.Options{})
	for model, n := range map[*python.Model]core.Noise{m: noise.Sampling{}, alone: alone.WithOwnDraws(noise.None{})} {
		finals := func(iterations, workers int) (errors [2][]float64) {
			lane := core.Lane{Method: method.STORM(), Schedule: schedule.Constant{Step: 0.1, Mix: 1e-12}}
			plan := core.Plan{Problem: &core.Problem{Objective: model, Start: model.Start}, Noise: n, Lanes: []core.Lane{lane, lane}, Iterations: iterations, Trials: 3}
			run, err := core.Simulate(t.Context(), plan, core.Options{Pool: core.NewPool(workers)})
			if err != nil {
				t.Fatal(err)
			}
			return [2][]float64{run.Final(0, core.EstimatorError), run.Final(1, core.EstimatorError)}
		}
		early, late := finals(1, 1), finals(20, 3)
		near := func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }
		if !slices.Equal(late[0], late[1]) || near(late[0][0], late[0][1]) || !slices.EqualFunc(early[0], late[0], near) {
			t.Errorf("the errors are %v after one update and %v after twenty", early, late)
		}
	}
}

// Every call moves the minimum, so the result tells the order of the calls.
func TestAFileWithStateGivesOneResultOnAnyNumberOfWorkers(t *testing.T) {
	t.Parallel()
	finals := func(workers int) []float64 {
		m := load(t, "numpy", bowl("calls.append(1); x -= len(calls)")+"calls = []", python.Options{Processes: workers})
		lane := core.Lane{Method: method.SGD(), Schedule: schedule.Constant{Step: 0.1, Mix: 1}}
		problem := &core.Problem{Objective: m, Start: m.Start, Serial: m.Stateful}
		plan := core.Plan{Problem: problem, Noise: noise.None{}, Lanes: []core.Lane{lane}, Iterations: 20, Trials: 4}
		run, err := core.Simulate(t.Context(), plan, core.Options{Pool: core.NewPool(workers)})
		if err != nil {
			t.Fatal(err)
		}
		return run.Final(0, core.Drift)
	}
	if one, two := finals(1), finals(2); !slices.Equal(one, two) {
		t.Error(one, two)
	}
}

func TestCheckFalseSkipsBothChecks(t *testing.T) {
	m := load(t, "numpy", bowl("return x[0]**2*len(batch), x*len(batch)")+"rows = 9", python.Options{Unchecked: true})
	if err := m.CheckBatch(1); err != nil {
		t.Error(err)
	}
}

func TestAnErrorNamesNoFolder(t *testing.T) {
	_, err := tryLoad(t, "numpy", bowl("np.linalg.inv(np.zeros((2, 2)))"), python.Options{})
	if err == nil || strings.Contains(err.Error(), `File "/`) {
		t.Fatal(err)
	}
	wantText(t, err.Error(), `File "model.py", line 5`, `File "numpy`)
}
