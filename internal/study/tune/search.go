// Package tune searches for each lane's best settings: over a grid, or automatically.
//
// Lanes do not affect each other, so each is searched apart, over its own keys and the shared ones.
// The best of many cells owes part of its lead to luck, so each winner is run again on other noise.
package tune

import (
	"context"
	"fmt"
	"slices"

	"driftscope/core"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/judge"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// Options say what to search.
type Options struct {
	Axes []grid.Axis
	// Effort, if positive, makes the search automatic, with this many cells for each lane. Axes then
	// add to its keys, or fix their values.
	Effort int
	// Lanes are the indices of those to search. If nil, they are those that a grid names, or else all.
	Lanes []int
}

// A Search is ready to run, and then holds the results.
type Search struct {
	Options
	Metric   core.Metric
	Rankings []*Ranking

	runner grid.Runner
	start  grid.Settings // of the scenario that the user will run
	// The cells run on the noise of one scenario, and the winners on that of the other.
	choosing, holdout *presets.Scenario
	warnings          []string // those of every lane
}

// A Ranking is one lane's cells. Once they have run, the best is first.
type Ranking struct {
	Lane  int // from 0
	Label string
	Cells []Cell
	// Holdout is the best cell on noise that did not choose it, and Before the lane's own settings there.
	Holdout, Before judge.Outcome
	Warnings        []string

	axes []grid.Axis
	// An automatic search has scales, the step's first, and some rounds that bisect the step.
	scales               []scale
	bisections, bisected int
}

// A Cell is one combination of values, with the metric over its surviving trials.
type Cell struct {
	Set []presets.Assignment
	judge.Outcome

	point // in an automatic search
}

// New prepares a search. It builds each cell of the first round, so that no fault waits for its turn.
// Unless ctx has ended, an error is a *presets.Error.
func New(ctx context.Context, runner grid.Runner, scenario *presets.Scenario, options Options, progress presets.Progress) (*Search, error) {
	start, err := runner.Start(ctx, scenario, options.Axes, progress)
	if err != nil {
		return nil, err
	}
	s := &Search{Options: options, Metric: start.Built.RankBy, runner: runner, start: start}
	if err := s.splitNoise(ctx); err != nil {
		return nil, err
	}
	ofLanes := func(a grid.Axis) bool { return grid.OfLanes(a.Key) }
	for lane, label := range start.Built.Labels {
		own, err := s.start.For(lane, s.Axes)
		if err != nil {
			return nil, err
		}
		named := s.automatic() || slices.ContainsFunc(own, ofLanes) || !slices.ContainsFunc(s.Axes, ofLanes)
		if s.Lanes == nil && named || slices.Contains(s.Lanes, lane) {
			s.Rankings = append(s.Rankings, &Ranking{Lane: lane, Label: label, axes: own})
		}
	}
	first := s.listGrids
	if s.automatic() {
		first = s.listCoarse
	}
	if err := first(ctx); err != nil {
		return nil, err
	}
	for _, r := range s.Rankings {
		for _, c := range r.Cells {
			if _, err := runner.Build(ctx, s.choosing, c.Set, progress); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

func (s *Search) automatic() bool { return s.Effort > 0 }

// splitNoise gives the choice and the holdout a seed each. A grid's cells keep the scenario's, so
// that each is a run of its settings. An automatic search leaves it to the holdout, so that no run of
// the tuned scenario meets the noise that chose it.
func (s *Search) splitNoise(ctx context.Context) error {
	if trials, _ := s.start.Field("trials"); s.automatic() && trials.IsDefault && !judge.Noiseless(s.start.Stages) {
		more := []presets.Assignment{{Key: trials.Key, Value: presets.Number(UsualTrials)}}
		built, err := s.runner.Build(ctx, s.start.Built.Scenario, more, nil)
		if err == nil { // otherwise they do not fit in memory, and the ranking warns of too few
			s.start = grid.SettingsOf(built)
			s.warnings = append(s.warnings, fmt.Sprintf("the scenario sets no trials, and one is too few to tell settings apart; using %d", UsualTrials))
		}
	}
	const apart, seeds = 1_000_000, 1 << 53
	own := s.start.Built.Scenario
	other, err := own.With(presets.Assignment{Key: "seed", Value: presets.Number(float64((own.Seed() + apart) % seeds))})
	if s.choosing, s.holdout = own, other; s.automatic() {
		s.choosing, s.holdout = other, own
	}
	return err
}

func (s *Search) listGrids(ctx context.Context) error {
	for _, r := range s.Rankings {
		sets, err := grid.Product(r.axes)
		if err == nil {
			sets, err = s.runner.Resolve(ctx, s.start, []int{r.Lane}, sets)
		}
		if err != nil {
			return err
		}
		for _, set := range sets {
			r.Cells = append(r.Cells, Cell{Set: set})
		}
	}
	return nil
}

// Run runs the cells, ranks them and tests the winners.
func (s *Search) Run(ctx context.Context) error {
	total, done := 0, 0
	for _, r := range s.Rankings {
		total += max(len(r.Cells), s.Effort) + 2
	}
	run := func(scenario *presets.Scenario, cells []grid.Cell, each func(int, grid.Result)) error {
		runner, before := s.runner, done
		runner.Reads = []string{s.Metric.Name}
		if done += len(cells); runner.Progress != nil {
			runner.Progress = func(share float64) { s.runner.Progress((float64(before) + share*float64(len(cells))) / float64(total)) }
		}
		return runner.Run(ctx, scenario, cells, each)
	}
	for cells, outcomes := s.pending(); len(cells) > 0; cells, outcomes = s.pending() {
		if err := run(s.choosing, cells, func(i int, result grid.Result) { *outcomes[i] = result.Outcome(s.Metric.Name) }); err != nil {
			return err
		}
		for _, r := range s.Rankings {
			r.rank()
			if err := s.add(ctx, r, r.nextPoints(s.Effort-len(r.Cells))); err != nil {
				return err
			}
		}
	}

	var cells []grid.Cell
	for _, r := range s.Rankings {
		cells = append(cells, grid.Cell{Lane: r.Lane, Set: s.best(r)}, grid.Cell{Lane: r.Lane})
	}
	outcomes, calls := make([]judge.Outcome, len(cells)), make([]float64, len(cells))
	err := run(s.holdout, cells, func(i int, result grid.Result) {
		outcomes[i], calls[i] = result.Outcome(s.Metric.Name), result.Now.Stat(core.Calls).Mean
	})
	if err != nil {
		return err
	}
	for i, r := range s.Rankings {
		r.Holdout, r.Before = outcomes[2*i], outcomes[2*i+1]
		r.Warnings = slices.Concat(s.warnings, s.doubts(r, calls[2*i]/calls[2*i+1]))
	}
	return nil
}

// pending lists the cells that have not run, with the place for each one's outcome.
func (s *Search) pending() (cells []grid.Cell, outcomes []*judge.Outcome) {
	for _, r := range s.Rankings {
		for i, c := range r.Cells {
			if c.Trials == 0 {
				cells, outcomes = append(cells, grid.Cell{Lane: r.Lane, Set: c.Set}), append(outcomes, &r.Cells[i].Outcome)
			}
		}
	}
	return cells, outcomes
}

func (s *Search) isSeed(key string) bool {
	f, _ := s.start.Field(key)
	return f.Role == catalogue.RoleSeed
}

// best is the settings of a lane's best cell, of which a seed is none.
func (s *Search) best(r *Ranking) []presets.Assignment {
	return slices.DeleteFunc(slices.Clone(r.Cells[0].Set), func(a presets.Assignment) bool { return s.isSeed(a.Key) })
}

// Found reports whether any cell of the lane kept a trial.
func (r *Ranking) Found() bool { return r.Cells[0].LostShare() < 1 }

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
