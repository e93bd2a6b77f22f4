// Package coretest evaluates, for tests, problems that cannot fail.
package coretest

import (
	"context"

	"driftscope/core"
)

// Value is f(x).
func Value(p *core.Problem, x []float64) float64 {
	value, _ := evaluate(p, x)
	return value
}

// Gradient is ∇f(x).
func Gradient(p *core.Problem, x []float64) []float64 {
	_, gradient := evaluate(p, x)
	return gradient
}

func evaluate(p *core.Problem, x []float64) (float64, []float64) {
	value, gradient, err := p.Evaluate(context.Background(), x)
	if err != nil {
		panic(err)
	}
	return value, gradient
}
