// Package grid runs one scenario under many settings, for the studies that judge the results.
//
// Lanes do not affect each other, so a cell is one lane. Cells that differ in their lane's settings
// alone run as the lanes of one plan, which fills the engine's vectors. Every cell gives the bits
// that a run of its settings gives.
package grid

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"driftscope/core"
	"driftscope/internal/study/report"
	"driftscope/presets"
)

const (
	defaultMemory = 1 << 30
	// planReplicas fill the vectors and spread the cost of a plan. More would only take memory.
	planReplicas = 64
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
	Workers int // the most of the pool's workers to use at once; 0 means all
	// Progress, if given, is told some ten times a second what share of a call to Run is done.
	Progress func(done float64)
}

// A Result is a cell that has run.
type Result struct {
	Built *presets.Built // the scenario with the cell's settings
	Run   *core.Run
	Lane  int // the cell's place in Run, which is not its place in Built

	origin report.Origin
}

// Build makes the scenario with these settings. progress may be nil.
func (r Runner) Build(ctx context.Context, s *presets.Scenario, set []presets.Assignment, progress presets.Progress) (*presets.Built, error) {
	changed, err := s.With(set...)
	if err != nil {
		return nil, err
	}
	return r.Builder.Build(ctx, changed, progress)
}

// Run runs the cells side by side, starting them in order, and hands each to done with its index.
// The calls of done and of Progress come from several goroutines, one at a time. Neighbours with
// equal settings are built once. A fault in a cell's settings is a *presets.Error.
func (r Runner) Run(ctx context.Context, s *presets.Scenario, cells []Cell, done func(i int, result Result)) error {
	if len(cells) == 0 {
		return nil
	}
	lanesAtOnce, err := r.lanesAtOnce(ctx, s, cells)
	if err != nil {
		return err
	}
	workers := min(r.Pool.Size(), cmp.Or(r.Workers, r.Pool.Size()))
	runs := min(workers, lanesAtOnce)
	batches := batchesOf(cells, min(core.MaxLanes, lanesAtOnce/runs, max(1, planReplicas/s.Trials())))
	runs = min(runs, len(batches))

	var (
		mu       sync.Mutex
		share    float64
		panicked string
	)
	locked := func(work func()) {
		mu.Lock()
		defer mu.Unlock()
		work()
	}
	group, inGroup := errgroup.WithContext(ctx)
	group.SetLimit(runs)
	next := 0
	for _, batch := range batches {
		if inGroup.Err() != nil {
			break
		}
		first, told := next, 0.0
		next += len(batch)
		options := core.Options{Pool: r.Pool, Workers: (workers + runs - 1) / runs}
		if r.Progress != nil {
			options.Progress = func(k, n int) {
				now := float64(len(batch)) / float64(len(cells)) * float64(k) / float64(max(n, 1))
				locked(func() { share, told = share+now-told, now; r.Progress(share) })
			}
		}
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					locked(func() { panicked = fmt.Sprintf("%v\n%s", cause, debug.Stack()) })
					err = context.Canceled
				}
			}()
			results, err := r.simulate(inGroup, s, batch, options)
			for i, result := range results {
				locked(func() { done(first+i, result) })
			}
			return err
		})
	}
	err = group.Wait()
	if panicked != "" {
		panic(panicked) // here its owner can restore the terminal, or end one session
	}
	return cmp.Or(err, ctx.Err())
}

// lanesAtOnce is how many of the largest cell fit in memory together.
func (r Runner) lanesAtOnce(ctx context.Context, s *presets.Scenario, cells []Cell) (int, error) {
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
			return 0, err
		}
		bytes, _ := built.Plan.LaneMemory(cell.Lane)
		largest, problem = max(largest, bytes), max(problem, built.ProblemBytes)
	}
	memory := int64(defaultMemory)
	if limit := r.Builder.Limits.Memory; limit > 0 {
		memory = min(memory, limit-problem)
	}
	return int(max(1, memory/largest)), nil
}

// batchesOf joins neighbours that can be the lanes of one plan, up to most of them.
func batchesOf(cells []Cell, most int) (batches [][]Cell) {
	shared := func(c Cell) []presets.Assignment {
		return slices.DeleteFunc(slices.Clone(c.Set), func(a presets.Assignment) bool { return OfLanes(a.Key) })
	}
	for len(cells) > 0 {
		n, common := 1, shared(cells[0])
		for n < min(most, len(cells)) && equal(common, shared(cells[n])) {
			n++
		}
		batches, cells = append(batches, cells[:n]), cells[n:]
	}
	return batches
}

func equal(a, b []presets.Assignment) bool {
	return slices.EqualFunc(a, b, func(a, b presets.Assignment) bool { return a.Key == b.Key && a.Value.Equal(b.Value) })
}

// simulate runs the lane of each cell, in one plan.
func (r Runner) simulate(ctx context.Context, s *presets.Scenario, cells []Cell, options core.Options) ([]Result, error) {
	var (
		plan    core.Plan
		built   *presets.Built
		err     error
		results = make([]Result, len(cells))
	)
	for i, cell := range cells {
		if i == 0 || !equal(cell.Set, cells[i-1].Set) {
			if built, err = r.Build(ctx, s, cell.Set, nil); err != nil {
				return nil, err
			}
		}
		if i == 0 {
			plan = built.Plan
			plan.Lanes, plan.Changes = nil, nil
			for _, c := range built.Plan.Changes {
				plan.Changes = append(plan.Changes, core.Change{At: c.At, Noise: c.Noise, Lanes: map[int]core.Lane{}})
			}
		}
		plan.Lanes = append(plan.Lanes, built.Plan.Lanes[cell.Lane])
		for j, c := range built.Plan.Changes {
			if changed, ok := c.Lanes[cell.Lane]; ok {
				plan.Changes[j].Lanes[i] = changed
			}
		}
		results[i] = Result{Built: built, Lane: i}
	}
	run, err := core.Simulate(ctx, plan, options)
	if err != nil {
		return nil, err
	}
	origin := report.OriginOf(plan.Problem)
	for i := range results {
		results[i].Run, results[i].origin = run, origin
	}
	return results, nil
}
