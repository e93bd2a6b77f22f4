package grid

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// mixedLanes ask for batches of several sizes, at one point and at two, at once and replica by replica.
const mixedLanes = `
lane = [
	{ method = "clipped-sgd", schedule = "constant", step = 0.01 },
	{ method = "sgdm", schedule = "constant", step = 0.01, batch = 4, anneal = "cosine" },
	{ method = "nstorm", schedule = "constant", step = 0.01, batch = 4 },
	{ method = "page", schedule = "constant", step = 0.01, batch = 2 },
	{ method = "heavy", schedule = "constant", step = 0.01, warmup = 20 },
]
[method.heavy]
estimate = "v = grad(x) + (x - x_prev)/100"
`

func parse(t *testing.T, text string) *presets.Scenario {
	t.Helper()
	s, err := presets.Parse("t", strings.NewReader("format = 1\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func stepCells(lanes int, steps []catalogue.Value) (cells []Cell) {
	for lane := range lanes {
		for _, step := range steps {
			cells = append(cells, Cell{Lane: lane, Set: []presets.Assignment{{Key: LaneGroup(lane) + ".step", Value: step}}})
		}
	}
	return cells
}

// tableProblem is logistic regression on rows whose entry (i, j) is given.
func tableProblem(t *testing.T, entry func(i, j int) float64) string {
	t.Helper()
	var rows strings.Builder
	for i := range 30 {
		fmt.Fprint(&rows, 2*(i%3%2)-1)
		for j := range 9 {
			if value := entry(i, j); value != 0 {
				fmt.Fprintf(&rows, " %d:%g", j+1, value)
			}
		}
		rows.WriteString("\n")
	}
	path := filepath.Join(t.TempDir(), "rows")
	if err := os.WriteFile(path, []byte(rows.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("problem = { name = 'logistic', data = '%s', l2 = 0.01, stride = 7 }\n", path)
}

func sameBits(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func TestACellHasTheBitsOfItsLaneRunAlone(t *testing.T) {
	const quadratic = "problem = { name = 'strongly-convex', dim = 5 }\n"
	dense := tableProblem(t, func(i, j int) float64 { return math.Sin(float64(1 + i*(j+1))) })
	oneHot := tableProblem(t, func(i, j int) float64 { return float64(max(0, 1-(i/2+j)%3)) })
	for name, text := range map[string]string{
		"student":   quadratic + "noise = { name = 'student', df = 1.5 }",
		"rough":     quadratic + "noise = { name = 'rough' }",
		"budget":    quadratic + "noise = { name = 'bg0' }\nbudget = 300",
		"change":    quadratic + "noise = { name = 'gaussian' }\nevent = [{ at = 30, set = { 'noise.sigma' = 3 } }]",
		"dense":     dense + "noise = { name = 'sampling' }",
		"one-hot":   oneHot + "noise = { name = 'sampling' }",
		"reshuffle": dense + "noise = { name = 'sampling', order = 'reshuffle' }",
	} {
		t.Run(name, func(t *testing.T) {
			s := parse(t, "iterations = 90\ntrials = 11\n"+text+mixedLanes)
			cells := stepCells(5, LogSpaced(0.01, 1000, 2)) // the long steps lose trials on the way
			alone := map[int]core.Report{}
			for _, reads := range [][]string{nil, {"grad_norm"}, {"tail_gap"}, {"tail_grad_norm"}, {"mean_grad_norm", "gap_step_mean"}} {
				runner, ran := Runner{Builder: new(presets.Builder), Pool: core.NewPool(2), Reads: reads}, 0
				err := runner.Run(t.Context(), s, cells, func(i int, got Result) {
					ran++
					if reads == nil {
						alone[i] = runAlone(t, got)
					}
					compare(t, cells[i], reads, got, alone[i])
				})
				if err != nil || ran != len(cells) {
					t.Fatalf("%d cells ran: %v", ran, err)
				}
			}
		})
	}
}

// runAlone runs a cell's lane by itself, in narrow blocks and with a history.
func runAlone(t *testing.T, cell Result) core.Report {
	plan := planOf([]task{{Result: cell}})
	run, err := core.Simulate(t.Context(), plan, core.Options{Pool: core.NewPool(plan.Trials), History: true})
	if err != nil {
		t.Error(err)
		return cell.Report
	}
	return run.Report(0)
}

func compare(t *testing.T, cell Cell, reads []string, got Result, want core.Report) {
	if !slices.Equal(got.Losses, want.Losses) {
		t.Errorf("%v, reading %v, lost %v, but alone %v", cell, reads, got.Losses, want.Losses)
	}
	for _, m := range got.Built.Plan.Metrics.Summary() {
		read := reads == nil || slices.Contains(reads, m.Name) || m == core.Gap || m == core.Calls
		if read && !slices.EqualFunc(got.Values(m), want.Values(m), sameBits) {
			t.Errorf("%v, reading %v, has %v = %v, but alone %v", cell, reads, m, got.Values(m), want.Values(m))
		}
	}
}

func TestMemoryDoesNotGrowWithTheCells(t *testing.T) {
	const cells, mostBytes = 256, 48 << 20 // all at once would take three times that
	s := parse(t, "iterations = 1\ntrials = 8\nproblem = { name = 'strongly-convex', dim = 1000, rotate = false }\n"+mixedLanes)
	runner, ran := Runner{Builder: new(presets.Builder), Pool: core.NewPool(2)}, 0
	err := runner.Run(t.Context(), s, stepCells(1, LogSpaced(1e-4, 1, cells)), func(int, Result) {
		ran++
		if ran%100 != 0 {
			return
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		if stats.HeapAlloc > mostBytes {
			t.Errorf("%d bytes are in use after %d cells", stats.HeapAlloc, ran)
		}
	})
	if err != nil || ran != cells {
		t.Errorf("%d cells ran: %v", ran, err)
	}
}
