package instance

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/literal"
	"driftscope/presets/internal/schema"
)

// constrain gives the problem the penalty and the set that its table names, if any, and revises
// what is known of its minimum. What the user declares is taken to be of the whole problem.
func (made *Instance) constrain(ctx context.Context, a schema.Args, host catalogue.Host) error {
	constraint, err := schema.ConstraintOf(a.Given)
	if constraint == nil || made.Problem == nil {
		return err
	}
	p := made.Problem
	p.Constraint = constraint
	made.note(describe(constraint))
	start := projected(constraint, p.Start)
	if !slices.Equal(start, p.Start) {
		p.Start = start
		made.note("x0 is the point of the set nearest to the start")
	}
	c := &p.Constants
	c.Delta, c.Mu = core.Constant{}, core.Constant{}
	if c.R.Declared && p.Minimizer != nil {
		c.R.Value = floats.Distance(p.Start, p.Minimizer, 2)
		return nil
	}
	c.R = core.Constant{}
	if c.FStar.Declared || p.Minimizer != nil && staysLeast(constraint, p.Minimizer) {
		return nil
	}
	p.Minimizer, c.FStar = nil, core.Constant{}
	declared := *c
	schema.Declare(&declared, a)
	if !declared.Convex.Holds || declared.FStar.Declared || p.Epsilon() > settled {
		return nil
	}
	p.Minimizer, err = minimize(ctx, p, made.Bytes, host.Progress)
	if p.Minimizer == nil {
		made.Warnings = append(slices.Clip(made.Warnings), "The solver found no minimum under the constraint, so f* is unknown, and the gap shows f itself.")
		return err
	}
	fStar, _, err := p.Evaluate(ctx, p.Minimizer)
	c.FStar = core.Known(fStar)
	return err
}

func (made *Instance) note(text string) { made.Notes = append(slices.Clip(made.Notes), text) }

func projected(c *core.Constraint, x []float64) []float64 {
	point := core.NewBlock(len(x), 1)
	point.SetColumn(0, x)
	c.Project(point)
	return point.Data
}

// staysLeast reports whether a minimizer of f is one under the constraint too, with the same f.
func staysLeast(c *core.Constraint, minimizer []float64) bool {
	return c.L1*floats.Norm(minimizer, 1) == 0 && slices.Equal(projected(c, minimizer), minimizer)
}

func describe(c *core.Constraint) string {
	var text string
	switch set := c.Set.(type) {
	case core.Box:
		text = "each coordinate of x keeps to [" + literal.Number(set.Low) + ", " + literal.Number(set.High) + "]"
	case core.Ball:
		text = "x keeps to ‖x‖ ≤ " + literal.Number(set.Radius)
	case core.Simplex:
		text = "x keeps to the simplex"
	}
	if c.L1 == 0 {
		return text
	}
	if text != "" {
		text = ", and " + text
	}
	return "f includes " + literal.Number(c.L1) + "·‖x‖₁" + text
}
