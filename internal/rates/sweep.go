// Package rates measures how fast a metric falls with the number of iterations, beside what the
// theorems promise. Schedules depend on N, so each horizon is a fresh run.
package rates

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"driftscope/core"
	"driftscope/core/theory"
)

// MaxHorizons is the most runs that one sweep makes.
const MaxHorizons = 64

// Sweep is one plan to be run at several horizons. Make it with New.
type Sweep struct {
	plan     core.Plan
	labels   []string
	horizons []int
	metrics  []core.Metric
	theory   [][]theory.Assessment // by horizon, then lane
}

// New checks a sweep before anything runs; its errors are the user's. With no horizons it halves
// the plan's N a few times. With no metrics it takes those that the lanes' theorems bound.
func New(plan core.Plan, labels []string, horizons []int, metrics []core.Metric) (*Sweep, error) {
	if len(horizons) == 0 {
		horizons = defaultHorizons(plan.Iterations)
	}
	s := &Sweep{plan: plan, labels: labels, horizons: slices.Compact(slices.Sorted(slices.Values(horizons)))}
	if err := s.check(); err != nil {
		return nil, err
	}
	for _, n := range s.horizons {
		if err := s.assess(n); err != nil {
			return nil, fmt.Errorf("at horizon %d: %w", n, err)
		}
	}
	if len(metrics) == 0 {
		metrics = s.defaultMetrics()
	}
	for _, m := range metrics {
		if isGap(m) && !plan.Problem.Constants.FStar.Known {
			return nil, fmt.Errorf("%s needs the minimum f*, which this problem does not supply; declare f_star, or choose mean_grad_norm", m)
		}
		if !slices.Contains(s.metrics, m) {
			s.metrics = append(s.metrics, m)
		}
	}
	return s, nil
}

var errChanges = errors.New("rates needs a scenario whose events set nothing, since a change at a fixed k would fall at a different stage of each horizon")

func (s *Sweep) check() error {
	first, last := s.horizons[0], s.horizons[len(s.horizons)-1]
	switch {
	case len(s.plan.Changes) > 0:
		return errChanges
	case s.plan.Budget > 0:
		return errors.New("rates needs a scenario without a budget, which would cut the longer horizons short")
	case first < 1 || last > core.MaxIterations:
		return fmt.Errorf("horizons must be from 1 to %d, but these run from %d to %d", core.MaxIterations, first, last)
	case len(s.horizons) < 2:
		return errors.New("a slope needs at least two different horizons")
	case len(s.horizons) > MaxHorizons:
		return fmt.Errorf("a sweep takes at most %d horizons, not %d", MaxHorizons, len(s.horizons))
	}
	return nil
}

func (s *Sweep) planAt(n int) core.Plan {
	plan := s.plan
	plan.Iterations = n
	return plan
}

func (s *Sweep) assess(n int) error {
	plan := s.planAt(n)
	stages, err := plan.Stages()
	if err != nil {
		return err
	}
	var lanes []theory.Assessment
	for lane := range plan.Lanes {
		lanes = append(lanes, theory.AssessAt(stages, plan.Stride, lane, n))
	}
	s.theory = append(s.theory, lanes)
	return nil
}

// longest is a lane's assessment at the largest horizon, which decides its worst-case slope.
func (s *Sweep) longest(lane int) *theory.Assessment { return &s.theory[len(s.theory)-1][lane] }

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

func (s *Sweep) defaultMetrics() []core.Metric {
	var metrics []core.Metric
	for lane := range s.plan.Lanes {
		if rate := s.longest(lane).Rate; rate != nil {
			metrics = append(metrics, rate.Metrics...)
		}
	}
	if metrics == nil {
		return []core.Metric{core.MeanGradNorm}
	}
	return metrics
}

func isGap(m core.Metric) bool {
	return m == core.Gap || m == core.GapUniformMean || m == core.GapStepMean || m == core.GapLinearMean
}

// Options say how a sweep is run. Its functions are called on the goroutine that calls Run.
type Options struct {
	Pool    *core.Pool // nil means one worker for each core
	Workers int        // the most of the pool's workers to use at once; 0 means all
	// Progress is told, some ten times a second, how many of the sweep's iterations are done.
	Progress func(done, total int)
	// Partial is given the result so far: once before anything runs, and after each horizon.
	Partial func(*Result)
}

// Iterations is the sum of the horizons.
func (s *Sweep) Iterations() int {
	total := 0
	for _, n := range s.horizons {
		total += n
	}
	return total
}

// Run runs the horizons from the shortest up, until ctx ends.
func (s *Sweep) Run(ctx context.Context, o Options) (*Result, error) {
	result, done, total := s.start(), 0, s.Iterations()
	options := core.Options{Pool: o.Pool, Workers: o.Workers}
	if o.Progress != nil {
		options.Progress = func(k, _ int) { o.Progress(done+k, total) }
	}
	publish := func() {
		if o.Partial != nil {
			o.Partial(result)
		}
	}
	publish()
	for i, n := range s.horizons {
		run, err := core.Simulate(ctx, s.planAt(n), options)
		if err != nil {
			return nil, err
		}
		result, done = result.extended(run, s.theory[i]), done+n
		publish()
	}
	return result, nil
}

// start is the result before any horizon has run.
func (s *Sweep) start() *Result {
	r := &Result{Horizons: s.horizons, Metrics: s.metrics, Trials: max(1, s.plan.Trials)}
	for lane, label := range s.labels {
		for _, m := range s.metrics {
			a := s.longest(lane)
			series := Series{Lane: lane, Label: label, Metric: m, TheorySlope: value(a.Slope(m)), Verdict: a.Verdict}
			series.Fit = series.FitFrom(0)
			r.Series = append(r.Series, series)
		}
	}
	return r
}
