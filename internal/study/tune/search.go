// Package tune searches for each lane's best settings: over a grid, or automatically.
//
// Lanes do not affect each other, so each is searched apart, over its own keys and the shared ones.
// The best of many cells owes part of its lead to luck, so the cells run on other noise than the
// scenario's. Each winner then meets the lane's own settings on the scenario's noise: the holdout.
package tune

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"driftscope/internal/study/grid"
	"driftscope/internal/study/judge"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// UsualTrials are enough to tell settings apart under most noises.
const UsualTrials = 8

// Options say what to search.
type Options struct {
	Axes []grid.Axis
	// Effort, if positive, makes the search automatic, with this many cells for each lane. Axes then
	// add to its keys, or fix their values.
	Effort int
	// Lanes are the indices of those to search. If nil, they are those that a grid names, or else all.
	Lanes     []int
	Statistic judge.Statistic
	// Sensitivity asks for each lane's metric against its step, which takes some more cells.
	Sensitivity bool
}

// A Search is ready to run, and then holds the results.
type Search struct {
	Options
	Rankings []*Ranking

	runner   grid.Runner
	start    grid.Settings     // of the scenario that the user will run
	choosing *presets.Scenario // the same, on other noise
	warnings []string          // those of every lane

	cells, done int // of the whole search, for its progress
}

// A Ranking is one lane's cells. Once they have run, the best is first.
type Ranking struct {
	Lane  int // from 0
	Label string
	Cells []Cell
	// Winner is the best cell on the holdout, and Before the lane's own settings there.
	Winner, Before judge.Outcome
	Warnings       []string

	axes        []grid.Axis
	seeker      *seeker // of an automatic search
	mostCalls   float64 // that a cell may spend and still win, or 0
	sensitivity []stepResult
}

// A Cell is one combination of values, with the metric over its surviving trials.
type Cell struct {
	Set []presets.Assignment
	judge.Outcome

	point point // in an automatic search
}

// New prepares a search. A fault in the first round shows here, or before Run has started any cell.
// Unless ctx has ended, an error is a *presets.Error.
func New(ctx context.Context, runner grid.Runner, scenario *presets.Scenario, options Options, progress presets.Progress) (*Search, error) {
	start, err := runner.Start(ctx, scenario, options.Axes, progress)
	if err != nil {
		return nil, err
	}
	s := &Search{Options: options, runner: runner, start: start}
	if err := cmp.Or(s.splitNoise(ctx), s.chooseLanes()); err != nil {
		return nil, err
	}
	first := s.listGrids
	if s.automatic() {
		first = s.listScans
	}
	if err := first(ctx); err != nil {
		return nil, err
	}
	if err := runner.Check(ctx, s.choosing, s.nextRound().cells, progress); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Search) automatic() bool { return s.Effort > 0 }

// holdout is the scenario that the user will run.
func (s *Search) holdout() *presets.Scenario { return s.start.Built.Scenario }

// splitNoise gives the cells a seed of their own, so that no run of the tuned scenario meets the noise that chose it.
func (s *Search) splitNoise(ctx context.Context) (err error) {
	if trials, _ := s.start.Field("trials"); s.automatic() && trials.IsDefault && !judge.Noiseless(s.start.Stages) {
		more := []presets.Assignment{{Key: trials.Key, Value: catalogue.Number(UsualTrials)}}
		built, err := s.runner.Build(ctx, s.holdout(), more, nil)
		if err == nil { // otherwise they do not fit in memory, and the ranking warns of too few
			s.start = grid.SettingsOf(built)
			s.warnings = append(s.warnings, fmt.Sprintf("the scenario sets no trials, and one is too few to tell settings apart; using %d", UsualTrials))
		}
	}
	const apart, seeds = 1_000_000, 1 << 53
	s.choosing, err = s.holdout().With(presets.Assignment{Key: "seed", Value: catalogue.Number(float64((s.holdout().Seed() + apart) % seeds))})
	return err
}

