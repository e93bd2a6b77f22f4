package tune

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"driftscope/internal/study/grid"
	"driftscope/internal/study/judge"
	"driftscope/presets"
)

// A batch is some cells to run together, each with the place for its outcome.
type batch struct {
	cells    []grid.Cell
	outcomes []*judge.Outcome
}

func (b *batch) add(lane int, set []presets.Assignment, outcome *judge.Outcome) {
	b.cells = append(b.cells, grid.Cell{Lane: lane, Set: set})
	b.outcomes = append(b.outcomes, outcome)
}

// Run runs the cells, ranks them and tests the winners. A shard only fills the cache: with its
// share of a grid's cells, or with the whole search of its share of the lanes.
func (s *Search) Run(ctx context.Context) error {
	if shard := s.runner.Shard; s.automatic() {
		s.Rankings = slices.DeleteFunc(s.Rankings, func(*Ranking) bool { return !shard.Takes() })
		s.runner.Shard = nil
	}
	for _, r := range s.Rankings {
		s.cells += max(len(r.Cells), s.Effort) + 2
		if s.Sensitivity {
			s.cells += sensitivitySteps
		}
	}
	if err := s.choose(ctx); err != nil || s.runner.Shard != nil {
		return err
	}
	var holdout batch
	for _, r := range s.Rankings {
		holdout.add(r.Lane, s.best(r), &r.Winner)
		holdout.add(r.Lane, nil, &r.Before)
	}
	if err := s.run(ctx, s.holdout(), holdout); err != nil {
		return err
	}
	for _, r := range s.Rankings {
		r.Warnings = slices.Concat(s.warnings, s.doubts(r))
	}
	if s.Sensitivity {
		return s.varySteps(ctx)
	}
	return nil
}

// nextRound is the cells that have yet to run.
func (s *Search) nextRound() (round batch) {
	for _, r := range s.Rankings {
		for i, c := range r.Cells {
			if c.Trials == 0 {
				round.add(r.Lane, c.Set, &r.Cells[i].Outcome)
			}
		}
	}
	return round
}

// choose runs round after round, until no lane has a cell left.
func (s *Search) choose(ctx context.Context) error {
	for round := s.nextRound(); round.cells != nil; round = s.nextRound() {
		if err := s.runRound(ctx, round); err != nil || s.runner.Shard != nil {
			return err
		}
		for _, r := range s.Rankings {
			s.rank(r)
			if r.seeker == nil {
				continue
			}
			if err := s.add(ctx, r, r.seeker.next(r.Cells)); err != nil {
				return err
			}
		}
	}
	return nil
}

// runRound leaves out the cells that the scenario refuses for values that the search chose, such as a
// first batch beyond the budget. A value that the user named is the user's to correct.
func (s *Search) runRound(ctx context.Context, round batch) error {
	done := s.done
	err := s.run(ctx, s.choosing, round)
	if _, isFault := errors.AsType[*presets.Error](err); !isFault || !s.automatic() {
		return err
	}
	isRefused := func(set []presets.Assignment) bool {
		_, err := s.runner.Build(ctx, s.choosing, set, nil)
		return err != nil
	}
	for _, r := range s.Rankings {
		r.Cells = slices.DeleteFunc(r.Cells, func(c Cell) bool {
			return c.Trials == 0 && isRefused(c.Set) && !isRefused(r.named(c))
		})
	}
	s.done = done
	return s.run(ctx, s.choosing, s.nextRound())
}

// named are a cell's settings of the keys that a grid or the lane's search names.
func (r *Ranking) named(c Cell) (set []presets.Assignment) {
	for i, a := range c.Set {
		if r.seeker.scales[i].isNamed {
			set = append(set, a)
		}
	}
	return set
}

func (s *Search) run(ctx context.Context, scenario *presets.Scenario, b batch) error {
	from := float64(s.done) / float64(s.cells)
	s.done += len(b.cells)
	runner := s.runner.Part(from, float64(s.done)/float64(s.cells))
	runner.Reads = []string{s.start.Built.RankBy.Name}
	return runner.Run(ctx, scenario, b.cells, func(i int, result grid.Result) {
		j := judge.New(result.Built)
		j.Statistic = s.Statistic
		*b.outcomes[i] = j.Outcome(result.Report)
	})
}

// rank puts the best cell first, as a race would. An automatic search also has to order the cells that
// fail. And with no budget it may not win by spending more than the lane's own settings do, unless
// the user chose the keys.
func (s *Search) rank(r *Ranking) {
	declared, _ := s.holdout().Search(r.Lane)
	isCapped := s.holdout().Budget() == 0 && declared == nil && r.axes == nil && !s.start.Built.RankBy.Partial
	if s.automatic() && isCapped && r.mostCalls == 0 {
		for _, c := range r.Cells { // the first round varies only the step, and a lost trial spends less
			r.mostCalls = max(r.mostCalls, judge.FairCost*c.Calls)
		}
	}
	slices.SortStableFunc(r.Cells, func(a, b Cell) int {
		switch {
		case !s.automatic(), a.Failed() != b.Failed():
			return a.Compare(b.Outcome)
		case a.Failed():
			return morePromising(a, b)
		case isCapped:
			return cmp.Or(cmp.Compare(max(a.Calls, r.mostCalls), max(b.Calls, r.mostCalls)), a.Compare(b.Outcome))
		}
		return a.Compare(b.Outcome)
	})
}

// morePromising orders two cells that failed. One that only missed its target goes by how far it got,
// and of those that blew up or went uphill, the smallest step is the nearest to working.
func morePromising(a, b Cell) int {
	shortfall := func(c Cell) float64 {
		if c.Diverged > 0 || c.Uphill {
			return math.Inf(1)
		}
		return c.Gap
	}
	return cmp.Or(cmp.Compare(shortfall(a), shortfall(b)), slices.Compare(a.point, b.point))
}
