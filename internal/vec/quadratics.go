package vec

import (
	"math"
	"slices"
)

// Quadratics is the data of phase retrieval, f(x) = (1/2m) Σ (y_r − (a_rᵀx)²)².
// It is immutable, and goroutines may share it.
type Quadratics struct {
	a *Matrix
	y []float64
}

// NewQuadratics copies the rows a_r, given one after another, and the measurements y.
func NewQuadratics(rows, cols int, a, y []float64) *Quadratics {
	return &Quadratics{NewMatrix(rows, cols, a), slices.Clone(y)}
}

// QuadraticsEvaluator evaluates f and ∇f for one goroutine, without allocating.
type QuadraticsEvaluator struct {
	q *Quadratics
	s *Block
}

// Evaluator returns an evaluator for blocks of the given width.
func (q *Quadratics) Evaluator(width int) *QuadraticsEvaluator {
	return &QuadraticsEvaluator{q, NewBlock(len(q.y), width)}
}

// Values sets dst = f(x).
func (e *QuadraticsEvaluator) Values(dst *Scalars, x *Block) {
	e.q.a.Apply(e.s, x)
	for i, s := range e.s.Data {
		e.s.Data[i] = math.FMA(s, s, -e.q.y[i/x.Width])
	}
	e.s.SquaredNorms(dst)
	for r := range x.Width {
		dst[r] /= float64(2 * len(e.q.y))
	}
}

// Gradients sets dst = ∇f(x) = (2/m) Σ ((a_rᵀx)² − y_r)(a_rᵀx) a_r.
func (e *QuadraticsEvaluator) Gradients(dst, x *Block) {
	e.q.a.Apply(e.s, x)
	for i, s := range e.s.Data {
		e.s.Data[i] = math.FMA(s, s, -e.q.y[i/x.Width]) * s
	}
	e.q.a.ApplyTransposed(dst, e.s)
	scale := Splat(2 / float64(len(e.q.y)))
	dst.Scale(&scale, dst)
}