func (s *Search) chooseLanes() error {
	ofLanes := func(a grid.Axis) bool { return grid.OfLanes(a.Key) }
	for lane, label := range s.start.Built.Labels {
		own, err := s.start.For(lane, s.Axes)
		if err != nil {
			return err
		}
		named := s.automatic() || slices.ContainsFunc(own, ofLanes) || !slices.ContainsFunc(s.Axes, ofLanes)
		if s.Lanes == nil && named || slices.Contains(s.Lanes, lane) {
			s.Rankings = append(s.Rankings, &Ranking{Lane: lane, Label: label, axes: own})
		}
	}
	return nil
}

func (s *Search) listGrids(ctx context.Context) error {
	for _, r := range s.Rankings {
		sets, err := grid.Product(r.axes)
		if err != nil {
			return err
		}
		cells := make([]Cell, len(sets))
		for i, set := range sets {
			cells[i].Set = set
		}
		if err := s.add(ctx, r, cells); err != nil {
			return err
		}
	}
	return nil
}

func (s *Search) listScans(ctx context.Context) error {
	if err := s.CheckShared(); err != nil {
		return err
	}
	for _, r := range s.Rankings {
		sets, err := grid.Product(r.axes)
		if err != nil {
			return err
		}
		s.Effort = max(s.Effort, min(2*len(sets), grid.MaxCells))
	}
	for _, r := range s.Rankings {
		r.seeker = newSeeker(s.scalesOf(ctx, r), s.Effort)
		if err := s.add(ctx, r, r.seeker.first()); err != nil {
			return err
		}
	}
	return nil
}

// add gives a lane more cells, with their keys as a scenario takes them.
func (s *Search) add(ctx context.Context, r *Ranking, cells []Cell) error {
	sets := make([][]presets.Assignment, len(cells))
	for i, c := range cells {
		sets[i] = c.Set
	}
	sets, err := s.runner.Resolve(ctx, s.start, []int{r.Lane}, sets)
	for i, set := range sets {
		r.Cells = append(r.Cells, Cell{Set: set, point: cells[i].point})
	}
	return err
}

// CheckShared refuses a search whose results could not make one scenario. It need not have run.
func (s *Search) CheckShared() error {
	for _, axis := range s.Axes {
		switch {
		case s.isSeed(axis.Key):
			return &presets.Error{Key: axis.Key, Cause: seedIsNoSetting}
		case !grid.OfLanes(axis.Key) && (s.automatic() || len(s.start.Built.Labels) > 1):
			return &presets.Error{Key: axis.Key, Cause: "is shared by the lanes, and each lane is tuned apart; give it one value with --set"}
		}
	}
	return nil
}

func (s *Search) isSeed(key string) bool {
	f, _ := s.start.Field(key)
	return f.Role == catalogue.RoleSeed
}

// best is the settings of a lane's best cell, of which a seed is none.
func (s *Search) best(r *Ranking) []presets.Assignment {
	return slices.DeleteFunc(slices.Clone(r.Cells[0].Set), func(a presets.Assignment) bool { return s.isSeed(a.Key) })
}

// Improves reports whether the best cell beats the lane's own settings on the holdout. If not, the lane keeps them.
func (r *Ranking) Improves() bool { return r.Winner.LostShare() < 1 && r.Winner.Compare(r.Before) < 0 }

// Result is how the lane does on the holdout once it is tuned.
func (r *Ranking) Result() judge.Outcome {
	if r.Improves() {
		return r.Winner
	}
	return r.Before
}

// Tuned is the scenario with the settings of each winner that improves its lane.
func (s *Search) Tuned() (*presets.Scenario, error) {
	var set []presets.Assignment
	for _, r := range s.Rankings {
		if r.Improves() {
			set = append(set, s.best(r)...)
		}
	}
	return s.holdout().With(set...)
}
