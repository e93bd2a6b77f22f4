package data

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"

	"driftscope/core"
)

const (
	// maxDenseDim is the highest dimension at which dim × dim matrices are formed.
	maxDenseDim = 600
	epsilon     = 0x1p-52
)

// rowSpace is the span of the rows, in which the minimizer of least norm lies.
// It is worked out only up to maxDenseDim.
type rowSpace struct {
	moment *mat.SymDense // mean a aᵀ
	null   [][]float64   // an orthonormal basis of the directions that no row has
}

// project removes from v what lies outside the span.
func (s *rowSpace) project(v []float64) {
	for _, u := range s.null {
		floats.AddScaled(v, -floats.Dot(u, v), u)
	}
}

// spectrum is what the constants need of the rows.
type spectrum struct {
	largest, least float64   // eigenvalues of mean a aᵀ; the least is 0 unless it is needed and known
	fourthMoment   float64   // λmax(mean ‖a‖² a aᵀ)
	meanNormSq     float64   // mean ‖a‖²
	space          *rowSpace // nil if the data is too wide
}

func (m *Model) findSpectrum(t task) {
	t.report("computing the constants")
	ones, normsSq := slices.Repeat([]float64{1}, m.rows()), m.a.squaredNorms()
	m.meanNormSq = floats.Sum(normsSq) / float64(m.rows())
	if m.dim() <= maxDenseDim {
		m.space, m.least = m.findRowSpace(t, m.a.moment(t, ones))
	} else if m.loss == LeastSquares && m.rows() >= m.dim() {
		m.note("Above %d features λmin of the data is not computed, so λ and μ are l2, a lower bound.", maxDenseDim)
	}
	var exact, fourthExact bool
	m.largest, exact = m.largestEigenvalue(t, ones, normsSq)
	m.fourthMoment, fourthExact = m.largestEigenvalue(t, normsSq, normsSq)
	if !exact || !fourthExact {
		m.note("An eigenvalue of the data did not converge, so L, ℒ and B use a trace, which is an upper bound.")
	}
}

// setConstants sets L = c·λmax(mean a aᵀ) + l2, where c is the loss's greatest
// curvature, and λ = μ = l2, plus λmin(mean a aᵀ) for least squares.
func (m *Model) setConstants() {
	m.constants = core.Constants{
		L:      core.Known(m.loss.maxCurvature()*m.largest + m.l2),
		Lambda: core.Known(m.least + m.l2), Mu: core.Known(m.least + m.l2),
		Convex: core.Is(true), Smooth: core.Is(true),
	}
	if m.loss == LeastSquares && m.least+m.l2 == 0 {
		m.constants.Mu = core.Constant{} // PL holds, with the least eigenvalue above 0
	}
}

// largestEigenvalue returns λmax(mean w·a aᵀ) by Lanczos's method, rounded up by
// its residual. Short of convergence Lanczos is too low, and no guarantee would
// hold with it; the result is then the trace, and is not exact.
func (m *Model) largestEigenvalue(t task, w, normsSq []float64) (value float64, exact bool) {
	const maxSteps, tolerance = 400, 1e-12
	random := rand.New(rand.NewPCG(1, 1))
	v, previous, next := make([]float64, m.dim()), make([]float64, m.dim()), make([]float64, m.dim())
	for j := range v {
		v[j] = random.NormFloat64()
	}
	floats.Scale(1/floats.Norm(v, 2), v)
	var alphas, betas []float64
	for k, beta := 1, 0.0; k <= maxSteps && !t.cancelled(); k++ {
		t.report("computing the constants: step %d", k)
		m.a.applyMoment(next, w, v)
		floats.AddScaled(next, -beta, previous)
		alpha := floats.Dot(next, v)
		floats.AddScaled(next, -alpha, v)
		beta = floats.Norm(next, 2)
		alphas, betas = append(alphas, alpha), append(betas, beta)
		if ritz, residual := topRitzValue(alphas, betas); residual <= tolerance*ritz {
			return ritz + residual, true
		}
		floats.Scale(1/beta, next)
		previous, v, next = v, next, previous
	}
	return floats.Dot(w, normsSq) / float64(len(w)), false
}

// topRitzValue returns the largest eigenvalue of the Lanczos matrix, and how far
// it can be from an eigenvalue of the data.
func topRitzValue(alphas, betas []float64) (value, residual float64) {
	k := len(alphas)
	values := slices.Clone(alphas)
	if !(gonum.Implementation{}).Dsterf(k, values, slices.Clone(betas)) {
		return 0, math.Inf(1)
	}
	// The eigenvector follows from its last entry, taken as 1, row by row upwards.
	value = values[k-1]
	entry, below, normSq := 1.0, 0.0, 1.0
	for i := k - 1; i > 0; i-- {
		entry, below = ((value-alphas[i])*entry-betas[i]*below)/betas[i-1], entry
		normSq += entry * entry
	}
	return value, betas[k-1] / math.Sqrt(normSq)
}

// findRowSpace also returns a lower bound on λmin(moment) that is tight to
// rounding. Both come from the moment scaled to a unit diagonal, so that the
// columns' units do not matter.
func (m *Model) findRowSpace(t task, moment *mat.SymDense) (space *rowSpace, least float64) {
	dim := m.dim()
	space = &rowSpace{moment: moment}
	scales, scaled := make([]float64, dim), mat.NewSymDense(dim, nil)
	for i := range dim {
		scales[i] = 1
		if moment.At(i, i) > 0 {
			scales[i] = 1 / math.Sqrt(moment.At(i, i))
		}
		for j := range i + 1 {
			scaled.SetSym(j, i, moment.At(j, i)*scales[i]*scales[j])
		}
	}
	var eigen mat.EigenSym
	if t.cancelled() || !eigen.Factorize(scaled, true) {
		return space, 0
	}
	values := eigen.RawValues()
	rounding := (float64(dim) + math.Sqrt(float64(m.rows()))) * epsilon * values[dim-1]

	// The moment squares the data's condition number, so the rows themselves
	// decide whether a faint direction is really absent.
	predictions := make([]float64, m.rows())
	for k := 0; k < dim && values[k] <= 100*rounding && !t.cancelled(); k++ {
		v := mat.Col(nil, k, eigen.RawQ())
		floats.Mul(v, scales)
		m.a.apply(predictions, v)
		if floats.Dot(predictions, predictions) <= 1e-20*float64(m.rows()) {
			space.project(v)
			space.project(v) // twice, for orthogonality to rounding
			floats.Scale(1/floats.Norm(v, 2), v)
			space.null = append(space.null, v)
		}
	}
	if m.loss == Logistic || values[0] <= 100*rounding {
		return space, 0
	}
	// moment⁻¹ = RRᵀ with R = D Q Λ^(−½), and the largest singular value of R
	// keeps the digits that the least eigenvalue of the moment would lose.
	var root mat.Dense
	root.Apply(func(i, k int, q float64) float64 { return scales[i] * q / math.Sqrt(values[k]-rounding) }, eigen.RawQ())
	var svd mat.SVD
	if !svd.Factorize(&root, mat.SVDNone) {
		return space, 0
	}
	return space, math.Pow(svd.Values(nil)[0], -2)
}
