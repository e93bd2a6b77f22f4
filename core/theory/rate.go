package theory

import (
	"math"
	"slices"

	"driftscope/core"
	"driftscope/core/schedule"
)

// Rate is how fast a bound falls when the schedule is evaluated for longer and longer runs. It is
// the worst case: a given problem may converge faster.
type Rate struct {
	Slope      float64       // the bound is O(N^Slope)
	Metrics    []core.Metric // those that it bounds
	Complexity string        // such as "O(ε^-6) oracle calls for E‖∇f‖ ≤ ε"
}

// Slope returns the worst-case slope of a metric in N, if a theorem gives one.
func (a *Assessment) Slope(m core.Metric) core.Constant {
	if a.Rate == nil || !slices.Contains(a.Rate.Metrics, m) {
		return core.Constant{}
	}
	return core.Known(a.Rate.Slope)
}

// design is what a schedule was made for.
type design struct {
	theorems []string
	slope    float64
	suits    bool // the method and the noise are those under which the theorems give this slope
}

func (s *setting) design() design {
	var (
		momentum = []string{"A-3", "A-4"}
		storm    = []string{"A-5i", "A-5ii", "A-5iii"}
		falling  = s.mix < 1 // not for NSGD, nor for a mix that its scale holds at the cap
		noisy    = func(slope float64) float64 {
			if s.g == 0 {
				return -1
			}
			return slope
		}
	)
	switch {
	case s.follows(schedule.BG0Momentum{}):
		return design{momentum, -1. / 6, falling}
	case s.follows(schedule.BoundedMomentum{}):
		return design{momentum, -1. / 4, falling && s.b == 0}
	case s.follows(schedule.Deterministic{}):
		return design{[]string{"A-det"}, -1. / 2, true}
	case s.follows(schedule.BG0MSS{}):
		return design{storm[:1], -1. / 4, falling}
	case s.follows(schedule.BG0Alpha{}):
		alpha := s.scheduleAlpha()
		return design{storm, -1 / (4 + alpha), falling && (s.L.Known || math.Abs(alpha-s.Alpha.Value) <= slack)}
	case s.follows(schedule.BoundedStorm{}):
		return design{storm, -1. / 3, falling && s.b == 0}
	case s.follows(schedule.AverageSmooth{}):
		return design{[]string{"B-1"}, noisy(-2. / 3), true}
	case s.follows(schedule.PLHarmonic{}), s.follows(schedule.PLTwoPhase{}):
		return design{[]string{"B-2"}, -1, true}
	case s.follows(schedule.FixedBeta{}):
		return design{[]string{"B-3"}, noisy(-1. / 2), true}
	case s.follows(schedule.ConvexBlocks{}):
		return design{[]string{"B-6", "B-13"}, noisy(-1. / 2), true}
	case s.follows(schedule.ConvexConstant{}):
		return design{[]string{"B-14", "B-13"}, noisy(-1. / 2), true}
	case s.follows(schedule.StrongMean{}):
		return design{[]string{"B-7"}, -1, true}
	case s.follows(schedule.StrongLast{}):
		return design{[]string{"B-8"}, -1, true}
	}
	return design{}
}

// scheduleAlpha is the α that a bg0-alpha schedule uses.
func (s *setting) scheduleAlpha() float64 {
	var own core.Constant
	switch rule := s.course.Schedule.(type) {
	case schedule.BG0Alpha:
		own = rule.Alpha
	case *schedule.BG0Alpha:
		own = rule.Alpha
	}
	if own.Known {
		return own.Value
	}
	return s.Alpha.Value
}

func (d design) rate(guarantees []Guarantee) *Rate {
	var metrics []core.Metric
	for _, id := range d.theorems {
		for _, g := range guarantees {
			if d.suits && g.ID == id && g.givesRate() && !slices.Contains(metrics, g.Metric) {
				metrics = append(metrics, g.Metric)
			}
		}
	}
	if metrics == nil {
		return nil
	}
	power, goal := 1/d.slope, "E[f − f*] ≤ ε"
	switch metrics[0] {
	case core.MeanGradNorm:
		goal = "E‖∇f‖ ≤ ε"
	case core.MeanGradNormSq:
		power, goal = 2*power, "E‖∇f‖ ≤ ε"
	default:
	}
	return &Rate{Slope: d.slope, Metrics: metrics, Complexity: "O(ε^" + number(power) + ") oracle calls for " + goal}
}

// main picks the guarantee to show first. One that applies comes before one that does not; then
// come the schedule's own theorems, those about this kind of problem, and those nearest to applying.
func (d design) main(guarantees []Guarantee) *Guarantee {
	rank := func(g *Guarantee) []int {
		own := slices.Index(d.theorems, g.ID)
		misfit := slices.ContainsFunc(g.Conditions, func(c Condition) bool { return c.misfit })
		return []int{last(!g.Applies), last(own < 0), last(misfit), g.count(Fails), g.count(Unknown), own}
	}
	best := &guarantees[0]
	for i := range guarantees {
		if g := &guarantees[i]; slices.Compare(rank(g), rank(best)) < 0 {
			best = g
		}
	}
	return best
}

// last is a sort key that puts true after false.
func last(b bool) int {
	if b {
		return 1
	}
	return 0
}
