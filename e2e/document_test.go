//go:build unix

package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const ownScenario = `format = 1 # the only one
iterations = 200
problem.name = "convex"
noise.name = "bg0"
view.seconds = 0.01

# the baseline
[[lane]]
method = "sgd"
step = 0.01 # found by hand
`

func withOwnScenario(t *testing.T) (dir, path string) {
	dir = t.TempDir()
	path = filepath.Join(dir, "mine.toml")
	check(t, os.WriteFile(path, []byte(ownScenario), 0o600))
	return dir, path
}

// awaitFile waits until a file has some words.
func awaitFile(t *testing.T, path, words string) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		content, _ := os.ReadFile(path)
		if bytes.Contains(content, []byte(words)) {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s never had %q:\n%s", path, words, content)
		}
	}
}

func TestWorkSurvivesAKill(t *testing.T) {
	t.Parallel()
	dir, _ := withOwnScenario(t)
	c := launch(t, dir, "play", "mine.toml", "--record", "talk.toml").see("finished").press("]").see("started again")
	awaitFile(t, filepath.Join(dir, "talk.toml"), "step = 0.02")
	awaitFile(t, filepath.Join(dir+"-state", "driftscope", "last.toml"), "step = 0.02")
	check(t, c.cmd.Process.Kill())
	launch(t, dir, "play", "--resume").see("unsaved").see(`sgd .* 0\.02 `).press("q").see("driftscope play --resume")
	launch(t, dir, "play", "mine.toml").see("finished").press("[").see("unsaved")
	awaitFile(t, filepath.Join(dir+"-state", "driftscope", "last.toml"), "step = 0.005")
	awaitFile(t, filepath.Join(dir+"-state", "driftscope", "last-1.toml"), "step = 0.02")
}

func TestSavingKeepsEveryComment(t *testing.T) {
	t.Parallel()
	dir, path := withOwnScenario(t)
	launch(t, dir, "play", "mine.toml").see("finished").press("]").see("unsaved").press("w\r").see("That file exists").press("y").see("Saved mine.toml")
	for _, words := range []string{"# the only one", "# the baseline\n[[lane]]", "step = 0.02  # found by hand"} {
		awaitFile(t, path, words)
	}
}

func TestAFileEditedOnDiskIsReloaded(t *testing.T) {
	t.Parallel()
	dir, path := withOwnScenario(t)
	edit := func(step string) {
		check(t, os.WriteFile(path, []byte(strings.Replace(ownScenario, "step = 0.01", "step = "+step, 1)), 0o600))
	}
	c := launch(t, dir, "play", "mine.toml").see("finished").press("]").see(`sgd .* 0\.02 `)
	edit("-1")
	c.see(`Not reloaded: mine.toml:10`).see(`sgd .* 0\.02 `)
	edit("0.07")
	c.see(`sgd .* 0\.07 `).see("u returns to the run that you changed").press("u").see(`sgd .* 0\.02 `)
	c.press("w\r").see("That file exists").press("y").see("Saved mine.toml")
	awaitFile(t, path+".bak1", "step = 0.07")
}

func TestOpeningADataFileTakesTheSettingsThatItsFaultProposes(t *testing.T) {
	t.Parallel()
	dir, _ := withOwnScenario(t)
	check(t, os.WriteFile(filepath.Join(dir, "my rows.csv"), []byte("a,kind,y\n1,M,2\n3,B,4\n5,M,7\n"), 0o600))
	c := launch(t, dir, "play", "mine.toml").see("finished")
	c.press(":open my rows.csv\r").see("--set problem.categorical=2")
	c.press(":open my rows.csv --set 'problem.drop=[2]\r").see("a quote in .* is not closed")
	c.press(":open my rows.csv --set 'problem.drop=[2]' --set iterations=60\r").see("least-squares +d 2").see("/ 60")
}
