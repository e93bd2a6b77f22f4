package data

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// solver is Newton's method from the origin. It finds each step by conjugate
// gradients on the rows themselves, preconditioned by a Cholesky factor of the
// Hessian or, on wide data, by its diagonal.
type solver struct {
	*Model
	task

	x, grad, step                    []float64
	predictions, changes, curvatures []float64 // for each row: aᵀx, aᵀstep and the loss's curvature

	startValue float64
	// precondition applies an approximate inverse of the Hessian.
	precondition func(dst, v []float64)
	// passes counts the products with the Hessian, and factoredAt is its value
	// at the last factorization.
	passes, maxPasses, factoredAt int
}

func newSolver(t task, m *Model) *solver {
	vector, perRow := func() []float64 { return make([]float64, m.dim()) }, func() []float64 { return make([]float64, m.rows()) }
	s := &solver{
		Model: m, task: t,
		x: vector(), grad: vector(), step: vector(),
		predictions: perRow(), changes: perRow(), curvatures: perRow(),
	}
	// Some ten seconds' work, counted in entries so that the result is repeatable.
	s.maxPasses = min(max(300, int(4e9/float64(len(m.a.Value)+rowOverhead*(m.rows()+m.dim())))), 50_000)
	s.startValue = m.value(s.x)
	return s
}

func (s *solver) run() outcome {
	const maxSteps, tight = 200, 1e-10
	tolerance := 1e-3
	if s.loss == LeastSquares {
		tolerance = 1e-24
	}
	for k := 1; k <= maxSteps && s.passes < s.maxPasses && !s.cancelled(); k++ {
		s.report("finding the minimum: Newton step %d", k)
		value := s.linearize()
		if s.maySeparate() && s.separates() {
			return separable
		}
		accurate := s.findStep(tolerance) && tolerance <= tight
		decrement := -floats.Dot(s.grad, s.step) // about 2(f − f*)
		if math.IsNaN(decrement) {
			break
		}
		s.a.apply(s.changes, s.step)
		reach := floats.Norm(s.changes, math.Inf(1))

		// A Newton step that changes every margin by less than 1 gives positive
		// weights under which the rows y·a cancel, so a minimum exists (Stiemke's
		// lemma). Without a minimum, steps stay that long while f stops falling.
		if s.maySeparate() && accurate && decrement < 1e-10 && reach > 0.9 {
			return partlySeparable
		}
		s.advance(value, decrement, reach)
		if accurate && decrement <= 1e-14*value+1e-24*s.startValue {
			return s.confirm()
		}
		tolerance = min(tolerance, max(decrement/value, 1e-16))
		if decrement < 1e-8 {
			tolerance = min(tolerance, tight)
		}
	}
	return unfinished
}

// linearize sets the gradient, predictions and curvatures at x, and returns f(x).
func (s *solver) linearize() float64 {
	s.gradient(s.grad, s.x)
	s.a.apply(s.predictions, s.x)
	for r, t := range s.predictions {
		s.curvatures[r] = s.loss.curvature(t)
	}
	return s.value(s.x)
}

// separates reports whether x puts every row on its own side, by more than rounding.
func (s *solver) separates() bool {
	for r, t := range s.predictions {
		if !(s.y[r]*t > 1e-6) {
			return false
		}
	}
	return true
}

// advance takes the step, halved until f falls enough. It always does for least
// squares, and for logistic once no margin changes by more than 1.
func (s *solver) advance(value, decrement, reach float64) {
	from := slices.Clone(s.x)
	for length := 1.0; ; length /= 2 {
		floats.AddScaledTo(s.x, from, length, s.step)
		if s.loss == LeastSquares || !(length*reach > 1) || s.value(s.x) <= value-1e-4*length*decrement {
			return
		}
	}
}

// confirm checks that no one coordinate can still lower f, as one on a tiny
// scale might that conjugate gradients never felt.
func (s *solver) confirm() outcome {
	value := s.linearize()
	for j, h := range s.a.momentDiagonal(s.curvatures) {
		if !(s.grad[j]*s.grad[j] <= (h+s.l2)*(1e-12*value+1e-20*s.startValue)) {
			return unfinished
		}
	}
	return converged
}

// findStep solves Hessian·step = −gradient until the squared residual has fallen
// by the factor tolerance or to rounding, and reports whether it got there.
func (s *solver) findStep(tolerance float64) bool {
	s.updatePreconditioner()
	clear(s.step)
	residual := floats.ScaleTo(make([]float64, len(s.x)), -1, s.grad)
	z, product := make([]float64, len(s.x)), make([]float64, len(s.x))
	s.precondition(z, residual)
	direction, size := slices.Clone(z), floats.Dot(residual, z)
	for goal := max(tolerance*size, 1e-28*s.startValue); size > goal; s.passes++ {
		if s.passes >= s.maxPasses || s.cancelled() {
			return false
		}
		s.a.applyMoment(product, s.curvatures, direction)
		floats.AddScaled(product, s.l2, direction)
		curvature := floats.Dot(direction, product)
		if !(curvature > 0) {
			return false
		}
		floats.AddScaled(s.step, size/curvature, direction)
		floats.AddScaled(residual, -size/curvature, product)
		s.precondition(z, residual)
		next := floats.Dot(residual, z)
		floats.AddScaledTo(direction, z, next/size, direction)
		size = next
	}
	return !math.IsNaN(size)
}

func (s *solver) updatePreconditioner() {
	switch perRow := len(s.a.Value) / s.rows(); {
	case s.space == nil && s.l2 > 0:
		diagonal := s.a.momentDiagonal(s.curvatures)
		floats.AddConst(s.l2, diagonal)
		s.precondition = func(dst, v []float64) { floats.DivTo(dst, v, diagonal) }
	case s.space == nil:
		s.precondition = s.scaleOnly
	case s.precondition == nil:
		var hessian mat.SymDense
		hessian.ScaleSym(s.loss.maxCurvature(), s.space.moment)
		s.factor(&hessian)
	case s.loss == Logistic && s.passes-s.factoredAt > perRow/4: // a new factor costs about that many passes
		s.factor(s.a.moment(s.task, s.curvatures))
	}
}

// scaleOnly keeps the steps in the span of the rows, and so the minimizer of
// least norm, which a diagonal would not.
func (s *solver) scaleOnly(dst, v []float64) {
	floats.ScaleTo(dst, 1/max(s.constants.L.Value, 1e-300), v)
}

func (s *solver) factor(hessian *mat.SymDense) {
	s.factoredAt = s.passes
	for j := range s.x {
		// The small addition makes a singular Hessian definite. Conjugate
		// gradients correct for it.
		diagonal := hessian.At(j, j) + s.l2 + 1e-12*s.space.moment.At(j, j)
		if diagonal == 0 {
			diagonal = 1
		}
		hessian.SetSym(j, j, diagonal)
	}
	var cholesky mat.Cholesky
	if !cholesky.Factorize(hessian) {
		s.precondition = s.scaleOnly
		return
	}
	s.precondition = func(dst, v []float64) {
		copy(dst, v)
		s.space.project(dst)
		solution := mat.NewVecDense(len(dst), dst)
		_ = cholesky.SolveVecTo(solution, solution) // It reports a large condition number, and solves all the same.
		s.space.project(dst)
	}
}
