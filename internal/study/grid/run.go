// Package grid runs one scenario under many settings. Every study computes its cells here.
//
// Lanes do not affect each other, so a cell is one lane. Cells that differ in their lane's settings
// alone run as the lanes of one plan, which fills the engine's vectors and shares their draws. Every
// cell gives the bits that a run of its settings gives.
package grid

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"driftscope/core"
	"driftscope/internal/study/judge"
	"driftscope/presets"
)

const (
	defaultMemory = 1 << 30
	// planReplicas fill the vectors and spread the cost of a plan.
	planReplicas = 64
	// A plan takes more, to share their draws, while all their coordinates stay in the cache.
	planCoordinates = 1 << 14
)

// A Cell is one lane of a scenario, with some settings changed.
type Cell struct {
	Lane int // from 0
	Set  []presets.Assignment
}

// A Runner says where cells are computed, and within what limits.
type Runner struct {
	Builder *presets.Builder // its limits hold for each cell, and its memory limit for all that run at once
	Pool    *core.Pool
	Workers int      // the most of the pool's workers to use at once; 0 means all
	Cache   *Cache   // may be nil
	Reads   []string // unless nil, the only metrics that the study reads; see core.Options
	// Prompt says that cells are shown as they end, so that few should run together.
	Prompt bool
	// Shard, unless nil, leaves most cells to other processes. A study then fills the cache, and has no result.
	Shard *Shard
	// Progress, if given, is told some ten times a second what share of a call to Run is done.
	Progress func(done float64)
}

// Part returns the runner for a part of a study, which takes the progress from one share to another.
func (r Runner) Part(from, to float64) Runner {
	if whole := r.Progress; whole != nil {
		r.Progress = func(done float64) { whole(from + done*(to-from)) }
	}
	return r
}

func (r Runner) workers() int { return min(r.Pool.Size(), cmp.Or(r.Workers, r.Pool.Size())) }

// A Result is a cell that has run.
type Result struct {
	core.Report
	Built *presets.Built // the scenario with the cell's settings
	Lane  int
}

// Outcome judges the cell by the metric with this name.
func (r Result) Outcome(metric string) judge.Outcome {
	m, _ := r.Built.Plan.Metrics.Named(metric) // a build refuses a name that it lacks
	return judge.New(r.Built).By(m).Outcome(r.Report)
}

// Run runs the cells side by side, starting them in order, and hands each to done with its index.
// The calls of done and of Progress come from several goroutines, one at a time. A fault in a cell's
// settings is a *presets.Error, and a cell may end the study with a *presets.Refutation.
func (r Runner) Run(ctx context.Context, s *presets.Scenario, cells []Cell, done func(i int, result Result)) error {
	var own []int
	for i := range cells {
		if r.Shard.Takes() {
			own = append(own, i)
		}
	}
	if len(own) == 0 {
		return nil
	}
	lanesAtOnce, dim, err := r.lanesAtOnce(ctx, s, cells)
	if err != nil {
		return err
	}
	workers := r.workers()
	runs := min(workers, lanesAtOnce)
	p := &pass{
		Runner: r, done: done, cells: len(own), runs: runs,
		mostLanes: min(core.MaxCells, lanesAtOnce/runs, max(1, max(planReplicas, planCoordinates/dim)/s.Trials())),
	}
	if r.Prompt || r.Cache != nil { // a study that is cut short then loses little
		p.mostLanes = min(p.mostLanes, core.MaxLanes, max(1, planReplicas/s.Trials()))
	}
	if r.Cache != nil { // its cells serve any metric
		p.Reads = nil
	}
	p.Workers = workers
	p.group, p.ctx = errgroup.WithContext(ctx)
	p.group.SetLimit(runs)
	err = p.deal(s, cells, own)
	err = cmp.Or(p.group.Wait(), err, ctx.Err())
	if p.panicked != "" {
		panic(p.panicked) // here its owner can restore the terminal, or end one session
	}
	return err
}

// lanesAtOnce is how many of the largest cell fit in memory together, and that cell's dimension.
func (r Runner) lanesAtOnce(ctx context.Context, s *presets.Scenario, cells []Cell) (lanes, dim int, err error) {
	largest, problem := int64(1), int64(0)
	seen := map[string]bool{}
	for _, cell := range cells {
		sizing := slices.DeleteFunc(slices.Clone(cell.Set), func(a presets.Assignment) bool { return !presets.Restarts(a.Key) })
		key := fmt.Sprint(cell.Lane, sizing)
		if seen[key] {
			continue
		}
		seen[key] = true
		built, err := r.Build(ctx, s, cell.Set, nil)
		if err != nil {
			return 0, 0, err
		}
		bytes, _ := built.Plan.LaneMemory(cell.Lane)
		largest, problem = max(largest, bytes), max(problem, built.ProblemBytes)
		dim = max(dim, built.Plan.Problem.Dim())
	}
	memory := int64(defaultMemory)
	if limit := r.Builder.Limits.Memory; limit > 0 {
		memory = min(max(memory, limit/2), limit-problem)
	}
	return int(max(1, memory/largest)), dim, nil
}

func equal(a, b []presets.Assignment) bool {
	return slices.EqualFunc(a, b, func(a, b presets.Assignment) bool { return a.Key == b.Key && a.Value.Equal(b.Value) })
}
