package presets

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftscope/core/coretest"
)

func tableScenario(t *testing.T, file string, keys ...string) *Scenario {
	t.Helper()
	problem := "name = 'least-squares'\n"
	if strings.HasPrefix(strings.Join(keys, ""), "name") {
		problem = ""
	}
	return must(parseText("format = 1\n[[lane]]\nmethod = 'sgd'\n[problem]\ndata = 'testdata/tables/" + file + "'\n" + problem + strings.Join(keys, "\n")))(t)
}

// The tables are made up, in the shapes that pandas, R, Excel, Kaggle and the LIBSVM site produce.
// The minima are from NumPy and scikit-learn.
func TestTablesAsPeopleSaveThem(t *testing.T) {
	const plain, logistic = 0.0519044221109, "name = 'logistic'\nl2 = 0.01"
	const indexed, beams = 0.107521965328, 0.485279649104
	for _, c := range []struct {
		file, keys string
		needs      string // the refusal without it must name its key
		rows, dim  int
		fStar      float64
		says       string
	}{
		{"arff-comment.arff", "", "", 12, 3, plain, "from ARFF"},
		{"categorical.csv", "", "categorical = ['kind']", 12, 5, 0.611042712633, `3 in column 1 ("kind")`},
		{"categorical.csv", "", "categorical = 'auto'", 12, 5, 0.611042712633, "Read 12 rows and 5 features"},
		{"date-time.csv", "drop = ['t']", "", 4, 2, math.NaN(), `the target is column 3 ("y")`},
		{"excel-cp1252.csv", "target = 'Température'", "encoding = 'windows-1252'", 12, 3, plain, "Température"},
		{"excel-thousands-de-tab.csv", "l2 = 1", "decimal = ','", 12, 2, 2.7645872757, ""},
		{"hash-first-cell-named.csv", "target = 'y'\ndrop = '#'", "", 12, 3, plain, "header on line 1"},
		{"hash-first-cell-named.csv", "target = 'y'", "", 12, 4, math.NaN(), "only counts the rows"},
		{"kaggle-id.csv", "standardize = true\nintercept = true", "drop = []", 12, 5, math.NaN(), "leave it out with drop = [1]"},
		{"kaggle-id.csv", "standardize = true\nintercept = true", "drop = [1]", 12, 4, 0.0384483078775, ""},
		{"libsvm-bz2.bz2", logistic, "", 12, 3, 0.558655832188, "from LIBSVM"},
		{"missing.csv", "", "missing = 'skip'", 10, 3, 0.0328879694265, "Skipped 2 rows"},
		{"numbered-from-1.csv", "", "header = true", 12, 3, plain, "header on line 1"},
		{"pandas-index-default-header-drop.csv", "drop = [1]", "header = true", 12, 3, plain, ""},
		{"pandas-numbered-drop.csv", "drop = ['1']", "", 12, 2, 17.786134435, ""},
		{"ragged-tabs.txt", "", "", 12, 3, plain, "no header"},
		{"three-classes.csv", logistic, "positive = 'oak'", 12, 3, 0.431587236056, `"oak" is read as +1`},
		{"true-false.csv", "", "", 12, 3, 0.58626970394, ""},

		{"arff-level-na.arff", "missing = 'skip'", "categorical = 'auto'", 6, 3, 2.79280432309, "No row is skipped"},
		{"arff-tabs.arff", "", "", 6, 2, 3.46432307834, ""},
		{"concat.csv", logistic, "header = true", 7, 2, math.NaN(), ""},
		{"dose.csv", "standardize = true\nintercept = true", "", 10, 3, 0.881672679074, `constant: column 2 ("dose")`},
		{"hash.csv", "drop = [1]", "", 40, 2, indexed, ""},
		{"id-last.csv", "", "target = 3\ndrop = [4]", 40, 2, indexed, ""},
		{"id-shuffled.csv", "", "drop = [1]", 40, 2, indexed, ""},
		{"index.csv", "", "", 40, 2, indexed, "an index with no name"},
		{"keel.dat", "", "", 6, 2, beams, `the target is column 1 ("sag")`},
		{"labels-first.arff", "", "", 6, 3, 0.0520287823132, `the target is column 1 ("broke0")`},
		{"nominal.arff", logistic + "\ncategorical = 'auto'", "", 12, 4, math.NaN(), ""},
		{"nominal.arff", logistic, "", 12, 2, math.NaN(), "are read as numbers"},
		{"ones.csv", "standardize = true", "", 12, 2, 1.74846651119, "leaves what is constant"},
		{"preamble.dat", "", "", 6, 2, beams, "header on line 9"},
		{"quoted.arff", logistic, "categorical = [2]", 4, 3, math.NaN(), ""},
		{"river.csv", "intercept = true\nmissing_values = [-999]", "missing = 'skip'", 13, 3, 0.103654419264, "Skipped 3 rows"},
		{"rtable.txt", "", "", 6, 2, beams, ""},
		{"table.npy", "", "", 6, 2, beams, "from a NumPy array"},
		{"target-first.csv", "", "target = 1", 40, 2, indexed, ""},
		{"years.csv", "", "header = true", 40, 2, 132.191457741, ""},
		{"years.csv", "target = 2021", "", 40, 2, 132.191457741, "header on line 1"},
		{"years.csv", "header = false\nintercept = true", "", 41, 3, math.NaN(), "and 1 in the intercept"},
	} {
		if key, _, needed := strings.Cut(c.needs, "="); needed {
			if _, err := sharedBuilder.Build(t.Context(), tableScenario(t, c.file, c.keys), nil); err == nil || !strings.Contains(err.Error(), key) {
				t.Errorf("%s without %s: %v", c.file, c.needs, err)
			}
		}
		b := build(t, tableScenario(t, c.file, c.keys, c.needs))
		p, said := b.Plan.Problem, strings.Join(append(b.Notes, b.Warnings...), " ")
		if rows := p.Rows(); rows != c.rows || p.Dim() != c.dim ||
			math.Abs(p.Constants.FStar.Value/c.fStar-1) > 1e-10 || !strings.Contains(said, c.says) {
			t.Errorf("%s with %q: %d × %d, f* = %v; said %s", c.file, c.keys+c.needs, rows, p.Dim(), p.Constants.FStar.Value, said)
		}
	}
}

