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

const (
	tileRows = 8
	// stripRows is how many rows one call of stripProduct does: four tiles hide the latency of an FMA.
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
	t := tiles{rows, cols, aligned(roundUp(rows, tileRows) * cols)}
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
	case x.fillsVectors():
		productRows(dst.Data, t.data, x.Data)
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
		n, strip := min(stripRows, t.rows-i), t.from(i)
		for r := range w {
			if active == portable {
				stripProductGo(sums[:n], strip, x.Data[r:], t.cols, w)
			} else {
				stripProduct(sums[:roundUp(n, tileRows)], strip, x.Data[r:], t.cols, w)
			}
			for k, v := range sums[:n] {
				out[(i+k)*w+r] = v
			}
		}
	}
}

// stripProductGo multiplies by the vector x[0], x[stride], …, half a tile at a
// time. It may write to sums up to the next multiple of four.
func stripProductGo(sums, strip, x []float64, cols, stride int) {
	for i := 0; i < len(sums); i += 4 {
		var s0, s1, s2, s3 float64
		at := (i-i%tileRows)*cols + i%tileRows
		for j := 0; j < len(x); j, at = j+stride, at+tileRows {
			a, v := strip[at:at+4:at+4], x[j]
			s0, s1 = math.FMA(a[0], v, s0), math.FMA(a[1], v, s1)
			s2, s3 = math.FMA(a[2], v, s2), math.FMA(a[3], v, s3)
		}
		*(*[4]float64)(sums[i : i+4]) = [4]float64{s0, s1, s2, s3}
	}
}
