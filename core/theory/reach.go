package theory

import (
	"iter"

	"driftscope/core"
	"driftscope/core/method"
)

// Reach is how far a normalized run can travel, beside how far it has to go.
type Reach struct {
	Length   core.Constant // the sum of the N steps: Nγ when they are equal
	Distance core.Constant // R = ‖x_0 − x*‖
}

// Short reports whether the run is known to be unable to arrive at the minimizer.
func (r *Reach) Short() bool {
	return r.Length.Known && r.Distance.Known && r.Length.Value < r.Distance.Value*(1-slack)
}

// String sets the two side by side, with a warning when the reach is short.
func (r *Reach) String() string {
	length, distance := distinguished(r.Length.Value, r.Distance.Value)
	if r.Distance.Declared {
		distance += " (declared)"
	}
	switch {
	case !r.Length.Known:
		return "reach unknown"
	case !r.Distance.Known:
		return "reach " + length + ", distance to the minimizer unknown"
	case r.Short():
		return "reach " + length + " < distance " + distance + " to the minimizer: the run cannot arrive"
	default:
		return "reach " + length + " ≥ distance " + distance + " to the minimizer"
	}
}

// reach sums the steps of each stage.
func reach(stages []*core.Stage, lane int) *Reach {
	r := &Reach{Length: core.Known(0), Distance: stages[0].Lanes[lane].Conditions.R}
	if stages[0].Lanes[lane].Conditions.OwnStarts {
		r.Distance = core.Constant{}
	}
	reader, first := newScheduleReader(), 0
	for course, end := range stretches(stages, lane) {
		if !normalized(course) {
			return nil
		}
		summary := reader.summarize(course, first, end-1)
		r.Length.Value, first = r.Length.Value+summary.sum, end
		r.Length.Known = r.Length.Known && summary.summed && summary.step.least >= 0 && finite(r.Length.Value)
	}
	if !r.Length.Known {
		r.Length.Value = 0
	}
	return r
}

// stretches yields a lane's course in each stage that has an update, and where that stage ends.
func stretches(stages []*core.Stage, lane int) iter.Seq2[*core.Course, int] {
	return func(yield func(*core.Course, int) bool) {
		for i, stage := range stages {
			end := stages[0].Lanes[lane].Conditions.N
			if i+1 < len(stages) {
				end = stages[i+1].At
			}
			if end > stage.At && !yield(stage.Lanes[lane], end) {
				return
			}
		}
	}
}

// normalized reports whether every move is as long as its step, which a prox would undo.
func normalized(c *core.Course) bool {
	return c.Conditions.Constraint == nil && c.Method.Tuner == nil && sameType[core.Move](c.Method.Move, method.Normalized{})
}
