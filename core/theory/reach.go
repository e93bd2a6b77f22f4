package theory

import (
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
	length, distance := apart(r.Length.Value, r.Distance.Value)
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

// reach sums the steps of each stage, up to the next one or the end.
func reach(stages []*core.Stage, lane int) *Reach {
	conditions := stages[0].Lanes[lane].Conditions
	r := &Reach{Length: core.Known(0), Distance: conditions.R}
	surveyor := newSurveyor()
	for i, stage := range stages {
		course, end := stage.Lanes[lane], conditions.N
		if i+1 < len(stages) {
			end = stages[i+1].At
		}
		if end == stage.At {
			continue
		}
		if course.Method.Tuner != nil || !sameType[core.Move](course.Method.Move, method.Normalized{}) {
			return nil
		}
		span := surveyor.survey(course, stage.At, end-1)
		r.Length.Value += span.sum
		r.Length.Known = r.Length.Known && span.summed && span.step.least >= 0 && finite(r.Length.Value)
	}
	if !r.Length.Known {
		r.Length.Value = 0
	}
	return r
}
