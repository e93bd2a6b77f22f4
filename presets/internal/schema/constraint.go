package schema

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"driftscope/core"
	"driftscope/presets/catalogue"
)

// ConstraintParameters are keys of every problem that has none of their names.
var ConstraintParameters = []Parameter{
	{Name: "l1", Kind: catalogue.KindNumber, Default: catalogue.Number(0), Bounds: catalogue.NonNegative, Help: "the weight of ‖x‖₁, which f includes and methods meet by a prox"},
	{Name: "bounds", Kind: catalogue.KindNumber, List: true, Choices: []string{"-inf", "inf"}, Help: "[low, high], which every coordinate keeps within"},
	{Name: "radius", Kind: catalogue.KindNumber, Bounds: catalogue.Positive, Help: "x keeps to the ball of this radius around 0"},
	{Name: "simplex", Kind: catalogue.KindFlag, Default: catalogue.Bool(false), Help: "x keeps to x ≥ 0 with Σx = 1"},
}

func constraintParametersOf(problem Table) []Parameter {
	own := Names(ProblemOf(problem).Parameters)
	return slices.DeleteFunc(slices.Clone(ConstraintParameters), func(p Parameter) bool { return slices.Contains(own, p.Name) })
}

// ConstraintOf is the penalty and the set of a [problem] table, or nil if it has neither.
func ConstraintOf(problem Table) (*core.Constraint, error) {
	keys := constraintParametersOf(problem)
	a := newArgs(Problem.Prefix, problem.Keep(func(a Assignment) bool { return slices.Contains(Names(keys), a.Key) }), keys)
	c, named := core.Constraint{L1: a.Number("l1")}, []string{}
	if a.Has("bounds") {
		box, err := boxOf(a.List("bounds"))
		if err != nil {
			return nil, a.Blame("bounds", err)
		}
		c.Set, named = box, append(named, "bounds")
	}
	if a.Has("radius") {
		c.Set, named = core.Ball{Radius: a.Number("radius")}, append(named, "radius")
	}
	if a.Flag("simplex") {
		c.Set, named = core.Simplex{}, append(named, "simplex")
	}
	switch {
	case len(named) > 1:
		return nil, a.Blame(named[1], fmt.Errorf("a problem keeps to one set, and this one has %s too; leave one out", named[0]))
	case c == core.Constraint{}:
		return nil, nil
	}
	return &c, nil
}

func boxOf(ends []Value) (core.Box, error) {
	number := func(v Value) float64 {
		if x, finite := v.Number(); finite {
			return x
		}
		return map[string]float64{"-inf": math.Inf(-1), "inf": math.Inf(1)}[v.String()]
	}
	if len(ends) != 2 || !(number(ends[0]) < number(ends[1])) {
		return core.Box{}, errors.New("must be [low, high] with low below high, as in [-1, 1] or [0, inf]")
	}
	return core.Box{Low: number(ends[0]), High: number(ends[1])}, nil
}
