package core

// Objective is a differentiable function. It is shared by goroutines, so whatever changes during
// an evaluation belongs to an Evaluator.
type Objective interface {
	// Evaluator returns an evaluator for blocks of this width, for use by one goroutine.
	Evaluator(dim, width int) Evaluator
}

// Evaluator computes an objective for all replicas of a block, without allocating. A replica's
// result must not depend on its neighbours, which may hold NaN.
type Evaluator interface {
	Values(dst *Scalars, x *Block)
	Gradients(dst, x *Block)
}

// Func makes an Objective of two ordinary functions, which must be safe for concurrent use.
type Func struct {
	Value    func(x []float64) float64
	Gradient func(dst, x []float64)
}

// Evaluator implements [Objective] one replica at a time.
func (f Func) Evaluator(dim, _ int) Evaluator {
	return &funcEvaluator{f, make([]float64, dim), make([]float64, dim)}
}

type funcEvaluator struct {
	Func
	point, gradient []float64
}

func (e *funcEvaluator) Values(dst *Scalars, x *Block) {
	for r := range x.Width {
		x.Column(e.point, r)
		dst[r] = e.Value(e.point)
	}
}

func (e *funcEvaluator) Gradients(dst, x *Block) {
	for r := range x.Width {
		x.Column(e.point, r)
		e.Gradient(e.gradient, e.point)
		dst.SetColumn(r, e.gradient)
	}
}

// Problem is an objective with a starting point and what is known about it. Runs only read it.
type Problem struct {
	Objective Objective
	Start     []float64 // x_0, shared by all trials
	Minimizer []float64 // x*, or nil when unknown
	Rotation  *Matrix   // the Q of an objective written in z = Qx, or nil
	Constants Constants
}

// Dim is the number of coordinates.
func (p *Problem) Dim() int { return len(p.Start) }

// Value returns f(x). It allocates; use an Evaluator for many points.
func (p *Problem) Value(x []float64) float64 {
	var value Scalars
	p.Objective.Evaluator(len(x), 1).Values(&value, blockOf(x, 1))
	return value[0]
}

// Gradient returns ∇f(x). It allocates; use an Evaluator for many points.
func (p *Problem) Gradient(x []float64) []float64 {
	gradient := NewBlock(len(x), 1)
	p.Objective.Evaluator(len(x), 1).Gradients(gradient, blockOf(x, 1))
	return gradient.Data
}

func blockOf(x []float64, width int) *Block {
	b := NewBlock(len(x), width)
	b.Broadcast(x)
	return b
}
