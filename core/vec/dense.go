package vec

const (
	// denseRows is how many rows a product takes at a time.
	denseRows = 4
	// maxDenseEntries, for each replica, keeps a Dense in the second-level cache.
	maxDenseEntries = 1 << 12
)

// Dense holds each replica's rows of a [Sparse] side by side, zeros included, so that a product is
// arithmetic on whole vectors. For finite operands its products have the bits of the matrix's own.
type Dense struct {
	rows, cols int
	// Row i's entry j for replica r is entries[((i/denseRows·cols + j)·denseRows + i%denseRows)·Width + r].
	entries []float64
}

// Gather takes a list of rows as [Sparse.Apply] does, for a block of this width. It declines, and
// reports false, where the sparse products would be faster.
func (d *Dense) Gather(a *Sparse, rows []int32, width int) bool {
	const leastWidth = 3
	d.rows, d.cols = len(rows)/width, a.Cols
	mostlyZeros := 2*len(a.Column) < (len(a.Start)-1)*a.Cols
	if active == portable || width < leastWidth || mostlyZeros || d.rows%denseRows != 0 || d.rows*d.cols > maxDenseEntries {
		return false
	}
	size := d.rows * d.cols * Width
	if len(d.entries) < size {
		d.entries = aligned(size)
	}
	clear(d.entries[:size])
	for i := range d.rows {
		for r, row := range rows[i*width:][:width] {
			columns, values := a.rowOrNone(row)
			scatter(d.from(i - i%denseRows)[i%denseRows*Width+r:], columns, values)
		}
	}
	return true
}

func scatter(dst []float64, columns []int32, values []float64) {
	for k, v := range values[:len(columns)] {
		dst[int(columns[k])*denseRows*Width] = v
	}
}

// from returns the entries from those of row i on, which must begin a group.
func (d *Dense) from(i int) []float64 { return d.entries[i*d.cols*Width:] }

// Apply sets z = A x.
func (d *Dense) Apply(z, x *Block) {
	d.check(z, x)
	for i, w := 0, x.Width; i < d.rows; i += denseRows {
		denseDots(z.Data[i*w:], x.Data[:d.cols*w], d.from(i), w)
	}
}

// AddTransposed adds Aᵀ weights to sum.
func (d *Dense) AddTransposed(sum, weights *Block) {
	d.check(weights, sum)
	for i, w := 0, sum.Width; i < d.rows; i += denseRows {
		denseAdds(weights.Data[i*w:], sum.Data[:d.cols*w], d.from(i), w)
	}
}

func (d *Dense) check(perRow, perColumn *Block) {
	if perRow.Width != perColumn.Width || len(perRow.Data) != d.rows*perRow.Width {
		panic(errShape)
	}
}
