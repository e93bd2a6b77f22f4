package vec

import "math"

// Matrix is an immutable matrix, which goroutines may share. It holds its
// entries twice, once for each direction of the product.
type Matrix struct{ plain, transposed tiles }

// NewMatrix copies a matrix given row by row.
func NewMatrix(rows, cols int, rowMajor []float64) *Matrix {
	return &Matrix{pack(rows, cols, rowMajor, cols, 1), pack(cols, rows, rowMajor, 1, cols)}
}

// Apply sets dst = M x. The blocks must be distinct.
func (m *Matrix) Apply(dst, x *Block) { m.plain.product(dst, x) }

// ApplyTransposed sets dst = Mᵀ x. The blocks must be distinct.
func (m *Matrix) ApplyTransposed(dst, x *Block) { m.transposed.product(dst, x) }

// applyBack is ApplyTransposed, to the bit, for a matrix that Apply has just brought into the cache.
// Where it can, it reads that copy again, which halves the traffic to memory.
func (m *Matrix) applyBack(dst, x *Block) {
	t := &m.plain
	if active == portable || x.Width != Width || t.rows == 0 || t.rows%tileRows != 0 {
		m.ApplyTransposed(dst, x)
		return
	}
	backProductRows(dst.Data[:t.cols*Width], t.data, x.Data[:t.rows*Width])
}

const (
	tileRows = 8
	// stripRows is how many rows one replica takes at a time: four tiles hide the latency of an FMA.
	stripRows = 4 * tileRows
)

// tiles is a matrix cut into tiles of eight rows, the last padded with zeros,
// each stored column by column. A product reads it from start to end, and sums
// each entry of the result in the order of the columns.
type tiles struct {
	rows, cols int
	data       []float64
}

// pack copies the matrix whose entry (i, j) is src[i*down+j*across].
func pack(rows, cols int, src []float64, down, across int) tiles {
	t := tiles{rows, cols, aligned(roundUp(rows) * cols)}
	for i := range rows {
		row := t.from(i)
		for j := range cols {
			row[j*tileRows] = src[i*down+j*across]
		}
	}
	return t
}

// from returns the data from the first entry of row i on.
func (t *tiles) from(i int) []float64 { return t.data[(i-i%tileRows)*t.cols+i%tileRows:] }

func (t *tiles) product(dst, x *Block) {
	switch {
	case dst.Width != x.Width || len(dst.Data) != t.rows*x.Width || len(x.Data) != t.cols*x.Width:
		panic(errShape)
	case t.cols == 0:
		dst.Zero()
	case active != portable && !dst.fasterByReplica(3):
		productRows(dst.Data, t.data, x.Data, t.cols, x.Width)
	case x.Width == Width:
		for i := range t.rows {
			combineRows((*[Width]float64)(dst.Data[i*Width:]), x.Data, t.from(i), tileRows)
		}
	default:
		t.productByReplica(dst, x)
	}
}

// productByReplica puts the matrix's rows across the lanes, so that its cost
// follows the width. A strip stays in the cache from one replica to the next.
func (t *tiles) productByReplica(dst, x *Block) {
	var sums [stripRows]float64
	out, w := dst.Data, x.Width
	for i := 0; i < t.rows; i += stripRows {
		n := min(stripRows, t.rows-i)
		for r := range w {
			t.strip(sums[:roundUp(n)], i, x.Data[r:], w)
			for k, v := range sums[:n] {
				out[(i+k)*w+r] = v
			}
		}
	}
}

// strip multiplies whole tiles, from row first on, by the vector x[0], x[stride], ….
func (t *tiles) strip(sums []float64, first int, x []float64, stride int) {
	if active != portable {
		stripProduct(sums, t.from(first), x, t.cols, stride)
		return
	}
	for i := 0; i < len(sums); i += tileRows {
		combineRows((*[tileRows]float64)(sums[i:]), t.from(first + i)[:tileRows*t.cols], x, stride)
	}
}

// combineRows sets dst = Σ weights[j·stride] · (row j of rows), for rows of eight.
// It is the portable path's product: a row is a tile's column, or a full block's coordinate.
func combineRows(dst *[8]float64, rows, weights []float64, stride int) {
	var s0, s1, s2, s3, s4, s5, s6, s7 float64
	for j := 0; len(rows) >= 8; rows, j = rows[8:], j+stride {
		w := weights[j]
		s0, s1 = math.FMA(rows[0], w, s0), math.FMA(rows[1], w, s1)
		s2, s3 = math.FMA(rows[2], w, s2), math.FMA(rows[3], w, s3)
		s4, s5 = math.FMA(rows[4], w, s4), math.FMA(rows[5], w, s5)
		s6, s7 = math.FMA(rows[6], w, s6), math.FMA(rows[7], w, s7)
	}
	*dst = [8]float64{s0, s1, s2, s3, s4, s5, s6, s7}
}
