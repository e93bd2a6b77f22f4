package data

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"driftscope/core/vec"
	"driftscope/problems/data/internal/dataset"
)

// matrix holds the rows a = s − shift, where each s is sparse. The shift
// centres the sparse columns without filling them in.
type matrix struct {
	vec.Sparse
	shift   []float64
	shifted []int // the columns whose shift is not 0
}

// newMatrix takes over the set's memory. scales may be nil.
func newMatrix(set *dataset.Set, scales []scale, intercept bool) (*matrix, error) {
	dim := len(set.Features)
	a := &matrix{Sparse: vec.Sparse{Cols: dim, Start: set.Start, Column: set.Column, Value: set.Value}, shift: make([]float64, dim)}
	set.Column, set.Value = nil, nil
	if scales != nil || intercept {
		if err := a.transform(scales, intercept); err != nil {
			return nil, err
		}
	}
	a.Study()
	return a, nil
}

func (a *matrix) rows() int { return len(a.Start) - 1 }

// dot returns sᵀx for row r.
func (a *matrix) dot(r int, x []float64) float64 {
	columns, values := a.Row(r)
	sum := 0.0
	for k, v := range values[:len(columns)] {
		sum += float64(v * x[columns[k]])
	}
	return sum
}

// addRow adds w·s for row r to dst.
func (a *matrix) addRow(dst []float64, w float64, r int) {
	columns, values := a.Row(r)
	for k, v := range values[:len(columns)] {
		dst[columns[k]] += float64(v * w)
	}
}

// apply sets dst[r] = aᵀx for every row.
func (a *matrix) apply(dst, x []float64) {
	offset := floats.Dot(a.shift, x)
	for r := range dst {
		dst[r] = a.dot(r, x) - offset
	}
}

// meanRow sets dst = mean w·a.
func (a *matrix) meanRow(dst, w []float64) {
	clear(dst)
	for r := range w {
		a.addRow(dst, w[r], r)
	}
	floats.AddScaled(dst, -floats.Sum(w), a.shift)
	floats.Scale(1/float64(len(w)), dst)
}

// applyMoment sets dst = mean w·a aᵀv.
func (a *matrix) applyMoment(dst, w, v []float64) {
	clear(dst)
	offset, total := floats.Dot(a.shift, v), 0.0
	for r := range w {
		t := w[r] * (a.dot(r, v) - offset)
		a.addRow(dst, t, r)
		total += t
	}
	floats.AddScaled(dst, -total, a.shift)
	floats.Scale(1/float64(len(w)), dst)
}

// moment returns mean w·a aᵀ as a dense matrix.
func (a *matrix) moment(t task, w []float64) *mat.SymDense {
	upper, sum := make([]float64, a.Cols*a.Cols), make([]float64, a.Cols)
	for r := range w {
		if r%256 == 0 && t.cancelled() {
			break
		}
		a.addRow(sum, w[r], r)
		columns, values := a.Row(r)
		for k, j := range columns {
			line, scale := upper[int(j)*a.Cols:][:a.Cols], w[r]*values[k]
			if rest := values[k:]; int(columns[len(columns)-1]-j) == len(rest)-1 { // no gaps
				floats.AddScaled(line[j:][:len(rest)], scale, rest)
				continue
			}
			for l := k; l < len(columns); l++ {
				line[columns[l]] += scale * values[l]
			}
		}
	}
	m, shift := mat.NewSymDense(a.Cols, upper), mat.NewVecDense(a.Cols, a.shift)
	m.RankTwo(m, -1, shift, mat.NewVecDense(a.Cols, sum))
	m.SymRankOne(m, floats.Sum(w), shift)
	m.ScaleSym(1/float64(len(w)), m)
	return m
}

// momentDiagonal returns the diagonal of mean w·a aᵀ.
func (a *matrix) momentDiagonal(w []float64) []float64 {
	diagonal := make([]float64, a.Cols)
	for r := range w {
		columns, values := a.Row(r)
		for k, j := range columns {
			diagonal[j] += w[r] * values[k] * (values[k] - 2*a.shift[j])
		}
	}
	total := floats.Sum(w)
	for j, shift := range a.shift {
		diagonal[j] = max(0, diagonal[j]+total*shift*shift) / float64(len(w))
	}
	return diagonal
}

// squaredNorms returns ‖a‖² for every row.
func (a *matrix) squaredNorms() []float64 {
	norms, base := make([]float64, a.rows()), floats.Dot(a.shift, a.shift)
	for r := range norms {
		columns, values := a.Row(r)
		for k, j := range columns {
			norms[r] += values[k] * (values[k] - 2*a.shift[j])
		}
		norms[r] = max(0, norms[r]+base)
	}
	return norms
}
