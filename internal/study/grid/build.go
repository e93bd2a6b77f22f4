package grid

import (
	"cmp"
	"context"
	"slices"

	"driftscope/core"
	"driftscope/presets"
)

// Build makes the scenario with these settings. progress may be nil.
func (r Runner) Build(ctx context.Context, s *presets.Scenario, set []presets.Assignment, progress presets.Progress) (*presets.Built, error) {
	changed, err := s.With(set...)
	if err != nil {
		return nil, err
	}
	return r.Builder.Build(ctx, changed, progress)
}

// Check finds a fault in any cell's settings now, if Run would start other cells before it came to that one.
func (r Runner) Check(ctx context.Context, s *presets.Scenario, cells []Cell, progress presets.Progress) error {
	if _, to := nextDistinct(cells, 0); to >= len(cells) {
		return nil
	}
	return r.buildEach(ctx, s, cells, progress, func(int, builtCell) error { return nil })
}

type builtCell struct {
	*presets.Built
	identity presets.Identity
}

// buildEach makes the scenario of each cell in turn, and stops at the first error, which may be that of use.
// Equal neighbours share a result. Cells that leave the problem alone are built side by side, before any is used.
func (r Runner) buildEach(ctx context.Context, s *presets.Scenario, cells []Cell, progress presets.Progress, use func(i int, c builtCell) error) error {
	for from := 0; from < len(cells); {
		starts, to := nextDistinct(cells, from)
		built, errs := make([]builtCell, len(starts)), make([]error, len(starts))
		told := progress
		if len(starts) > 1 { // these are quick, and progress is for one goroutine
			told = nil
		}
		r.Pool.Each(ctx, len(starts), r.workers(), func(j int) {
			built[j].Built, errs[j] = r.Build(ctx, s, cells[starts[j]].Set, told)
			if errs[j] == nil {
				built[j].identity = built[j].Identity()
			}
		})
		if err := cmp.Or(ctx.Err(), cmp.Or(errs...)); err != nil {
			return err
		}
		for j := -1; from < to; from++ {
			if slices.Contains(starts, from) {
				j++
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := use(from, built[j]); err != nil {
				return err
			}
		}
	}
	return nil
}

// nextDistinct takes one cell, or a plan's worth of distinct ones in a row whose sets concern lanes
// alone. It returns where each distinct one first stands, and where they end.
func nextDistinct(cells []Cell, from int) (starts []int, to int) {
	besideLanes := func(c Cell) bool {
		return slices.ContainsFunc(c.Set, func(a presets.Assignment) bool { return !OfLanes(a.Key) })
	}
	starts = []int{from}
	for to = from + 1; to < len(cells); to++ {
		if equal(cells[to].Set, cells[to-1].Set) {
			continue
		}
		if len(starts) == core.MaxCells || besideLanes(cells[to]) || besideLanes(cells[from]) {
			break
		}
		starts = append(starts, to)
	}
	return starts, to
}
