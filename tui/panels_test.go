package tui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// covered is a run that paper B's first theorem covers, halted half way.
const covered = `
format = 1
iterations = 2000
trials = 8
[problem]
name = "nonconvex"
[noise]
name = "gaussian"
[[lane]]
method = "storm"
schedule = "average-smooth"
[[lane]]
method = "nsgdm"
schedule = "constant"
step = 0.001
mix = 0.1
[[lane]]
method = "adam"
[view]
seconds = 0.001
[[event]]
at = 1000
pause = true
`

const valley = `
format = 1
iterations = 1500
[problem]
name = "formula"
f = "10*(y - x^2)^2 + (1 - x)^2"
start = [-1.2, 1]
minimizer = 1
[[lane]]
method = "sgd"
step = 0.002
[[lane]]
method = "adam"
step = 0.01
[view]
seconds = 0.001
charts = ["landscape"]
`

var large = setup{width: 160, height: 45}

// down moves the editor to a key.
func (term *terminal) down(key string) *terminal {
	term.t.Helper()
	s := term.worker.Scenario()
	var keys []string
	for _, group := range []string{"lane.1", "noise", "", "problem", "rates", "view"} {
		for _, f := range s.At(s.Iterations()).Fields() {
			if f.Group == group {
				keys = append(keys, f.Key)
			}
		}
	}
	return term.press("home").press(slices.Repeat([]string{"down"}, slices.Index(keys, key))...).see("── " + key + ",")
}

func TestTheoryFollowsTheSettings(t *testing.T) {
	t.Parallel()
	term := start(t, large, covered).see("press a key").press(".", "t")
	term.see("Jiang Thm 1 applies", `bound +E\[mean ‖∇f‖²\] ≤ \d`, "✓ the oracle is mean-square smooth", `N\^-0.67 at worst`, "╌ bound of Jiang Thm 1 at the end")
	term.press("n").see("✗ the noise is not mean-square smooth", "✗ not covered since k = 1001").press("esc").see("Jiang Thm 1 applies")
	term.press("B").see("Jiang Thm 1 does not apply", `✗ .*B = 0.1`).press("u")
	term.press("tab").see("Upadhyay Thm 3 applies", `reach +2 < distance 6.32.*cannot arrive`)
	term.press("tab").see("neither paper analyses this method").press("t").see("gradient norm")
}

func TestPickerFiltersAndPlays(t *testing.T) {
	t.Parallel()
	term := play(t, quick).see("finished").press("p").see("▸ test", "tour +Start here")
	term.enter("q!").see("Nothing has those words").press("enter", "ctrl+u")
	term.enter("CUBIC").see("▸ cubic", "reach").lose("tour").press("enter").see("driftscope +The cubic", "gradient norm")
	term.press("p", "enter").see("A small race", "finished")
}

func TestEditorChangesARunInFlight(t *testing.T) {
	t.Parallel()
	term := paused(t, large).press("e").down("lane.1.step").see("changes in mid-run", "a number > 0")
	term.enter("-3").press("enter").see("must be a number > 0, not -3")
	term.press("ctrl+u").enter("0.003").press("enter").see(`1,001 +lane 1: step 0.01 → (0.003|3e-3)`).lose("must be")
	term.down("lane.1.method").press("enter").enter("nsto").press("tab", "enter").see("sgd → nstorm")
	term.down("lane.1.carry").press("right", "enter").see("carry +true", "enter change").press("delete").see("carry +false")
	term.down("lane.1.schedule").press("enter").enter("custom").press("enter").see("sgd → nstorm, custom")
	term.down("lane.1.step").press("enter").enter("0.1/(k+").press("enter").see(`column 5 .* never closed\n`).enter("1)").press("enter").see(`nstorm custom .* 1e-4`)
	term.press("tab").see("lane 2 +method +nsgdm", "── lane.2.").press("esc").see("gradient norm")
}

func TestEditorForksAtTheCursor(t *testing.T) {
	t.Parallel()
	term := paused(t, large).press("home", "e").down("noise.g").see("forks the run at 0")
	term.enter("3").press("enter").see(`▲ 0 +G 1 → 3`).lose("looking back")
}

func TestEditorChangesTheProblem(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "d.csv")
	if err := os.WriteFile(file, []byte("name,a,y\nu,1,2\nv,2,4.5\nw,3,6\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	term := start(t, large, covered).see("press a key").press("e").down("trials").see("restarts the run").enter("3").press("enter").see("3 trials")
	term.down("problem.name").press("enter").enter("formula").press("enter").see(`f = 100.* d 2`, "back to their defaults.*lane.1.schedule")
	term.down("problem.f").press("enter").enter("sum(x[i]^2)").press("enter").see(`f = sum\(x\[i\]\^2\) +d 10`)

	term.down("problem.name").press("enter").enter("least-squares").press("enter").see("problem.data, not applied yet")
	term.enter(file).press("enter").see("line 2", "drop")
	term.press("down", "down").see("problem.drop,").enter("1").press("enter").see("least-squares +d 1").lose("not applied")
}

func TestEditorChangesTheView(t *testing.T) {
	t.Parallel()
	term := paused(t, large).press("e").down("view.x_axis").press("right", "enter").see("x_axis +calls").lose("enter apply")
	term.press("esc").see("oracle calls", "1,001 / 2,000")
}

func TestRatesFillInAndStop(t *testing.T) {
	t.Parallel()
	term := start(t, large, covered).see("press a key").press(".", "R")
	term.see("a fresh run at each", `storm +-0\.\d\d!? +\[-0\.\d+, -0\.\d+\] +-0.67`)
	term.press("B").see("of earlier settings").press("enter").see(`storm +-0\.\d\d!? +\[.*\] +– `)

	long := strings.NewReplacer("2000", "1e9", "at = 1000", "at = 0", "[view]", "[rates]\nhorizons = [10, 100, 1e9]\n[view]").Replace(covered)
	play(t, long).see("press a key").press("R").see("2 of 3 horizons", `storm +-\d`).press("x").see("stopped after 2 of 3")
	play(t, "format = 1\nbudget = 99"+strings.TrimPrefix(quick, "\nformat = 1")).see("finished").press("R").see("against budget", `nsgdm +-\d`)
}

func TestLandscape(t *testing.T) {
	t.Parallel()
	term := start(t, large, valley).see("finished", `landscape +f\(x, y\)`, `x0 \+`, `x\*`, "[⠁-⣿]{3}")
	term.press("home").lose("[⠁-⣿]").press("esc").see("[⠁-⣿]")
	term.press("t").lose("landscape +f").press("esc").see("landscape +f").press("l").see("gradient norm").press("l").see("landscape +f", "drift")
	paused(t, large).press("l").see(`plane through x0`)
	play(t, strings.Replace(quick, `"nonconvex"`, `"power"`, 1)).see("finished").press("l").see(`landscape f\(x\)`, "[⠁-⣿ ]3")
	play(t, strings.Replace(valley, "10*(y - x^2)^2", "sqrt(y + 0.5)", 1)).see("finished", `x0 \+`) // in part not a number
}

func TestKeysTypedBeforeTheFirstFrameCount(t *testing.T) {
	t.Parallel()
	play(t, race).press("space", "B", "t").see("paused", "B 2", "update +v ←")
}
