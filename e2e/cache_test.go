package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

const cachedScenario = `iterations = 64
trials = 3
problem = { name = "least-squares", data = "rows.csv" }
noise = { name = "sampling" }
lane = [{ method = "sgd", step = 0.01 }, { method = "mine", step = 0.01 }]
method.mine.move = "x = x - step*v/2"
`

func TestShardsAndACacheGiveTheBitsOfOneProcess(t *testing.T) {
	const cellsOfALane = 4
	for _, command := range []string{
		"map s.toml --json --grid lane.*.step=0.01,10 --grid lane.*.batch=1,2",
		"rates s.toml --json --horizons 8,16,32,64",
	} {
		t.Run(strings.Fields(command)[0], func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			write := func(name, content string) { check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)) }
			run := func(flags string) (string, error) {
				cmd := exec.Command("driftscope", strings.Fields(command+flags)...)
				cmd.Dir = dir
				output, err := cmd.Output()
				return string(output), err
			}
			entries := func() []string {
				paths, _ := filepath.Glob(filepath.Join(dir, "cache", "*", "*"))
				return paths
			}
			// computes checks the result against one with no cache, and counts the entries that it writes.
			computes := func(when string, want int) {
				t.Helper()
				longAgo := time.Unix(1e9, 0)
				for _, path := range entries() {
					check(t, os.Chtimes(path, longAgo, longAgo))
				}
				cached, err := run(" --cache cache")
				check(t, err)
				plain, err := run("")
				check(t, err)
				written := slices.DeleteFunc(entries(), func(path string) bool {
					info, err := os.Stat(path)
					return err == nil && info.ModTime().Equal(longAgo)
				})
				if cached != plain || len(written) != want {
					t.Errorf("%s: computed %d cells, want %d; the same result: %t", when, len(written), want, cached == plain)
				}
			}
			write("s.toml", cachedScenario)
			write("rows.csv", "a,y\n1,3\n2,5\n4,1\n")

			var shards errgroup.Group
			for _, share := range []int{1, 2, 3, 3} { // a scheduler may start a job twice
				shards.Go(func() error {
					printed, err := run(fmt.Sprintf(" --cache cache --shard %d/3", share))
					if printed != "" {
						t.Errorf("a shard printed %s", printed)
					}
					return err
				})
			}
			check(t, shards.Wait())
			computes("after the shards", 0)

			check(t, os.Truncate(entries()[0], 100))
			check(t, os.Truncate(entries()[1], 0))
			computes("with torn entries", 2)

			write("s.toml", strings.Replace(cachedScenario, "v/2", "v/3", 1))
			computes("with a changed rule", cellsOfALane)
			write("rows.csv", "a,y\n1,3\n2,5\n4,2\n")
			computes("with changed data", 2*cellsOfALane)
		})
	}
}
