// Package rates measures how fast a metric falls with the number of iterations or of oracle calls,
// beside what the theorems promise. Schedules depend on N, so each horizon is a fresh run.
package rates

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/core/theory"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/judge"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

const (
	maxHorizons = 64
	mostValues  = 8 // of a varied key: as many as a figure has colours
)

// A Sweep is a scenario made ready to run at several horizons, and perhaps for several values of one key.
type Sweep struct {
	scenario *presets.Scenario
	sets     [][]presets.Assignment // one for each value
	start    Result                 // before any horizon has run
}

// New prepares a sweep over the horizons of the [rates] table, or else over N or the budget halved a
// few times. varied may be zero, and progress nil. Unless ctx has ended, an error is a *presets.Error.
func New(ctx context.Context, runner grid.Runner, scenario *presets.Scenario, varied grid.Axis, progress presets.Progress) (*Sweep, error) {
	s := &Sweep{scenario: scenario, start: Result{Varied: varied, Trials: scenario.Trials()}}
	if err := cmp.Or(s.chooseHorizons(), s.vary(ctx, runner, progress)); err != nil {
		return nil, err
	}
	s.dropUnaffordable(ctx, runner, progress)
	for value := range s.sets {
		var longest *presets.Built
		for _, n := range s.start.Horizons { // so that no fault waits for its turn
			var err error
			if longest, err = runner.Build(ctx, scenario, s.setAt(value, n), progress); err != nil {
				return nil, err
			}
			s.start.fingerprints = append(s.start.fingerprints, longest.Fingerprint())
		}
		if err := s.addSeries(value, longest); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Sweep) chooseHorizons() error {
	scenario, r := s.scenario, &s.start
	asked, longest := scenario.Rates(), scenario.Iterations()
	if asked.Axis == Budget.String() || asked.Axis == "" && asked.Horizons == nil && scenario.Budget() > 0 {
		r.Axis, longest = Budget, cmp.Or(int(min(scenario.Budget(), core.MaxIterations)), longest)
	}
	if len(asked.Horizons) == 0 {
		asked.Horizons = defaultHorizons(longest)
	}
	r.Horizons = slices.Compact(slices.Sorted(slices.Values(asked.Horizons)))
	var cause string
	switch {
	case slices.ContainsFunc(scenario.Events(), func(e presets.Event) bool { return len(e.Set) > 0 }):
		cause = "rates needs a scenario whose events set nothing: a change at a fixed k would fall at a different stage of each horizon"
	case scenario.Budget() > 0 && r.Axis == Iterations:
		cause = `a sweep over iterations needs a scenario without a budget, which would cut the longer horizons short; rates.axis = "budget" sweeps the budget`
	case len(r.Horizons) < 2:
		cause = "a slope needs at least two different horizons"
	case len(r.Horizons) > maxHorizons:
		cause = fmt.Sprintf("a sweep takes at most %d horizons, not %d", maxHorizons, len(r.Horizons))
	default:
		return nil
	}
	return &presets.Error{Cause: cause}
}

// dropUnaffordable leaves out the shortest of the default budgets while some lane cannot start on them.
func (s *Sweep) dropUnaffordable(ctx context.Context, runner grid.Runner, progress presets.Progress) {
	r := &s.start
	if r.Axis != Budget || s.scenario.Rates().Horizons != nil {
		return
	}
	for value := range s.sets {
		for len(r.Horizons) > 2 {
			if _, err := runner.Build(ctx, s.scenario, s.setAt(value, r.Horizons[0]), progress); err == nil {
				break
			}
			r.Horizons = r.Horizons[1:]
		}
	}
}

// defaultHorizons halves n up to six times, so that the sweep costs about two runs.
func defaultHorizons(n int) []int {
	const shortest, halvings = 16, 6
	n = max(n, 4*shortest)
	var horizons []int
	for i := 0; i <= halvings && n>>i >= shortest; i++ {
		horizons = append(horizons, n>>i)
	}
	return horizons
}

// vary spells out each value of the varied key.
func (s *Sweep) vary(ctx context.Context, runner grid.Runner, progress presets.Progress) error {
	axis := s.start.Varied
	switch {
	case axis.Key == "":
		s.sets = [][]presets.Assignment{nil}
		return nil
	case slices.Contains([]string{"iterations", "budget", "trials"}, axis.Key) || strings.HasPrefix(axis.Key, "rates."):
		return &presets.Error{Key: axis.Key, Cause: "must be the same in every sweep of a grid"}
	case len(axis.Values) > mostValues:
		return &presets.Error{Key: axis.Key, Cause: fmt.Sprintf("rates takes at most %d values, not %d", mostValues, len(axis.Values))}
	}
	axes := []grid.Axis{axis}
	start, err := runner.Start(ctx, s.scenario, axes, progress)
	if err != nil {
		return err
	}
	typed, _ := grid.Product(axes) // they are few
	s.sets, err = runner.Resolve(ctx, start, start.Lanes(), typed)
	return err
}

// setAt gives the settings of one value at one horizon. No update costs less than one call, so as
// many iterations never cut a budget short.
func (s *Sweep) setAt(value, horizon int) []presets.Assignment {
	n := catalogue.Number(float64(horizon))
	return append(slices.Clip(s.sets[value]), presets.Assignment{Key: "iterations", Value: n}, presets.Assignment{Key: s.start.Axis.String(), Value: n})
}

// addSeries adds those of one value, whose scenario at the longest horizon decides the worst-case slopes.
func (s *Sweep) addSeries(value int, longest *presets.Built) error {
	r := &s.start
	assessed := make([]theory.Assessment, len(longest.Labels))
	for lane := range assessed {
		assessed[lane] = theory.AssessAt(longest.Stages(), 1, lane, longest.Plan.Iterations)
	}
	if value == 0 {
		r.Built, r.Metrics = longest, metricsOf(longest, assessed)
	}
	for _, m := range r.Metrics {
		if m.IsGap() && !longest.Plan.Problem.Constants.FStar.Known {
			return &presets.Error{Cause: fmt.Sprintf("%s needs the minimum f*, which this problem does not supply; declare f_star, or choose mean_grad_norm", m)}
		}
		if _, found := longest.Plan.Metrics.Named(m.Name); !found {
			return &presets.Error{Key: r.Varied.Key, Cause: fmt.Sprintf("with %s, the problem has no %s", r.Varied.Values[value], m)}
		}
		// Over a hundred strided points, x_0 would keep a hundredth of the weight at any N, and flatten the slope.
		if (m == core.MeanGradNorm || m == core.MeanGradNormSq) && longest.Plan.Stride > 1 {
			s.sets[value] = append(slices.Clip(s.sets[value]), presets.Assignment{Key: "problem.stride", Value: catalogue.Number(1)})
		}
	}
	for lane, label := range longest.Labels {
		if r.Varied.Key != "" {
			label += ", " + presets.Assignment{Key: r.Varied.Key, Value: r.Varied.Values[value]}.String()
		}
		for _, m := range r.Metrics {
			a := assessed[lane]
			series := Series{Axis: r.Axis, Lane: value*len(assessed) + lane, Label: label, Metric: m, TheorySlope: known(a.Slope(m)), Verdict: a.Standing}
			if a.Main != nil {
				series.Theorem = a.Main.Name
			}
			series.Optimal = a.Slope(m).Known && a.Rate.OptimalFor != ""
			series.Fit = series.FitFrom(0)
			r.Series = append(r.Series, series)
		}
	}
	return nil
}

// metricsOf gives those of the [rates] table, or else those that the lanes' theorems bound. A mean
// over the run hides linear convergence, so without a theorem or on a user's problem the last
// iterate is fitted too.
func metricsOf(built *presets.Built, lanes []theory.Assessment) (metrics core.Metrics) {
	add := func(more ...core.Metric) {
		for _, m := range more {
			if !slices.Contains(metrics, m) {
				metrics = append(metrics, m)
			}
		}
	}
	for _, name := range built.Scenario.Rates().Metrics {
		m, _ := built.Plan.Metrics.Named(name) // the build has checked it
		add(m)
	}
	if metrics != nil {
		return metrics
	}
	for _, a := range lanes {
		if a.Rate != nil {
			add(a.Rate.Metrics...)
		}
	}
	last := judge.New(built).SoFar().Metric
	if last.IsGap() && !built.Plan.Problem.Constants.FStar.Known || last.Higher || last.Partial {
		last = built.Stationarity
	}
	if built.Stationarity != core.GradNorm { // under a constraint the gradient need not vanish
		add(built.Stationarity, last)
	} else if metrics == nil {
		add(core.MeanGradNorm, last)
	} else if built.RankBy != core.TailGradNorm {
		add(last)
	}
	return metrics
}

// Run runs the horizons from the shortest up. partial, unless nil, is given the result so far: once
// before anything runs, and after each horizon.
func (s *Sweep) Run(ctx context.Context, runner grid.Runner, partial func(*Result)) (*Result, error) {
	result, lanes := &s.start, len(s.start.Built.Labels)
	var done, total float64
	for _, n := range result.Horizons {
		total += float64(n)
	}
	if partial == nil {
		partial = func(*Result) {}
	}
	runner.Reads = []string{}
	for _, series := range result.Series {
		runner.Reads = append(runner.Reads, series.Metric.Name)
	}
	partial(result)
	for _, n := range result.Horizons {
		var cells []grid.Cell
		for value := range s.sets {
			for lane := range lanes {
				cells = append(cells, grid.Cell{Lane: lane, Set: s.setAt(value, n)})
			}
		}
		ended := make([]grid.Result, len(cells))
		part := runner.Part(done/total, (done+float64(n))/total)
		if err := part.Run(ctx, s.scenario, cells, func(i int, r grid.Result) { ended[i] = r }); err != nil {
			return nil, err
		}
		done += float64(n)
		if runner.Shard == nil {
			result = result.extended(ended)
			partial(result)
		}
	}
	return result, nil
}
