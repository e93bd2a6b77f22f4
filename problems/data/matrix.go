package data

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"driftscope/problems/data/internal/dataset"
)

// matrix holds the rows a = s − shift, where each s is sparse. The shift
// centres the sparse columns without filling them in.
type matrix struct {
	dim    int
	start  []int
	column []int32
	value  []float64
	shift  []float64
}

func newMatrix(set *dataset.Set, standardize, intercept bool) *matrix {
	dim := len(set.Features)
	a := &matrix{dim, set.Start, set.Column, set.Value, make([]float64, dim)}
	if standardize || intercept {
		return a.transformed(standardize, intercept)
	}
	return a
}

func (a *matrix) rows() int { return len(a.start) - 1 }

func (a *matrix) row(r int) ([]int32, []float64) {
	from, to := a.start[r], a.start[r+1]
	return a.column[from:to], a.value[from:to]
}

// dot returns sᵀx for row r.
func (a *matrix) dot(r int, x []float64) float64 {
	columns, values := a.row(r)
	sum := 0.0
	for k, v := range values[:len(columns)] {
		sum += float64(v * x[columns[k]]) // not fused, like the loop over a block
	}
	return sum
}

// addRow adds w·s for row r to dst.
func (a *matrix) addRow(dst []float64, w float64, r int) {
	columns, values := a.row(r)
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
	upper, sum := make([]float64, a.dim*a.dim), make([]float64, a.dim)
	for r := range w {
		if r%256 == 0 && t.cancelled() {
			break
		}
		a.addRow(sum, w[r], r)
		columns, values := a.row(r)
		for k, j := range columns {
			line, scale := upper[int(j)*a.dim:][:a.dim], w[r]*values[k]
			if rest := values[k:]; int(columns[len(columns)-1]-j) == len(rest)-1 { // no gaps
				floats.AddScaled(line[j:][:len(rest)], scale, rest)
				continue
			}
			for l := k; l < len(columns); l++ {
				line[columns[l]] += scale * values[l]
			}
		}
	}
	m, shift := mat.NewSymDense(a.dim, upper), mat.NewVecDense(a.dim, a.shift)
	m.RankTwo(m, -1, shift, mat.NewVecDense(a.dim, sum))
	m.SymRankOne(m, floats.Sum(w), shift)
	m.ScaleSym(1/float64(len(w)), m)
	return m
}

// momentDiagonal returns the diagonal of mean w·a aᵀ.
func (a *matrix) momentDiagonal(w []float64) []float64 {
	diagonal := make([]float64, a.dim)
	for r := range w {
		columns, values := a.row(r)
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
		columns, values := a.row(r)
		for k, j := range columns {
			norms[r] += values[k] * (values[k] - 2*a.shift[j])
		}
		norms[r] = max(0, norms[r]+base)
	}
	return norms
}

// spread describes a column.
type spread struct {
	count           int // of nonzero entries
	mean, deviation float64
}

func (a *matrix) spreads() []spread {
	n := float64(a.rows())
	spreads, first, varies := make([]spread, a.dim), make([]float64, a.dim), make([]bool, a.dim)
	for k, j := range a.column {
		if spreads[j].count++; spreads[j].count == 1 {
			first[j] = a.value[k]
		}
		spreads[j].mean += a.value[k]
		varies[j] = varies[j] || a.value[k] != first[j]
	}
	for j := range spreads {
		spreads[j].mean /= n
	}
	for k, j := range a.column {
		d := a.value[k] - spreads[j].mean
		spreads[j].deviation += d * d
	}
	for j := range spreads {
		s := &spreads[j]
		s.deviation = math.Sqrt((s.deviation + (n-float64(s.count))*s.mean*s.mean) / n)
		if !varies[j] && s.count == a.rows() { // constant, whatever rounding did to its mean
			s.deviation = 0
		}
	}
	return spreads
}

// transformed standardizes the columns and appends the intercept. A column that
// is over half full is centred in place, since its mean may dwarf its deviation.
// In any other the mean is at most the deviation, so the shift loses no digits.
func (a *matrix) transformed(standardize, intercept bool) *matrix {
	b := &matrix{dim: a.dim, start: make([]int, 1, len(a.start)), shift: make([]float64, a.dim)}
	spreads, entries := make([]spread, a.dim), len(a.value)+a.rows()
	var full []int32 // the columns centred in place
	if standardize {
		spreads = a.spreads()
	}
	for j, s := range spreads {
		switch {
		case !standardize:
			spreads[j].deviation = 1
		case s.deviation == 0:
		case 2*s.count > a.rows():
			full, entries = append(full, int32(j)), entries+a.rows()-s.count
		default:
			b.shift[j], spreads[j].mean = s.mean/s.deviation, 0
		}
	}
	b.column, b.value = make([]int32, 0, entries), make([]float64, 0, entries)
	add := func(j int32, raw float64) {
		if s := spreads[j]; s.deviation > 0 {
			b.column, b.value = append(b.column, j), append(b.value, (raw-s.mean)/s.deviation)
		}
	}
	for r := range a.rows() {
		columns, values := a.row(r)
		pending := full
		for k, j := range columns {
			for ; len(pending) > 0 && pending[0] <= j; pending = pending[1:] {
				if pending[0] < j {
					add(pending[0], 0)
				}
			}
			add(j, values[k])
		}
		for _, j := range pending {
			add(j, 0)
		}
		if intercept {
			b.column, b.value = append(b.column, int32(a.dim)), append(b.value, 1)
		}
		b.start = append(b.start, len(b.value))
	}
	if intercept {
		b.dim, b.shift = b.dim+1, append(b.shift, 0)
	}
	return b
}
