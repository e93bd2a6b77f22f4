package presets

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFingerprintFollowsAllThatDecidesAResult(t *testing.T) {
	const scenario = `title = "one"
iterations = 20
problem = { name = "least-squares", data = "rows.csv" }
lane = [{ method = "sgd", step = 0.01, label = "first" }, { method = "mine", step = 0.02 }]
event = [{ at = 5, set = { "lane.1.step" = 0.03 }, say = "longer" }]
metric.far.value = "norm(x)"
method.mine = { parameters = { c = 2 }, state = { m = 0 }, move = "m = v/c + m/2; x = x - step*m" }
`
	const rows = "a,y\n1,3\n2,5\n4,1\n"
	fingerprint := func(old, changed string) string {
		dir := t.TempDir() // another each time, since a file's place is no part of it
		for name, content := range map[string]string{"s.toml": scenario, "rows.csv": rows} {
			content = strings.Replace(content, old, changed, 1)
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		return build(t, must(Load(filepath.Join(dir, "s.toml")))(t)).Fingerprint()
	}
	first := fingerprint("", "")
	for _, c := range []struct {
		old, changed string
		counts       bool
	}{
		{`"one"`, `"two"`, false},
		{`"first"`, `"other"`, false},
		{`"longer"`, `"bolder"`, false},
		{"iterations = 20", "iterations = 2e1\nseed = 1", false},
		{"iterations = 20", "iterations = 20\nseed = 2", true},
		{"iterations = 20", "iterations = 20\ndiverge_at = 1e100", true},
		{"iterations = 20", "iterations = 20\ntarget = { far = 1 }", true},
		{"step = 0.02", "step = 0.04", true},
		{"at = 5", "at = 6", true},
		{"0.03", "0.05", true},
		{"norm(x)", "norm(v)", true},
		{"c = 2", "c = 3", true},
		{"m = 0", "m = 1", true},
		{"m/2", "m/3", true},
		{"4,1", "4,2", true},
	} {
		if differs := fingerprint(c.old, c.changed) != first; differs != c.counts {
			t.Errorf("%s in place of %s: another fingerprint is %t", c.changed, c.old, differs)
		}
	}
}
