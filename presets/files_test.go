package presets

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// splitScenario is on a training file and a test file whose columns have other means, and a level of their own.
func splitScenario(t *testing.T, typed ...string) *Scenario {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"train.csv": "a,b,k,y\n1,0,oak,no\n2,3,elm,yes\n4,0,oak,yes\n5,0,elm,no\n7,1,oak,yes\n3,0,elm,no\n2,0,oak,no\n",
		"test.csv":  "a,b,k,y\n9,0,oak,yes\n0,2,ash,no\n6,0,elm,yes\n1,0,elm,no\n8,4,oak,yes\n",
		"other.csv": "a,c,k,y\n9,0,oak,yes\n",
		"s.toml": "format = 1\niterations = 5\ntrials = 2\n[[lane]]\nmethod = 'sgd'\nschedule = 'constant'\nstep = 0.5\n" +
			"[problem]\nname = 'logistic'\ndata = 'train.csv'\ncategorical = 'auto'\nstandardize = true\nl2 = 0.1\n",
	} {
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))(t)
	}
	s := must(Load(filepath.Join(dir, "s.toml")))(t)
	for i := range typed {
		typed[i] = strings.Replace(typed[i], "DIR", dir, 1)
	}
	return with(t, s, typed...)
}

func finalMetric(t *testing.T, b *Built, name string) float64 {
	t.Helper()
	metric, found := b.Plan.Metrics.Named(name)
	if !found {
		t.Fatalf("no %s", name)
	}
	return simulate(t, b).Report(0).Now.Stat(metric).Mean
}

// The values are those of five gradient steps in NumPy.
func TestHeldOutMetrics(t *testing.T) {
	const test, reading = "problem.test_data=DIR/test.csv", "problem.positive=yes"
	const typed = "problem.loss=let w = sum(x[i]^2); softplus(-y*(z + bias)) + 0.05*(w + bias^2)"
	for _, c := range []struct {
		keys           []string
		loss, accuracy float64
	}{
		{[]string{test, "problem.intercept=true"}, 0.4372832523362, 0.8},
		{[]string{test, "problem.name=finite-sum", "problem.l2=0", reading, "problem.extra=bias", typed}, 0.4372832523362, 0.8},
		{[]string{test, "problem.name=least-squares"}, 0.8767550342593, 0.6},
	} {
		b := build(t, splitScenario(t, c.keys...))
		loss, accuracy := finalMetric(t, b, "test_loss"), finalMetric(t, b, "test_accuracy")
		if !(math.Abs(loss-c.loss) < 1e-11) || accuracy != c.accuracy {
			t.Errorf("%q: loss %v, accuracy %v", c.keys, loss, accuracy)
		}
	}
}

func TestTheSeedDrawsTheTestRows(t *testing.T) {
	s, losses := splitScenario(t, "problem.test_share=0.34"), map[float64]bool{}
	for _, seed := range []string{"problem.seed=1", "problem.seed=2", "problem.seed=3"} {
		kept := build(t, with(t, s, seed))
		fresh := must(new(Builder).Build(t.Context(), kept.Scenario, nil))(t)
		loss := finalMetric(t, kept, "test_loss")
		if kept.Plan.Problem.Rows() != 5 || loss != finalMetric(t, fresh, "test_loss") {
			t.Errorf("%s: %d rows, and a loss of %v that a new builder does not give", seed, kept.Plan.Problem.Rows(), loss)
		}
		losses[loss] = true
	}
	if len(losses) == 1 {
		t.Error("every seed gives the same loss")
	}
}

func TestFaultsOfTestRowsNameTheirKey(t *testing.T) {
	for typed, want := range map[string][]string{
		"problem.test_data=DIR/other.csv": {"problem.test_data: ", `other.csv: line 1: column 2 is named "c", and in the training data "b"`},
		"problem.test_share=0.01":         {"problem.test_share: ", "leaves 0 to test on"},
	} {
		_, err := sharedBuilder.Build(t.Context(), splitScenario(t, typed), nil)
		if err == nil || !strings.Contains(err.Error(), want[0]) || !strings.Contains(err.Error(), want[1]) {
			t.Errorf("%s: %v", typed, err)
		}
	}
}

func TestAHugeListIsRefusedBeforeItIsParsed(t *testing.T) {
	_, err := parseText("format = 1\n[problem]\nname = 'cosh'\nstart = [" + strings.Repeat("0,", 500_000))
	if err == nil || !strings.Contains(err.Error(), "test.toml:4: the lists are past the limit") {
		t.Errorf("got %v", err)
	}
}
