package theory

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"driftscope/core"
	"driftscope/core/method"
)

// Assessment is what theory says about one lane.
type Assessment struct {
	// Guarantees are all those for the lane's present method, in the papers' order, evaluated for
	// the present settings. Most methods have none.
	Guarantees []Guarantee
	// Main is the one of them to show first: the user's, the schedule's own or another that applies,
	// or else the nearest to applying. It is nil when there are none.
	Main  *Guarantee
	Rate  *Rate  // nil unless a theorem gives one for this method, schedule, problem and noise
	Reach *Reach // nil unless all of the lane's moves are normalized
	// Best is nil unless some step and mix make one of paper A's theorems apply.
	Best *Best
	// Lemmas are those that cover the lane from its start, in the order of the proof.
	Lemmas []Lemma
	// Uncovered says why the method has no guarantees. It is empty when it has some.
	Uncovered string
	// ChangedAt is the iteration of the first change to this lane or to the noise, or -1. No
	// guarantee applies past it.
	ChangedAt int
	// Verdict sums up in one phrase, such as "N^-0.21, constants unknown". It is empty when the
	// method has no guarantees.
	Verdict string
	// Standing is the verdict without its rate, such as "constants unknown".
	Standing string
}

// Assess assesses the lane with this index over the whole of a plan.
func Assess(plan core.Plan, lane int) (Assessment, error) {
	stages, err := plan.Stages()
	if err != nil {
		return Assessment{}, err
	}
	if lane < 0 || lane >= len(plan.Lanes) {
		return Assessment{}, fmt.Errorf("no lane has index %d among %d lanes", lane, len(plan.Lanes))
	}
	return AssessAt(stages, plan.Stride, lane, plan.Iterations), nil
}

// AssessAt assesses a lane at iteration k, as if no later change were to come. The stages and the
// stride are a plan's. Its cost does not grow with N beyond some 10⁵ evaluations of a schedule.
func AssessAt(stages []*core.Stage, stride, lane, k int) Assessment {
	k = min(k, stages[0].Lanes[lane].Conditions.N)
	later, _ := slices.BinarySearchFunc(stages, k+1, func(s *core.Stage, at int) int { return cmp.Compare(s.At, at) })
	stages = stages[:max(1, later)]

	a := Assessment{ChangedAt: firstChange(stages, lane), Reach: reach(stages, lane)}
	now := newSetting(stages[len(stages)-1], lane, stride, a.ChangedAt)
	a.Guarantees, a.Lemmas = now.guarantees(), envelopes(stages, lane)
	original, unchanged := now, now.N
	if a.ChangedAt >= 0 {
		original, unchanged = newSetting(stages[0], lane, stride, -1), a.ChangedAt
		a.keepPrefixes(original.guarantees())
	}
	if original.analysed() && unchanged > 0 && original.outsideThePapers() == nil {
		a.Lemmas = append(a.Lemmas, original.errorLemmas(unchanged)...)
		a.Lemmas = append(a.Lemmas, original.companionLemmas(stages[:1], lane, unchanged)...)
	}
	if !now.analysed() {
		a.Uncovered = now.whyUncovered()
	} else {
		purpose := now.purpose()
		a.Rate, a.Main, a.Best = now.rate(purpose, a.Guarantees), purpose.main(a.Guarantees), now.best()
	}
	if now.course.Bound != nil {
		a.Main, a.Uncovered = &a.Guarantees[len(a.Guarantees)-1], ""
	}
	if a.Main == nil {
		return a
	}
	a.Standing = a.standing()
	if a.Verdict = a.Standing; a.Rate != nil {
		a.Verdict = fmt.Sprintf("N^%.2g, %s", a.Rate.Slope, a.Standing)
	}
	return a
}

// Bound returns the least bound that applies to a metric, if any does.
func (a *Assessment) Bound(m core.Metric) core.Constant {
	var least core.Constant
	for _, g := range a.Guarantees {
		if g.Applies && g.Metric.Name == m.Name && (!least.Known || g.Bound.Value < least.Value) {
			least = g.Bound
		}
	}
	return least
}

// firstChange passes over changes that set what was already set.
func firstChange(stages []*core.Stage, lane int) int {
	start := stages[0]
	for _, s := range stages[1:] {
		if s.Lanes[lane] == start.Lanes[lane] {
			continue
		}
		if !reflect.DeepEqual(s.Noise, start.Noise) || !reflect.DeepEqual(s.Lanes[lane].Lane, start.Lanes[lane].Lane) {
			return s.At
		}
	}
	return -1
}

// keepPrefixes carries over the bounds that covered the run until it was changed.
func (a *Assessment) keepPrefixes(original []Guarantee) {
	for i, g := range a.Guarantees {
		for _, o := range original {
			if o.ID == g.ID && o.Metric == g.Metric && o.Prefix != nil {
				a.Guarantees[i].Prefix = upTo(a.ChangedAt, o.Prefix)
			}
		}
	}
}

func (s *setting) guarantees() []Guarantee {
	var theorems []theorem
	for _, build := range s.normalizedTheorems() {
		theorems = append(theorems, build(s))
	}
	if s.runs(method.STORM()) {
		theorems = slices.Concat([]theorem{s.b1(), s.b2(), s.b3()}, s.b6(), []theorem{s.b13(), s.b14(), s.b7(), s.b8()})
	}
	var guarantees []Guarantee
	for _, t := range theorems {
		guarantees = append(guarantees, s.evaluate(t))
	}
	return append(guarantees, s.ownGuarantee()...)
}

// normalizedTheorems are paper A's for the lane's method.
func (s *setting) normalizedTheorems() []func(*setting) theorem {
	switch {
	case s.runs(method.NSTORM()):
		return []func(*setting) theorem{(*setting).a5i, (*setting).a5ii, (*setting).a5iii, (*setting).aDeterministic}
	case s.runs(method.NSGDM()), s.runs(method.NSGD()):
		return []func(*setting) theorem{(*setting).a3, (*setting).a4, (*setting).aDeterministic}
	}
	return nil
}

func (a *Assessment) standing() string {
	switch g := a.Main; {
	case a.ChangedAt >= 0:
		return notCoveredSince(a.ChangedAt)
	case g.ID == OwnID && g.Applies:
		return g.Name + " on " + g.Metric.Name + " is " + number(g.Bound.Value)
	case g.Bound.Declared:
		return g.Name + " holds as declared"
	case g.Applies:
		return g.Name + " holds"
	case g.count(Fails) > 0:
		return g.Name + " needs " + g.first(Fails).Need
	case g.first(Unknown).onConstants:
		return "constants unknown"
	default:
		return g.Name + " unknown"
	}
}

func notCoveredSince(k int) string { return fmt.Sprintf("not covered since k = %d", k) }
