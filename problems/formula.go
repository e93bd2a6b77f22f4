package problems

import (
	"driftscope/core"
	"driftscope/core/formula"
)

// Formula is the objective that f spells out, such as "100*(y - x^2)^2 + (1 - x)^2" or
// "sum(x[i]^4)", with exact gradients. A Dim of 0 means the length of a Start that lists its
// coordinates, or else the highest coordinate that f names (at least 10 if f has a sum). No
// constant is known until the caller sets it. The notes state each sum that leaves some i out.
func Formula(o Options, f string) (problem *core.Problem, notes []string, err error) {
	if o.Dim == 0 && len(o.Start) > 1 {
		o.Dim = len(o.Start)
	}
	objective, err := formula.CompileObjective(f, o.Dim)
	if err != nil {
		return nil, nil, err
	}
	o.Dim = objective.Dim()
	start, err := o.StartingPoint()
	if err != nil {
		return nil, nil, err
	}
	return &core.Problem{Objective: formulaObjective{objective}, Start: start}, objective.Notes(), nil
}

type formulaObjective struct{ *formula.Objective }

var (
	_ core.JointEvaluator = (*formula.ObjectiveEvaluator)(nil)
	_ core.Interruptible  = (*formula.ObjectiveEvaluator)(nil)
)

func (f formulaObjective) Evaluator(_, width int) core.Evaluator { return f.Objective.Evaluator(width) }
