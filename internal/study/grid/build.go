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

// BuildEach makes the scenario with each set in turn, and stops at the first error, which may be
// that of use. Equal neighbours share a result, and sets that leave the problem alone are built side by side.
func (r Runner) BuildEach(ctx context.Context, s *presets.Scenario, sets [][]presets.Assignment, progress presets.Progress,
	use func(i int, built *presets.Built) error,
) error {
	var (
		built [core.MaxCells]*presets.Built
		errs  [core.MaxCells]error
	)
	for from := 0; from < len(sets); {
		starts, to := nextDistinct(sets, from, len(built))
		r.Pool.Each(ctx, len(starts), r.workers(), func(j int) {
			if len(starts) > 1 { // these are quick, and progress is for one goroutine
				built[j], errs[j] = r.Build(ctx, s, sets[starts[j]], nil)
				return
			}
			built[j], errs[j] = r.Build(ctx, s, sets[starts[j]], progress)
		})
		for j := -1; from < to; from++ {
			if slices.Contains(starts, from) {
				j++
			}
			if err := cmp.Or(ctx.Err(), errs[j]); err != nil {
				return err
			}
			if err := use(from, built[j]); err != nil {
				return err
			}
		}
	}
	return nil
}

// nextDistinct takes one set, or up to so many distinct ones in a row that concern lanes
// alone. It returns where each distinct one first stands, and where they end.
func nextDistinct(sets [][]presets.Assignment, from, most int) (starts []int, to int) {
	besideLanes := func(set []presets.Assignment) bool {
		return slices.ContainsFunc(set, func(a presets.Assignment) bool { return !OfLanes(a.Key) })
	}
	starts = []int{from}
	for to = from + 1; to < len(sets); to++ {
		if equal(sets[to], sets[to-1]) {
			continue
		}
		if len(starts) == most || besideLanes(sets[to]) || besideLanes(sets[from]) {
			break
		}
		starts = append(starts, to)
	}
	return starts, to
}
