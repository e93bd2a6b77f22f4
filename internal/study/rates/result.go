package rates

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"driftscope/core"
	"driftscope/core/theory"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/judge"
	"driftscope/internal/study/report"
	"driftscope/presets"
)

// Result is a sweep as far as it has come. It never changes once it has been handed out. Numbers
// that are not known are NaN.
type Result struct {
	Built    *presets.Built // the scenario at the longest horizon, and a grid's first value
	Axis     Axis
	Varied   grid.Axis // that of a grid, if any
	Horizons []int     // all of the sweep's, in rising order
	Done     int       // how many of them have run
	Metrics  core.Metrics
	Trials   int
	Series   []Series // by lane, then metric

	fingerprints []string // of each of its runs
}

// Axis is what a horizon counts.
type Axis int

// The axes. Under a budget, a lane whose updates cost more makes fewer of them.
const (
	Iterations Axis = iota
	Budget
)

// String is the axis's name in a scenario, and the key that a horizon sets.
func (a Axis) String() string { return [...]string{"iterations", "budget"}[a] }

func (a Axis) symbol() string { return [...]string{"N", "budget"}[a] }

func (a Axis) unit() string { return [...]string{"update", "call"}[a] }

func (a Axis) label() string { return [...]string{"iterations N", "budget of oracle calls"}[a] }

func (a Axis) at(horizon int) string { return fmt.Sprintf("%s = %d", a.symbol(), horizon) }

// Series is one metric of one lane.
type Series struct {
	Axis   Axis
	Lane   int // from 0
	Label  string
	Metric core.Metric
	Points []Point // one for each horizon that has run
	Fit
	// TheorySlope is the worst case that a theorem gives, with its conditions evaluated at the
	// largest horizon. Verdict is what theory says of the lane there.
	TheorySlope float64
	Verdict     string
	Theorem     string // the one that the verdict is about, if any
	Optimal     bool   // no method has a better worst case

	first float64 // the size of the metric at the start, as near as it is known
}

// WorstCase writes the theorem's slope, and says if it is optimal.
func (s *Series) WorstCase() string {
	if s.Optimal {
		return SlopeText(s.TheorySlope) + " optimal"
	}
	return SlopeText(s.TheorySlope)
}

// Point is a metric at the end of one run, over the trials that survived.
type Point struct {
	N                 int // the horizon
	Updates           int // those of the trial that made the most
	Mean, Std, Stderr float64
	Bound             float64   // the least that applies
	Lost, Diverged    int       // a trial is also lost if it misses the target
	Losses            string    // as in "2 of 8 diverged"
	Values            []float64 // of each trial; NaN for one that is lost
}

// Of returns the series of one metric, in the order of the lanes.
func (r *Result) Of(m core.Metric) []Series {
	return slices.DeleteFunc(slices.Clone(r.Series), func(s Series) bool { return s.Metric != m })
}

// Warnings are the scenario's, and one for each series whose local slopes bend.
func (r *Result) Warnings() []string {
	warnings := append([]string{}, r.Built.Warnings...)
	for _, s := range r.Series {
		if s.Bends {
			warnings = append(warnings, fmt.Sprintf("%s: %s bends: its local slopes run from %s, and the interval covers the noise alone",
				s.Label, s.Metric, s.Bend()))
		}
	}
	return warnings
}

// extended returns a copy with one more horizon, at which each lane ended so.
func (r *Result) extended(lanes []grid.Result) *Result {
	next := *r
	next.Done++
	next.Series = slices.Clone(r.Series)
	for i := range next.Series {
		s := &next.Series[i]
		lane := lanes[s.Lane]
		o, plan := lane.Outcome(s.Metric.Name), &lane.Built.Plan
		assessed := theory.AssessAt(lane.Built.Stages(), 1, lane.Lane, plan.Iterations)
		p := Point{
			N: r.Horizons[r.Done], Updates: lane.Now.K, Mean: o.Mean, Std: o.Std, Stderr: o.Stderr(),
			Bound: known(assessed.Bound(s.Metric)), Lost: o.Lost, Diverged: o.Diverged, Losses: o.Losses(), Values: o.Values,
		}
		if o.Trials == 1 && judge.Noiseless(lane.Built.Stages()) {
			p.Stderr = 0
		}
		if gap, gradNorm := lane.Built.AtStart(); len(s.Points) == 0 {
			s.first = cmp.Or(map[core.Metric]float64{core.Gap: gap, core.GradNorm: gradNorm}[cmp.Or(s.Metric.Of, s.Metric)], p.Mean)
		}
		s.Points = append(slices.Clip(s.Points), p)
		s.Fit = s.FitFrom(0)
	}
	return &next
}

func known(c core.Constant) float64 {
	if !c.Known {
		return math.NaN()
	}
	return c.Value
}

// columns holds a series' points field by field. Losses are the horizons at which a trial diverged.
type columns struct{ n, mean, std, stderr, bound, losses []float64 }

func (s *Series) columns() columns {
	var c columns
	for _, p := range s.Points {
		c.n, c.mean = append(c.n, float64(p.N)), append(c.mean, p.Mean)
		c.std, c.stderr, c.bound = append(c.std, p.Std), append(c.stderr, p.Stderr), append(c.bound, p.Bound)
		if p.Diverged > 0 {
			c.losses = append(c.losses, float64(p.N))
		}
	}
	return c
}

// boundWithin reports whether the bound is ever at most this many times the mean.
func (s *Series) boundWithin(factor float64) bool {
	return slices.ContainsFunc(s.Points, func(p Point) bool { return p.Bound <= factor*p.Mean })
}

// Notes are those of the scenario that bear on a slope.
func (r *Result) Notes() []string { return report.NoiseNotes(r.Built) }
