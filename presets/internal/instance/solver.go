package instance

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
)

const (
	// settled is the length of a move, over that of x, at which the solver stops. The error in f is
	// then of the order of its square.
	settled = 1e-11
	// The solver's work is counted in bytes of the problem, so that its result is repeatable.
	solverBytes           = 4e10
	leastMoves, mostMoves = 300, 100_000
)

// minimize finds the minimizer of a convex problem with a constraint, or nil if its work runs out.
// It is FISTA (Beck and Teboulle 2009), restarted whenever its momentum points uphill (O'Donoghue
// and Candès 2015), with a step that follows the local curvature.
func minimize(ctx context.Context, p *core.Problem, bytes int64, progress func(string, float64)) ([]float64, error) {
	const lengthen, shorten = 1.1, 0.5
	block := func() *core.Block { return core.NewBlock(p.Dim(), 1) }
	evaluator := p.Evaluator(1, func() bool { return ctx.Err() != nil })
	x, y, next, gradient, nextGradient, move := block(), block(), block(), block(), block(), block()
	p.Constraint.Project(x)
	y.Copy(x)
	step, weight := 1.0, 1.0
	if p.Constants.L.Value > 0 {
		step = 1 / p.Constants.L.Value
	}
	moves := int(max(leastMoves, min(mostMoves, solverBytes/float64(bytes+1024*int64(p.Dim())))))
	for k := 0; k < moves && ctx.Err() == nil; k++ {
		progress("finding the minimum under the constraint", 0)
		if err := evaluator.Gradients(gradient, y); err != nil {
			return nil, err
		}
		floats.AddScaledTo(next.Data, y.Data, -step, gradient.Data)
		p.Constraint.Prox(next, &core.Scalars{step}, move)
		move.Sub(next, y)
		length := floats.Norm(move.Data, 2)
		if length <= settled*floats.Norm(next.Data, 2) && length < math.Inf(1) {
			return slices.Clone(next.Data), nil
		}
		if err := evaluator.Gradients(nextGradient, next); err != nil {
			return nil, err
		}
		nextGradient.Sub(nextGradient, gradient)
		if !(step*floats.Dot(nextGradient.Data, move.Data) <= length*length) {
			step *= shorten
			continue
		}
		x.Sub(next, x)
		if floats.Dot(move.Data, x.Data) < 0 {
			weight = 1
		}
		nextWeight := (1 + math.Sqrt(1+4*weight*weight)) / 2
		floats.AddScaledTo(y.Data, next.Data, (weight-1)/nextWeight, x.Data)
		x.Copy(next)
		step, weight = step*lengthen, nextWeight
	}
	return nil, ctx.Err()
}
