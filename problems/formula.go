package problems

import (
	"driftscope/core"
	"driftscope/internal/formula"
)

// Formula is the objective that f spells out, such as "100*(y - x^2)^2 + (1 - x)^2" or
// "sum(x[i]^4)", with exact gradients. A Dim of 0 means the length of a Start that lists its
// coordinates, or else the highest coordinate that f names (at least 10 if f has a sum). No
// constant is known until the caller sets it. The notes state each sum that leaves some i out.
func Formula(o Options, f string) (problem *core.Problem, notes []string, err error) {
	if o.Dim == 0 && len(o.Start) > 1 {
		o.Dim = len(o.Start)
	}
	program, err := formula.Objective(f, o.Dim)
	if err != nil {
		return nil, nil, err
	}
	o.Dim = program.Dim()
	start, err := o.StartingPoint()
	if err != nil {
		return nil, nil, err
	}
	return &core.Problem{Objective: formulaObjective{program}, Start: start}, program.Notes(), nil
}

type formulaObjective struct{ program *formula.Program }

func (f formulaObjective) Evaluator(dim, width int) core.Evaluator {
	e := f.program.NewEvaluator()
	return core.Func{Value: e.Value, Gradient: func(dst, x []float64) { e.Gradient(dst, x) }}.Evaluator(dim, width)
}
