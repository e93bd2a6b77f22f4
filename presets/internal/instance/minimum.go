package instance

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// probeMinimizer evaluates f at a declared minimizer, and looks for lower ground downhill from it.
func (made *Instance) probeMinimizer(ctx context.Context) error {
	const halvings = 24 // of the probe's length
	p := made.Problem
	value, gradient, err := p.Evaluate(ctx, p.Minimizer)
	made.AtMinimizer = value
	made.see(value)
	slope := floats.Norm(gradient, 2)
	length := max(1, floats.Distance(p.Start, p.Minimizer, 2))
	probe := make([]float64, p.Dim())
	for i := 0; i < halvings && slope > 0 && err == nil; i++ {
		floats.AddScaledTo(probe, p.Minimizer, -math.Ldexp(length, -i)/slope, gradient)
		value, _, err = p.Evaluate(ctx, probe)
		made.see(value)
	}
	return err
}

func (made *Instance) see(f float64) {
	if f < made.Lowest && !math.IsInf(f, -1) {
		made.Lowest = f
	}
}