func TestAnotherObjectiveDoesNotReadTheFileAgain(t *testing.T) {
	dir := dataScenario(t, 21)
	s, builder := must(Load(filepath.Join(dir, "s.toml")))(t), new(Builder)
	check := func(wantRead bool, typed ...string) {
		t.Helper()
		read := false
		got := must(builder.Build(t.Context(), with(t, s, typed...), func(doing string, _ float64) {
			read = read || strings.Contains(doing, "constants")
		}))(t)
		fresh := must(new(Builder).Build(t.Context(), got.Scenario, nil))(t)
		if read != wantRead || got.Plan.Problem.Constants != fresh.Plan.Problem.Constants || len(got.Notes) != len(fresh.Notes) {
			t.Errorf("%v: read %v; %+v, and afresh %+v", typed, read, got.Plan.Problem.Constants, fresh.Plan.Problem.Constants)
		}
	}
	check(true, "problem.l2=1")
	check(false, "problem.l2=2")
	check(false, "problem.start=3")
	check(true, "problem.standardize=true")
	must(0, os.WriteFile(filepath.Join(dir, "d.csv"), []byte("id;y;a\nr;1;2\ns;2;3\n"), 0o600))(t)
	check(true, "problem.l2=3")
}

func TestFiniteSum(t *testing.T) {
	const keys = "name = 'finite-sum'\npositive = 'oak'\n"
	logistic := build(t, tableScenario(t, "three-classes.csv", "name = 'logistic'\npositive = 'oak'\nl2 = 0.01")).Plan.Problem
	typed := build(t, tableScenario(t, "three-classes.csv", keys+"loss = 'log(1 + exp(-y*z)) + 0.005*sum(x[i]^2) + (eta - 2)^2'\nextra = ['eta']")).Plan.Problem
	if got := coretest.Value(typed, append(logistic.Minimizer, 3)); typed.Dim() != 4 || math.Abs(got-1.431587236056) > 1e-11 {
		t.Errorf("dim %d, f = %v", typed.Dim(), got)
	}
	for set, want := range map[string]string{
		"loss = 'sofplus(z)'":     "problem.loss: column 1",
		"loss = 'log(z - 1)'":     "not a number at the start",
		"extra = ['z']":           "problem.extra: z already has a meaning",
		"extra = ['eta', 'eta']":  "problem.extra: eta already has a meaning",
		"loss = 'sum(z*x[i])'":    "differs from row to row",
		"loss = 'z*eta'\nl2 = 10": `unknown name "eta"`,
	} {
		s, err := parseText("format = 1\n[[lane]]\nmethod = 'sgd'\n[problem]\ndata = 'testdata/tables/three-classes.csv'\n" + keys + set)
		if err == nil {
			_, err = sharedBuilder.Build(t.Context(), s, nil)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", set, err)
		}
	}
}
