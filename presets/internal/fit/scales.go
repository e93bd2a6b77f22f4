package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/presets/catalogue"
)

// Measure takes the scales that depend on the problem alone.
func Measure(p *core.Problem) catalogue.Scales {
	p = affordable(p)
	c, gradient := p.Constants, gradientAt(p, p.Start)
	s := catalogue.Scales{Dim: float64(p.Dim()), GradNorm: firstUsable(floats.Norm(gradient, 2)), Alpha: c.Alpha, FStar: c.FStar}
	if c.Delta.Known {
		s.Fall = c.Delta.Value
	}
	measured := curvature{near: c.L.Value}
	if !c.L.Known {
		measured = curvatureAt(p, p.Start, gradient)
		if p.Minimizer != nil {
			other := curvatureAt(p, p.Minimizer, gradientAt(p, p.Minimizer))
			measured = curvature{max(measured.near, other.near), max(measured.wide, other.wide)}
		}
	}
	s.Curvature = firstUsable(measured.near, s.GradNorm)
	s.Distance = distance(p, s.GradNorm/s.Curvature)
	if c.L.Known {
		return s
	}
	t := newPilot(p, gradient)
	if !c.Delta.Known && !IsLarge(p) {
		s.Fall = t.wholeFall(s.Curvature, s.GradNorm)
	}
	better, found := t.lengthen(measured)
	if !found {
		better, found = t.shorten(s.Curvature)
	}
	if !found {
		return s
	}
	s.Curvature, s.Jump = better.curvature, better.jump
	// The distance is only ever a guess, and the steps made from it bear errors of these factors.
	const tooShort, tooLong = 3, 16
	guess := distance(p, max(s.GradNorm/s.Curvature, better.travelled))
	if guess > tooShort*s.Distance || guess < s.Distance/tooLong {
		s.Distance = guess
	}
	return s
}

// distance is R if that is known, and otherwise no less than a guess.
func distance(p *core.Problem, guess float64) float64 {
	switch {
	case p.Constants.R.Known:
		return firstUsable(p.Constants.R.Value)
	case p.Minimizer != nil:
		return firstUsable(floats.Distance(p.Start, p.Minimizer, 2))
	}
	return firstUsable(max(1, floats.Norm(p.Start, 2), guess))
}

// A curvature is the greatest ‖∇f(y) − ∇f(x)‖/‖y − x‖ around a point x, at two distances. They are
// alike where f is smooth. At a kink the quotient is the gradient's jump over the distance.
type curvature struct {
	near float64 // the Hessian's norm, if there is a Hessian
	wide float64
}

func (c curvature) kinked() bool { return c.near > 10*c.wide }

// curvatureAt does power iteration on differences of gradients.
func curvatureAt(p *core.Problem, x, gradient []float64) curvature {
	const nearRounds, wideRounds, wideShare = 8, 2, 1.0 / 8
	direction, probe := anyDirection(len(x)), make([]float64, len(x))
	iterate := func(h float64, rounds int) float64 {
		for range rounds {
			floats.AddScaledTo(probe, x, h/firstUsable(floats.Norm(direction, 2)), direction)
			if floats.HasNaN(floats.SubTo(direction, gradientAt(p, probe), gradient)) {
				break // a failing objective may take long over each failure
			}
		}
		return floats.Norm(direction, 2) / h
	}
	near := iterate(nudge(p, x), nearRounds)
	if math.IsNaN(near) {
		return curvature{near, near}
	}
	return curvature{near, iterate(wideShare*size(x), wideRounds)}
}

// nudge is the shortest move from x whose effect on the gradient stands clear of rounding.
func nudge(p *core.Problem, x []float64) float64 { return max(1e-5, math.Cbrt(p.Epsilon())) * size(x) }

func size(x []float64) float64 { return max(1, floats.Norm(x, math.Inf(1))) }

// anyDirection favours no axis and no symmetry.
func anyDirection(dim int) []float64 {
	direction := make([]float64, dim)
	for j := range direction {
		direction[j] = 1 + math.Sin(float64(j))
	}
	return direction
}

// firstUsable returns the first number of a size that arithmetic can bear, or 1.
func firstUsable(numbers ...float64) float64 {
	for _, x := range numbers {
		if x > 1e-50 && x < 1e50 {
			return x
		}
	}
	return 1
}

// gradientAt is NaN where the objective fails. A probe may stray where no lane goes, so that is no fault.
func gradientAt(p *core.Problem, x []float64) []float64 {
	_, gradient, err := p.Evaluate(context.Background(), x)
	if err != nil {
		return slices.Repeat([]float64{math.NaN()}, len(x))
	}
	return gradient
}
