package vec

import (
	"math"
	"slices"
)

// Matrix is an immutable matrix, which goroutines may share.
type Matrix struct {
	rows, cols int
	data       []float64
}

// NewMatrix copies a matrix given row by row.
func NewMatrix(rows, cols int, rowMajor []float64) *Matrix {
	return &Matrix{rows, cols, slices.Clone(rowMajor[:rows*cols])}
}

// Apply sets dst = M x. The blocks must be distinct.
func (m *Matrix) Apply(dst, x *Block) { m.product(dst, x, m.cols, 1) }

// ApplyTransposed sets dst = Mᵀ x. The blocks must be distinct.
func (m *Matrix) ApplyTransposed(dst, x *Block) { m.product(dst, x, 1, m.cols) }

func (m *Matrix) product(dst, x *Block, down, across int) {
	w := x.Width
	dst.Zero()
	for i := range dst.Dim {
		out := dst.Data[i*w:][:w]
		for j := range x.Dim {
			a := m.data[i*down+j*across]
			for r, v := range x.Data[j*w:][:w] {
				out[r] = math.FMA(a, v, out[r])
			}
		}
	}
}
