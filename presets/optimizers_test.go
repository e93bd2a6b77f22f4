package presets

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/problems/python/pythontest"
)

const withOptimizer = `format = 1
iterations = 30
trials = 3
problem = {name = "cosh"}
noise = {name = "gaussian"}

[method.theirs]
optax = "own/rules.py:make"
parameters = {b1 = 0.9, betas = [0.5, 1], nesterov = false, kind = "plain"}

[[lane]]
method = "theirs"
`

func TestAnOptimizersTableIsChecked(t *testing.T) {
	s := must(parseText(withOptimizer))(t)
	for set, want := range map[string]string{
		"method.theirs.move=x = x - v":             "method.theirs.move: cannot go with optax",
		"method.theirs.torch=torch.optim.SGD":      "cannot go with torch",
		"method.theirs.optax=lamb":                 `a name to import, such as "optax.lamb"`,
		"method.theirs.optax=optax.lamb(0.1)":      "a name to import",
		"method.theirs.parameters.learning_rate=1": "is the lane's step",
		"method.theirs.parameters.batch=1":         "every lane has a key",
		"lane.1.nesterov=3":                        "true or false",
	} {
		_, err := s.With(assignments(t, set)...)
		checkFault(t, err, want)
	}
}

func TestAnOptimizerNeedsConsentOnceALaneNamesIt(t *testing.T) {
	s := must(parseText(withOptimizer))(t)
	_, err := sharedBuilder.Build(t.Context(), s, nil)
	checkFault(t, err, "test.toml:8: method.theirs.optax: this would run the code in own/rules.py")
	_, err = build(t, with(t, s, "lane.1.method=sgd")).WithEvents(Event{At: 5, Set: assignments(t, "lane.1.method=theirs")})
	checkFault(t, err, "--python")
	_, err = (&Builder{Python: "python3", Limits: Limits{NoFiles: true}}).Build(t.Context(), s, nil)
	checkFault(t, err, "no Python code runs here")
}

func TestAnOptimizerOnABuiltInProblem(t *testing.T) {
	t.Parallel()
	builder, dir := &Builder{Python: pythontest.Interpreter(t, "optax"), Processes: 1}, t.TempDir()
	defer func() { _ = builder.Close() }()
	rules := filepath.Join(dir, "own", "rules.py")
	write := func(path, content string) {
		must(0, os.MkdirAll(filepath.Dir(path), 0o700))(t)
		must(0, os.WriteFile(path, []byte(content), 0o600))(t)
	}
	write(rules, `import optax
def make(learning_rate, b1, betas, nesterov, kind):
    assert (betas, nesterov, kind) == ((0.5, 1.0), False, "plain")
    return optax.adam(learning_rate, b1)
`)
	write(filepath.Join(dir, "race.toml"), withOptimizer+"[[lane]]\nmethod = 'adam'\n")
	s := must(Load(filepath.Join(dir, "race.toml")))(t)
	if saved := string(s.TOML(filepath.Dir(rules))); !strings.Contains(saved, `optax = "rules.py:make"`) || !slices.Contains(s.Inputs(), rules) {
		t.Errorf("it reads %v, and beside its file it is saved as\n%s", s.Inputs(), saved)
	}

	// Both have the same fitted step, and the same noise.
	built := must(builder.Build(t.Context(), with(t, s, "lane.1.b1=0.8", "lane.2.beta1=0.8"), nil))(t)
	run := must(core.Simulate(t.Context(), built.Plan, core.Options{Workers: 1}))(t)
	near := func(a, b float64) bool { return math.Abs(a-b) < 1e-9*b }
	steady := run.Final(0, core.Drift)
	if want := run.Final(1, core.Drift); !slices.EqualFunc(steady, want, near) {
		t.Errorf("optax's adam has the drifts %v, and ours %v", steady, want)
	}
	varying := must(builder.Build(t.Context(), with(t, s, "lane.1.b1=0.8 - k/100"), nil))(t)
	if got := must(core.Simulate(t.Context(), varying.Plan, core.Options{Workers: 1}))(t).Final(0, core.Drift); slices.EqualFunc(got, steady, near) {
		t.Error("a formula for b1 changes nothing")
	}

	write(rules, "import optax\ndef make(learning_rate, **_):\n    return optax.sgd(learning_rate)\n")
	edited := must(builder.Build(t.Context(), built.Scenario, nil))(t)
	if edited.Fingerprint() == built.Fingerprint() {
		t.Error("an edit of the file leaves the fingerprint as it was")
	}
	write(rules, "def make(learning_rate, **_):\n    return 1 / 0\n")
	_, err := builder.Build(t.Context(), s, nil)
	checkFault(t, err, fmt.Sprintf("method.theirs.optax: %s: line 2: ZeroDivisionError", filepath.Base(rules)))
}
