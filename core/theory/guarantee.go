package theory

import (
	"math"
	"slices"

	"driftscope/core"
)

// Status says whether a condition is met.
type Status int

// The statuses.
const (
	Unknown Status = iota
	Holds
	Fails
)

// String is "unknown", "holds" or "fails".
func (s Status) String() string { return [...]string{"unknown", "holds", "fails"}[s] }

// Condition is one hypothesis of a theorem, evaluated.
type Condition struct {
	// Text states what was found, with the numbers: "γ = 0.031 > 1/(2L) = 0.025". While the status
	// is unknown it states what is asked. It ends in "(declared)" when Declared is set.
	Text     string
	Need     string // what is asked, in a few words: "γ ≤ 1/(2L)"
	Status   Status
	Declared bool // the status rests on the user's word

	onConstants bool // it is unknown for want of a constant
	structural  bool // it fails because the theorem is about another kind of problem or schedule
	keepsRate   bool // it decides how large the bound is, but not how fast it falls
}

// Guarantee is one theorem's bound on one metric.
type Guarantee struct {
	ID         string // such as "A-5ii"; a theorem that bounds several metrics has an entry for each
	Name       string // the same for people: "Upadhyay Thm 5(ii)"
	Source     string // in full: "Upadhyay et al., Theorem 5(ii), eq. (50)"
	Formula    string // the bound
	Metric     core.Metric
	Conditions []Condition
	Applies    bool // all conditions hold
	// Bound is the bound on the metric's expectation at the end of the run. It is known exactly
	// when the guarantee applies.
	Bound core.Constant
	Terms []Term // add up to Bound; nil when it is not known
	// Prefix gives the bound at iteration k, for a theorem that covers every prefix of a run;
	// otherwise it is nil. After a change it still serves the iterations up to that change. It
	// returns NaN for a k that is not covered.
	Prefix func(k int) float64
}

// Status is Holds if the guarantee applies, Fails if any condition does, and otherwise Unknown.
func (g *Guarantee) Status() Status {
	switch {
	case g.Applies:
		return Holds
	case g.count(Fails) > 0:
		return Fails
	}
	return Unknown
}

// count is the number of conditions with this status.
func (g *Guarantee) count(status Status) int {
	n := 0
	for _, c := range g.Conditions {
		if c.Status == status {
			n++
		}
	}
	return n
}

// first is the first condition with this status, of which there must be one.
func (g *Guarantee) first(status Status) Condition {
	return g.Conditions[slices.IndexFunc(g.Conditions, func(c Condition) bool { return c.Status == status })]
}

// givesRate reports whether the theorem holds, though its constants may be unknown.
func (g *Guarantee) givesRate() bool {
	return !slices.ContainsFunc(g.Conditions, func(c Condition) bool { return c.Status != Holds && !c.keepsRate })
}

// theorem is a guarantee before the conditions that all share are added and its bound is evaluated.
type theorem struct {
	citation
	id, formula string
	metric      core.Metric
	conditions  []Condition
	// bound is for n updates with a first step γ and mix a. It is called only when the conditions hold.
	bound       func(n, gamma, a float64) terms
	remedies    remedies
	everyPrefix bool

	// What the conditions of paper A's theorems ask of γ and a, for the search for the best.
	longestStep func(a float64) float64 // nil for no limit
	fullMix     bool                    // a must be 1
}

func (s *setting) evaluate(t theorem) Guarantee {
	g := Guarantee{ID: t.id, Name: t.name, Source: t.source, Formula: t.formula, Metric: t.metric}
	g.Conditions = slices.Concat(t.conditions, s.sharedConditions(t.metric))
	if !s.Noise.Bounded() || s.Noise.Declared { // it comes first, to be the reason that a verdict gives
		variance := s.varianceBound()
		g.Conditions = slices.Insert(slices.DeleteFunc(g.Conditions, func(c Condition) bool { return c == variance }), 0, variance)
	}
	if g.count(Holds) < len(g.Conditions) {
		return g
	}
	values := t.bound(s.n, s.step, s.mix)
	bound := values.total()
	if !finite(bound) {
		g.Conditions = append(g.Conditions, Condition{Text: "the bound is small enough to compute", Need: "a finite bound", keepsRate: true})
		return g
	}
	declared := slices.ContainsFunc(g.Conditions, func(c Condition) bool { return c.Declared })
	g.Applies, g.Bound = true, core.Constant{Value: bound, Known: true, Declared: declared}
	g.Terms = t.remedies.name(values)
	if t.everyPrefix {
		g.Prefix = upTo(s.N, func(k int) float64 { return t.bound(float64(k), s.step, s.mix).total() })
	}
	return g
}

// upTo restricts a bound to the iterations 0 … last at which it is finite.
func upTo(last int, bound func(k int) float64) func(k int) float64 {
	return func(k int) float64 {
		if k >= 0 && k <= last {
			if b := bound(k); finite(b) {
				return b
			}
		}
		return math.NaN()
	}
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
