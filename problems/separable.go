package problems

import (
	"fmt"

	"driftscope/core"
)

// separable is the objective Σ term(z_j) at z = Qx, whose minimum is 0 at the origin.
type separable struct {
	// term is coordinate j's share of f.
	term func(z float64, j int) float64
	// slopes returns a function that writes each term's derivative. Its dst is never z.
	slopes   func(dim, width int) func(dst, z *core.Block)
	rotation *core.Matrix
}

func (s separable) problem(o Options, constants core.Constants) (*core.Problem, error) {
	start, err := o.StartingPoint()
	if err != nil {
		return nil, err
	}
	if o.Rotate {
		if o.Dim > MaxRotatedDim {
			return nil, fmt.Errorf("dim must be at most %d with a rotation, not %d; set rotate = false for more", MaxRotatedDim, o.Dim)
		}
		s.rotation = o.rotation()
		start = unrotated(s.rotation, start)
	}
	constants.FStar = core.Known(0)
	return &core.Problem{Objective: s, Start: start, Minimizer: make([]float64, o.Dim), Rotation: s.rotation, Constants: constants}, nil
}

func (s separable) Evaluator(dim, width int) core.Evaluator {
	e := &separableEvaluator{separable: s, slope: s.slopes(dim, width)}
	if s.rotation != nil {
		e.z, e.gradient = core.NewBlock(dim, width), core.NewBlock(dim, width)
	}
	return e
}

type separableEvaluator struct {
	separable
	slope       func(dst, z *core.Block)
	z, gradient *core.Block
}

func (e *separableEvaluator) Values(dst *core.Scalars, x *core.Block) {
	z := x
	if e.rotation != nil {
		z = e.z
		e.rotation.Apply(z, x)
	}
	*dst = core.Scalars{}
	for j := range z.Dim {
		for r, value := range z.Data[j*z.Width:][:z.Width] {
			dst[r] += e.term(value, j)
		}
	}
}

func (e *separableEvaluator) Gradients(dst, x *core.Block) {
	if e.rotation == nil {
		e.slope(dst, x)
		return
	}
	e.rotation.Apply(e.z, x)
	e.slope(e.gradient, e.z)
	e.rotation.ApplyTransposed(dst, e.gradient)
}

// stateless is the slopes of an objective that needs no memory of its own.
func stateless(slope func(dst, z *core.Block)) func(int, int) func(dst, z *core.Block) {
	return func(int, int) func(dst, z *core.Block) { return slope }
}
