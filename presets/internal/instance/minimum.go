package instance

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// probeMinimizer evaluates f at a declared minimizer, and looks for lower ground downhill from it.
func (made *Instance) probeMinimizer(ctx context.Context) error {
	const halvings = 24  // of the probe's length
	const rounded = 1e-2 // the share of that length by which a minimizer's few digits may miss the set
	p := made.Problem
	length, nearest := max(1, floats.Distance(p.Start, p.Minimizer, 2)), projected(p.Constraint, p.Minimizer)
	if floats.Distance(nearest, p.Minimizer, 2) > rounded*length {
		made.AtMinimizer = math.Inf(1)
		return nil
	}
	value, gradient, err := p.Evaluate(ctx, nearest)
	made.AtMinimizer = value
	made.see(value)
	slope := floats.Norm(gradient, 2)
	probe := make([]float64, p.Dim())
	for i := 0; i < halvings && slope > 0 && err == nil; i++ {
		floats.AddScaledTo(probe, p.Minimizer, -math.Ldexp(length, -i)/slope, gradient)
		value, _, err = p.Evaluate(ctx, projected(p.Constraint, probe))
		made.see(value)
	}
	return err
}

func (made *Instance) see(f float64) {
	if f < made.Lowest && !math.IsInf(f, -1) {
		made.Lowest = f
	}
}
