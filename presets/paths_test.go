package presets

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// talk loads, by its absolute path, a scenario in a folder beside the working directory. Both have an a.csv.
func talk(t *testing.T) (s *Scenario, folder string) {
	top := realDir(t.TempDir())
	folder = filepath.Join(top, "private")
	for path, content := range map[string]string{
		"private/talk.toml": "format = 1\n[problem]\nname = 'least-squares'\ndata = 'a.csv'\n[[lane]]\nmethod = 'sgd'",
		"private/a.csv":     "1,2\n3,5\n", "private/b.csv": "1,2\n3,5\n4,4\n", "work/a.csv": "1,2\n3,5\n4,4\n7,1\n",
	} {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(top, path)), 0o700))(t)
		must(0, os.WriteFile(filepath.Join(top, path), []byte(content), 0o600))(t)
	}
	t.Chdir(filepath.Join(top, "work"))
	return must(Load(filepath.Join(folder, "talk.toml")))(t), folder
}

func TestWhereAPathStarts(t *testing.T) {
	s, folder := talk(t)
	edit := func(s *Scenario, path string) *Scenario {
		return must(s.With(Assignment{Key: "problem.data", Value: Edited(Text(path))}))(t)
	}
	set := with(t, s, "problem.data=a.csv")
	for how, c := range map[string]struct {
		scenario *Scenario
		rows     int
	}{
		"written": {s, 2}, "edited": {edit(s, "b.csv"), 3}, "set": {set, 4}, "set, then edited": {edit(set, "./a.csv"), 4},
	} {
		if rows := build(t, c.scenario.At(0)).Plan.Problem.Rows(); rows != c.rows {
			t.Errorf("%s: read the file of %d rows, not that of %d", how, rows, c.rows)
		}
		if !slices.Contains(c.scenario.Inputs(), filepath.Join(folder, "a.csv")) {
			t.Errorf("%s: the scenario's own data is not among %q", how, c.scenario.Inputs())
		}
	}
	if saved := string(with(t, s, "problem.start_file=x.npy").TOML(folder)); !strings.Contains(saved, `"a.csv"`) || !strings.Contains(saved, `"../work/x.npy"`) {
		t.Errorf("it is saved as\n%s", saved)
	}
}

func TestAFaultShowsNoFolder(t *testing.T) {
	s, _ := talk(t)
	for typed, want := range map[string]string{
		"problem.target=9": "talk.toml:4: problem.data: a.csv: ", "problem.data=none.csv": " none.csv: ", "problem.start_file=x.npy": ": x.npy: ",
	} {
		_, err := sharedBuilder.Build(t.Context(), with(t, s, typed), nil)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), string(filepath.Separator)) {
			t.Errorf("%s: %v", typed, err)
		}
	}
}
