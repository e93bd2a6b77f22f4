package theory

import "driftscope/core"

// OwnID is the ID of the guarantee that is a lane's own bound.
const OwnID = "own"

// ownGuarantee takes the user's bound on trust, for as long as nothing changes.
func (s *setting) ownGuarantee() []Guarantee {
	if s.course.Bound == nil {
		return nil
	}
	formula, metric := s.course.Bound.Describe()
	g := Guarantee{ID: OwnID, Name: "your bound", Source: "the lane's bound", Formula: formula, Metric: metric}
	bound := s.course.BoundAt(s.N)
	g.Conditions = []Condition{
		s.unchanged(),
		decided(finite(bound), "a finite bound", "the bound is finite at k = N", "the bound is not finite at k = N"),
	}
	if s.changedAt < 0 {
		g.Prefix = upTo(s.N, s.course.BoundAt)
	}
	if hold(g.Conditions...) {
		g.Applies, g.Bound = true, core.Constant{Value: bound, Known: true, Declared: true}
	}
	return []Guarantee{g}
}
