//go:build unix

package e2e

import (
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const oddScenario = `iterations = 1000
problem = { name = "dish", centre_file = "centre.txt" }
noise = { name = "hiss" }
lane = [{ method = "zigzag" }]
event = [{ at = 100, pause = true }]
view = { seconds = 0.01 }
`

func oddFolder(t *testing.T) string {
	dir := t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, "in"), 0o700))
	check(t, os.WriteFile(filepath.Join(dir, "in", "centre.txt"), []byte("3\n"), 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "in", "odd.toml"), []byte(oddScenario), 0o600))
	return dir
}

func runOdd(dir string, args ...string) (string, error) {
	cmd := exec.Command("driftscope-odd", args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// lastGradient reads the end of the curve in a CSV file.
func lastGradient(t *testing.T, path string) string {
	written, err := os.ReadFile(path)
	check(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(written))).ReadAll()
	check(t, err)
	return rows[len(rows)-1][slices.IndexFunc(rows[0], func(name string) bool { return strings.HasPrefix(name, "grad_norm") })]
}

func TestRegisteredEntriesServeKeysEditorSaveAndReplay(t *testing.T) {
	dir := oddFolder(t)
	c := launchProgram(t, "driftscope-odd", dir, "play", "in/odd.toml", "--set", "view.seconds=86400", "--set", "iterations=200")
	c.see("zigzag").press(" ").see("paused")
	c.press("G").see("G 8").press("B").see("B 2").press("]").see("pace 0.01 → 0.02|step 0.0.* → 0.0")
	c.press("e").see("zigzag: an odd method").press("\x1b[B").see("▸ beta").press("5\r").see("beta 3 → 5")
	c.press("\x1b").see("gradient norm ‖")
	c.press(".").see("1 / 200").press("nbg0\r").see("noise bg0 +B 1 +G 8").press("nhiss\r").see("noise hiss +B 2 +G 8")
	c.press(" ++++++++++").see("press a key").press(" ").see("finished")
	c.press("wsaved.toml\r").see("Saved").press("Ewatched.csv\r").see("Exported")

	saved, err := os.ReadFile(filepath.Join(dir, "saved.toml"))
	check(t, err)
	for _, want := range []string{`centre_file = "in/centre.txt"`, `"noise.volume" = 2`, `"noise.swell" = 2`, `"lane.1.pace" = 0.02`, `"lane.1.beta" = 5`} {
		if !strings.Contains(string(saved), want) {
			t.Errorf("the saved scenario lacks %s:\n%s", want, saved)
		}
	}
	if output, err := runOdd(dir, "run", "saved.toml", "--csv", "replayed.csv"); err != nil {
		t.Fatal(err, output)
	}
	if watched, replayed := lastGradient(t, filepath.Join(dir, "watched.csv")), lastGradient(t, filepath.Join(dir, "replayed.csv")); watched != replayed {
		t.Errorf("the run ended at %s, and its replay at %s", watched, replayed)
	}
}

func TestAKeyOfBothMethodAndScheduleIsRefused(t *testing.T) {
	output, err := runOdd(oddFolder(t), "run", "in/odd.toml", "--set", "lane.1.schedule=fixed-beta")
	if want := "zigzag and the schedule fixed-beta both have a key beta"; err == nil || !strings.Contains(output, want) {
		t.Errorf("got %v, %s", err, output)
	}
}
