package core

import (
	"math"
	"slices"
)

// A workload is what a run measures on its way, given the metrics that will be read.
type workload struct {
	unread []bool  // by slot
	tails  Metrics // those that are kept
	target Metric  // if there is one, and it is read
	means  bool    // the weighted means of the iterates are kept
	path   bool    // the gradient's norm is followed from the start
	// tame says that f and its gradient are within the limits wherever the drift is, so that no
	// trial is lost by them before its end.
	tame bool
}

// newWorkload leaves out only what cannot change a metric with one of these names. Nil means all.
func newWorkload(p *Plan, names []string) workload {
	const tameL = 1e40 // times a distance of √MaxDivergeAt, it is far below MaxDivergeAt
	c := &p.Problem.Constants
	refutable := c.FStar.Declared || c.R.Declared // by any f that is seen
	all := names == nil || slices.Contains(names, CallsToTarget) || refutable
	w := workload{
		unread: make([]bool, len(p.Metrics)),
		tame:   !all && p.DivergeAt == 0 && c.L.Known && !c.L.Declared && c.L.Value < tameL,
	}
	for _, m := range slices.Backward(p.Metrics) { // a tail comes after its metric
		w.unread[m.slot] = !all && !slices.Contains(names, m.Name) && !m.isJudged() && (m != TailGap || w.tame) &&
			!slices.ContainsFunc(w.tails, func(tail Metric) bool { return tail.Of == m })
		switch {
		case w.unread[m.slot]:
		case !m.Of.IsZero():
			w.tails = slices.Insert(w.tails, 0, m)
		case m.Partial:
			w.target = m
		}
	}
	reads := func(m Metric) bool { return !w.unread[m.slot] }
	w.means = reads(GapUniformMean) || reads(GapStepMean) || reads(GapLinearMean)
	w.path = reads(MeanGradNorm) || reads(MeanGradNormSq) || reads(MinGradNorm)
	return w
}

// isJudged reports whether every verdict reads the metric, whatever it ranks by.
func (m Metric) isJudged() bool { return m == GradNorm || m == Gap || m == Calls }

// measuresGradient reports whether anything reads the true gradient at x_k, or may lose a trial by it.
func (g *group) measuresGradient() bool {
	w := &g.plan.workload
	if w.path || !w.tame || g.pack.evaluator.Joint {
		return true
	}
	return len(w.tails) > 0 && (g.K >= g.course.tailStart() || g.plan.Budget > 0)
}

// calmUntil is the first iteration at which the group may have more to do than an update.
func (g *group) calmUntil() int {
	w := &g.plan.workload
	switch {
	case g.running == 0:
		return math.MaxInt
	case w.means || w.path || !w.tame || g.pack.evaluator.Joint || g.plan.Budget > 0:
		return 0
	case len(w.tails) > 0:
		return g.course.tailStart() - 1 // that update measures the tail's first point
	}
	return g.course.end
}
