// Package suite runs the same methods on several problems, and compares them across all: one table,
// mean ranks and a performance profile.
package suite

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/judge"
	"driftscope/internal/study/report"
	"driftscope/internal/study/tune"
	"driftscope/presets"
)

// Options say what to run.
type Options struct {
	Axes      []grid.Axis // each of their cells makes a problem of each scenario
	Effort    int         // if positive, each lane is first tuned on each problem, with this many cells
	Statistic judge.Statistic
}

// A Suite is ready to run, and then holds the results.
type Suite struct {
	Options
	Problems []*Problem
	Labels   []string // of the methods, as they first appear

	runner grid.Runner
}

// A Problem is one scenario under one cell of the grid.
type Problem struct {
	Name     string
	scenario *presets.Scenario
	labels   []string // of its lanes, before tuning can change them

	// The results keep nothing of the built problem, whose data may be large.
	race    judge.Race
	targets *judge.Race // by calls_to_target, if there is a target
	title   string      // of the ranked metric
	setting string
	run     report.RunJSON
	tuning  *tune.Report
}

// New prepares a suite. It builds each problem, so that no fault waits for its turn.
func New(ctx context.Context, runner grid.Runner, scenarios []*presets.Scenario, options Options, progress presets.Progress) (*Suite, error) {
	sets, err := grid.Product(options.Axes)
	if err != nil {
		return nil, err
	}
	if count := len(sets) * len(scenarios); count > grid.MaxCells {
		return nil, &presets.Error{Cause: fmt.Sprintf("the suite has %d problems; the limit is %d", count, grid.MaxCells)}
	}
	s := &Suite{Options: options, runner: runner}
	for _, scenario := range scenarios {
		start, err := runner.Start(ctx, scenario, options.Axes, progress)
		if err != nil {
			return nil, err
		}
		resolved, err := runner.Resolve(ctx, start, start.Lanes(), sets)
		if err != nil {
			return nil, err
		}
		for i, set := range resolved {
			built, err := runner.Build(ctx, scenario, set, progress)
			if err != nil {
				return nil, err
			}
			problem, labels := built.Scenario, labelsOf(built, start.Built)
			if s.Effort > 0 {
				if problem, labels, err = labelledForTuning(problem, labels); err != nil {
					return nil, err
				}
			}
			s.add(nameOf(scenario, sets[i], len(scenarios)), problem, labels)
		}
	}
	return s, nil
}

// nameOf names a problem by what tells it from the others: its scenario, its cell, or both.
func nameOf(scenario *presets.Scenario, set []presets.Assignment, scenarios int) string {
	var parts []string
	if scenarios > 1 || len(set) == 0 {
		parts = append(parts, scenario.Name())
	}
	for _, a := range set {
		key := a.Key[strings.LastIndex(a.Key, ".")+1:]
		if _, isText := a.Value.Text(); isText && slices.Contains([]string{"name", "data", "file"}, key) {
			parts = append(parts, a.Value.String())
		} else {
			parts = append(parts, key+"="+a.Value.String())
		}
	}
	return strings.Join(parts, " ")
}

// labelsOf keeps the labels that the lanes had before the grid, which may add a step to one, unless
// the grid changes a method.
func labelsOf(built, before *presets.Built) []string {
	if slices.EqualFunc(built.Scenario.Lanes(), before.Scenario.Lanes(), func(a, b presets.Lane) bool { return a.Method == b.Method }) {
		return before.Labels
	}
	return built.Labels
}

// labelledForTuning fixes the lanes' labels. One that the program made loses the settings that tuning may
// change, and twins are numbered.
func labelledForTuning(scenario *presets.Scenario, labels []string) (*presets.Scenario, []string, error) {
	var (
		fixed []string
		set   []presets.Assignment
	)
	for lane, label := range labels {
		key := grid.LaneGroup(lane) + ".label"
		if scenario.Get(key).IsZero() {
			declared, searched := scenario.Search(lane)
			label = strings.Join(slices.DeleteFunc(strings.Fields(label), func(word string) bool {
				name, _, isSetting := strings.Cut(word, "=")
				isDeclared := slices.ContainsFunc(declared, func(a presets.Assignment) bool { return a.Key == name })
				return isSetting && searched && (isDeclared || declared == nil && !strings.HasSuffix(name, "batch"))
			}), " ")
		}
		if slices.Contains(fixed, label) {
			label = fmt.Sprintf("%s (%d)", label, lane+1)
		}
		fixed, set = append(fixed, label), append(set, presets.Assignment{Key: key, Value: presets.Text(label)})
	}
	scenario, err := scenario.With(set...)
	return scenario, fixed, err
}

func (s *Suite) add(name string, scenario *presets.Scenario, labels []string) {
	p := &Problem{Name: name, scenario: scenario, labels: labels}
	for twin := 2; slices.ContainsFunc(s.Problems, func(other *Problem) bool { return other.Name == p.Name }); twin++ {
		p.Name = fmt.Sprintf("%s (%d)", name, twin)
	}
	s.Problems = append(s.Problems, p)
	for _, label := range labels {
		if !slices.Contains(s.Labels, label) {
			s.Labels = append(s.Labels, label)
		}
	}
}

// Run tunes and runs the problems in turn. A shard only fills the cache.
func (s *Suite) Run(ctx context.Context) error {
	count := float64(len(s.Problems))
	for i, p := range s.Problems {
		runner := s.runner.Part(float64(i)/count, float64(i+1)/count)
		_, err := presets.Settle(p.scenario, func(scenario *presets.Scenario) (*Problem, error) {
			return p, s.solve(ctx, runner, p, scenario)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Suite) solve(ctx context.Context, runner grid.Runner, p *Problem, scenario *presets.Scenario) error {
	if s.Effort > 0 {
		searching := float64(s.Effort) / float64(s.Effort+1)
		search, err := tune.New(ctx, runner.Part(0, searching), scenario, tune.Options{Effort: s.Effort, Statistic: s.Statistic}, nil)
		if err == nil {
			err = search.Run(ctx)
		}
		if err != nil || runner.Shard != nil { // the holdouts, which are cached, are the run's cells
			return err
		}
		if scenario, err = search.Tuned(); err != nil {
			return err
		}
		p.tuning, runner = new(search.Report()), runner.Part(searching, 1)
	}
	cells, reports := make([]grid.Cell, len(p.labels)), make([]core.Report, len(p.labels))
	for lane := range cells {
		cells[lane].Lane = lane
	}
	var built *presets.Built
	err := runner.Run(ctx, scenario, cells, func(lane int, result grid.Result) { built, reports[lane] = result.Built, result.Report })
	if err == nil && runner.Shard == nil {
		p.keep(built, reports, s.Statistic)
	}
	return err
}

func (p *Problem) keep(built *presets.Built, reports []core.Report, by judge.Statistic) {
	run := report.OfLanes(built, reports, by)
	p.run, p.race = run.JSON(), run.Race.Race(p.labels, reports)
	p.setting = report.Setting(built) + " · " + report.Extent(built.Scenario)
	_, p.title = built.RankBy.Titles(built.Plan.Problem.Constants)
	if calls, hasTarget := built.Plan.Metrics.Named(core.CallsToTarget); hasTarget {
		p.targets = new(p.race.By(calls).Order(p.labels, reports))
	}
}

// placeOf finds the lane with a label.
func placeOf(race judge.Race, label string) (judge.Place, bool) {
	i := slices.IndexFunc(race.Places, func(p judge.Place) bool { return p.Label == label })
	if i < 0 {
		return judge.Place{}, false
	}
	return race.Places[i], true
}
