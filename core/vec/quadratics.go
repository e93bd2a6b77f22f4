package vec

import (
	"math"
	"slices"
)

const (
	// chunkRows keeps a chunk's projections a_rᵀx in the first-level cache between the two products.
	chunkRows = 160
	// padFrom is the width from which a full block's product is faster than one per replica, where a
	// narrow block costs as much as a full one. With NEON it costs less.
	padFrom = 3
)

// Quadratics is the data of phase retrieval, f(x) = (1/2m) Σ (y_r − (a_rᵀx)²)².
// It is immutable, and goroutines may share it.
type Quadratics struct {
	rows, cols int
	chunks     []chunk
}

type chunk struct {
	a *Matrix
	y []float64
}

// NewQuadratics copies the rows a_r, given one after another, and the measurements y.
func NewQuadratics(rows, cols int, a, y []float64) *Quadratics {
	q := &Quadratics{rows: rows, cols: cols}
	for i := 0; i < rows; i += chunkRows {
		n := min(chunkRows, rows-i)
		q.chunks = append(q.chunks, chunk{NewMatrix(n, cols, a[i*cols:]), slices.Clone(y[i : i+n])})
	}
	return q
}

// Rows is the number of measurements.
func (q *Quadratics) Rows() int { return q.rows }

// RowGradient sets dst to the gradient of one term, 2((a_rᵀx)² − y_r)(a_rᵀx) a_r.
func (q *Quadratics) RowGradient(dst, x []float64, row int) {
	s, residual := q.readRow(dst, x, row)
	slope := 2 * residual * s
	for j := range dst[:q.cols] {
		dst[j] *= slope
	}
}

// RowLoss is one term, ½((a_rᵀx)² − y_r)². It overwrites scratch.
func (q *Quadratics) RowLoss(scratch, x []float64, row int) float64 {
	_, residual := q.readRow(scratch, x, row)
	return float64(residual * residual / 2)
}

// readRow sets dst = a_r, and gives s = a_rᵀx and s² − y_r.
func (q *Quadratics) readRow(dst, x []float64, row int) (s, residual float64) {
	c, i := q.chunks[row/chunkRows], row%chunkRows
	for j := 0; j < q.cols; j += tileRows { // in the transpose, a row's entries lie together
		copy(dst[j:q.cols], c.a.transposed.from(j)[i*tileRows:][:tileRows])
	}
	for j, entry := range dst[:q.cols] {
		s += float64(entry * x[j])
	}
	return s, math.FMA(s, s, -c.y[i])
}

// QuadraticsEvaluator evaluates f and ∇f for one goroutine, without allocating.
type QuadraticsEvaluator struct {
	q *Quadratics
	// The scratch blocks may be wider than the caller's.
	x, sum, term *Block
	projections  []float64
}

// Evaluator returns an evaluator for blocks of the given width.
func (q *Quadratics) Evaluator(width int) *QuadraticsEvaluator {
	if (active == avx2 || active == avx512) && width >= padFrom {
		width = Width
	}
	return &QuadraticsEvaluator{
		q: q, x: NewBlock(q.cols, width), sum: NewBlock(q.cols, width), term: NewBlock(q.cols, width),
		projections: aligned(chunkRows * width),
	}
}

// Values sets dst = f(x).
func (e *QuadraticsEvaluator) Values(dst *Scalars, x *Block) {
	e.x.CopyColumns(0, x, 0, x.Width)
	var total, part Scalars
	for _, c := range e.q.chunks {
		s := e.project(c)
		s.residuals(c.y)
		s.SquaredNorms(&part)
		for r := range total {
			total[r] += part[r]
		}
	}
	for r := range x.Width {
		dst[r] = total[r] / float64(2*e.q.rows)
	}
}

// Gradients sets dst = ∇f(x) = (2/m) Σ ((a_rᵀx)² − y_r)(a_rᵀx) a_r.
func (e *QuadraticsEvaluator) Gradients(dst, x *Block) {
	e.x.CopyColumns(0, x, 0, x.Width)
	e.sum.Zero()
	for _, c := range e.q.chunks {
		s := e.project(c)
		s.slopes(c.y)
		c.a.applyBack(e.term, &s)
		e.sum.Add(e.sum, e.term)
	}
	scale := Splat(2 / float64(e.q.rows))
	e.sum.Scale(&scale, e.sum)
	dst.CopyColumns(0, e.sum, 0, x.Width)
}

// project returns a_rᵀx for the rows of one chunk.
func (e *QuadraticsEvaluator) project(c chunk) Block {
	s := Block{Dim: len(c.y), Width: e.x.Width, Data: e.projections[:len(c.y)*e.x.Width]}
	c.a.Apply(&s, e.x)
	return s
}

// residuals replaces coordinate s of each replica by s² − y.
func (b *Block) residuals(y []float64) {
	if active != portable && b.Width == Width {
		residualsRows(b.Data, y)
		return
	}
	for i, y := range y {
		row := b.Data[i*b.Width:][:b.Width]
		for r, s := range row {
			row[r] = math.FMA(s, s, -y)
		}
	}
}

// slopes replaces coordinate s of each replica by (s² − y)s.
func (b *Block) slopes(y []float64) {
	if active != portable && b.Width == Width {
		slopesRows(b.Data, y)
		return
	}
	data, w := b.Data, b.Width
	for r := range w {
		for i, y := range y {
			s := data[i*w+r]
			data[i*w+r] = math.FMA(s, s, -y) * s
		}
	}
}
