package problems

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"driftscope/core"
	"driftscope/core/vec"
)

// portableDim is the largest dimension at which a rotation has the same bits on every processor.
// Up to it, gonum's LQ is the unblocked one that portableLQ repeats.
const portableDim = 128

// rotation draws Q uniformly: the orthogonal factor of a Gaussian matrix, with the signs that make
// the triangular factor's diagonal positive (Mezzadri 2007).
func (o Options) rotation() *core.Matrix {
	factorize := portableLQ
	if o.Dim > portableDim {
		factorize = gonumLQ
	}
	q, diagonal := factorize(o.Dim, o.normals(drawRotation, o.Dim*o.Dim))
	for i, l := range diagonal {
		floats.Scale(math.Copysign(1, l), q[i*o.Dim:][:o.Dim])
	}
	return vec.NewMatrix(o.Dim, o.Dim, q)
}

// gonumLQ gives the Q and the diagonal of L in a = LQ, where a is n × n by rows.
func gonumLQ(n int, a []float64) (q, diagonal []float64) {
	var (
		lq                mat.LQ
		lower, orthogonal mat.Dense
	)
	lq.Factorize(mat.NewDense(n, n, a))
	lq.LTo(&lower)
	lq.QTo(&orthogonal)
	for i := range n {
		diagonal = append(diagonal, lower.At(i, i))
	}
	return orthogonal.RawMatrix().Data, diagonal
}

// portableLQ is gonumLQ (LAPACK's dgelq2, then dorgl2) with every rounding where gonum has it on amd64.
// Elsewhere gonum rounds otherwise, and rough noise would turn that last bit into another run. The
// conversions to float64 keep the compiler from fusing a product with a sum. It overwrites a.
func portableLQ(n int, a []float64) (q, diagonal []float64) {
	diagonal, tau := make([]float64, n), make([]float64, n)
	for i := range n - 1 {
		v := a[i*n+i : (i+1)*n]
		diagonal[i] = -math.Copysign(hypot(v[0], norm(v[1:])), v[0])
		tau[i] = (diagonal[i] - v[0]) / diagonal[i]
		floats.Scale(1/(v[0]-diagonal[i]), v[1:])
		v[0] = 1
		reflectRows(n, a, i, tau[i])
	}
	diagonal[n-1] = a[n*n-1]
	for i := n - 1; i >= 0; i-- {
		reflectRows(n, a, i, tau[i])
		row := a[i*n:][:n]
		clear(row[:i])
		row[i] = 1 - tau[i]
		floats.Scale(-tau[i], row[i+1:])
	}
	return a, diagonal
}

// reflectRows applies I − τvvᵀ to the rows after the i-th, where v is that row from its diagonal on.
func reflectRows(n int, a []float64, i int, tau float64) {
	v := a[i*n+i : (i+1)*n]
	last := len(v) - 1
	for r := i + 1; r < n; r++ {
		row := a[r*n+i : (r+1)*n]
		var even, odd, rest float64
		for j := 0; j < last; j += 2 {
			even, odd = even+float64(row[j]*v[j]), odd+float64(row[j+1]*v[j+1])
		}
		if last%2 == 0 { // the rows then pair up, and so have their odd term added last
			rest = float64(row[last] * v[last])
		}
		scale := -tau * (even + odd + rest)
		for j := range row {
			row[j] += float64(scale * v[j])
		}
	}
}

// norm is BLAS's dnrm2, of numbers that are not 0.
func norm(x []float64) float64 {
	scale, sum := 0.0, 1.0
	for _, value := range x {
		if value = math.Abs(value); value > scale {
			ratio := scale / value
			scale, sum = value, 1+float64(sum*ratio*ratio)
		} else {
			ratio := value / scale
			sum += float64(ratio * ratio)
		}
	}
	return float64(scale * math.Sqrt(sum))
}

func hypot(x, y float64) float64 {
	x, y = math.Abs(x), math.Abs(y)
	ratio := min(x, y) / max(x, y)
	return float64(max(x, y) * math.Sqrt(1+float64(ratio*ratio)))
}
