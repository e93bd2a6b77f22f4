package landscape

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
)

// PlaneOf chooses the slice of the space on which paths are drawn. In one or two dimensions it is
// the space itself. Otherwise its origin is x_0, U points to the minimizer (or downhill, if none is
// known), and V is the part of the downhill direction that U leaves over.
func PlaneOf(p *core.Problem) *core.Plane {
	dim := p.Dim()
	axis := func(j int) []float64 {
		e := make([]float64, dim)
		if j < dim {
			e[j] = 1
		}
		return e
	}
	if dim <= 2 {
		return &core.Plane{Origin: make([]float64, dim), U: axis(0), V: axis(1)}
	}
	_, downhill, err := p.Evaluate(context.Background(), p.Start)
	if err != nil { // the run will say why
		downhill = axis(0)
	}
	floats.Scale(-1, downhill)
	candidates := [][]float64{downhill, axis(0), axis(1), axis(2)}
	if p.Minimizer != nil {
		candidates = slices.Insert(candidates, 0, floats.SubTo(make([]float64, dim), p.Minimizer, p.Start))
	}
	var basis [][]float64
	if p.Constraint != nil && p.Constraint.Set == (core.Simplex{}) { // the plane must keep Σx as it is
		basis = append(basis, slices.Repeat([]float64{1 / math.Sqrt(float64(dim))}, dim))
	}
	barred := len(basis)
	for _, direction := range candidates { // Gram–Schmidt
		length := floats.Norm(direction, 2)
		for _, e := range basis {
			floats.AddScaled(direction, -floats.Dot(direction, e), e)
		}
		if rest := floats.Norm(direction, 2); rest > 1e-6*length && !math.IsInf(1/rest, 0) {
			floats.Scale(1/rest, direction)
			basis = append(basis, direction)
		}
	}
	return &core.Plane{Origin: p.Start, U: basis[barred], V: basis[barred+1]}
}
