package vec

const (
	// denseRows is how many rows a dense product takes at a time.
	denseRows = 4
	// maxDenseEntries, for each replica, keeps dense rows in the second-level cache.
	maxDenseEntries = 1 << 12
)

// A form is a way to multiply by some rows.
type form int

const (
	sparseForm form = iota
	denseForm       // the replicas' rows lie side by side, zeros included, so that a product works on whole vectors
	oneHotForm      // all rows have the same number of ones, so that the replicas go in step
)

// Rows is some rows of a [Sparse] for each replica, in the form that multiplies fastest. For finite
// operands its products have the bits of the matrix's own.
type Rows struct {
	a     *Sparse
	list  []int32
	width int
	form  form
	// In the dense form, row i's entry j for replica r is entries[((i/denseRows·Cols + j)·denseRows + i%denseRows)·Width + r].
	entries []float64
}

// Gather takes a list of rows as [Sparse.Apply] does, for a block of this width, and keeps the list.
// It may fill a gap with some row, so a gap's product means nothing and its weight must be 0.
func (d *Rows) Gather(a *Sparse, list []int32, width int) {
	const leastDenseWidth = 3
	d.a, d.list, d.width, d.form = a, list, width, sparseForm
	count, mostlyZeros := len(list)/width, 2*len(a.Column) < (len(a.Start)-1)*a.Cols
	switch {
	case active == portable, len(a.Column) == 0, count == 0:
	case !mostlyZeros && width >= leastDenseWidth && count%denseRows == 0 && count*a.Cols <= maxDenseEntries:
		d.form = denseForm
		closeGaps(list)
		d.fillIn(count)
	case a.places != nil && width == Width:
		d.form = oneHotForm
		closeGaps(list)
	}
}

func closeGaps(list []int32) {
	for i, row := range list {
		if row == NoRow {
			list[i] = 0
		}
	}
}

func (d *Rows) fillIn(count int) {
	size := count * d.a.Cols * Width
	if len(d.entries) < size {
		d.entries = aligned(size)
	}
	hasZeros := len(d.a.Column) < (len(d.a.Start)-1)*d.a.Cols
	if hasZeros {
		clear(d.entries[:size])
	}
	for i := range count {
		dst, rows := d.entries[((i-i%denseRows)*d.a.Cols+i%denseRows)*Width:], d.list[i*d.width:][:d.width]
		if !hasZeros && d.width == Width {
			d.a.interleave(dst, (*[Width]int32)(rows))
			continue
		}
		for r, row := range rows {
			columns, values := d.a.Row(int(row))
			scatter(dst[r:], columns, values)
		}
	}
}

// interleave is scatter for all replicas at once, from a matrix with no zeros.
func (a *Sparse) interleave(dst []float64, rows *[Width]int32) {
	n := a.Cols
	row := func(r int) []float64 { return a.Value[int(rows[r])*n:][:n] }
	r0, r1, r2, r3, r4, r5, r6, r7 := row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)
	for j := range n {
		to := (*Scalars)(dst[j*denseRows*Width:])
		to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7] = r0[j], r1[j], r2[j], r3[j], r4[j], r5[j], r6[j], r7[j]
	}
}

//go:noinline
func scatter(dst []float64, columns []int32, values []float64) { // inlined, it would spill its registers
	for k, v := range values[:len(columns)] {
		dst[int(columns[k])*denseRows*Width] = v
	}
}

// Apply sets z = A x.
func (d *Rows) Apply(z, x *Block) {
	switch a, w := d.check(z, x), d.width; d.form {
	case denseForm:
		denseDots(z.Data, x.Data[:a.Cols*w], d.entries, w)
	case oneHotForm:
		oneHotDots(z.Data, x.Data, d.list, a.places, a.placeBytes())
	default:
		a.Apply(z, d.list, x)
	}
}

// AddTransposed adds Aᵀ weights to sum.
func (d *Rows) AddTransposed(sum, weights *Block) {
	switch a, w := d.check(weights, sum), d.width; d.form {
	case denseForm:
		denseAdds(weights.Data, sum.Data[:a.Cols*w], d.entries, w)
	case oneHotForm:
		oneHotAdds(weights.Data, sum.Data, d.list, a.places, a.placeBytes())
	default:
		a.AddTransposed(sum, d.list, weights)
	}
}

func (d *Rows) check(perRow, perColumn *Block) *Sparse {
	if d.a.check(d.list, perRow, perColumn) || perRow.Width != d.width {
		panic(errShape)
	}
	return d.a
}

// placeBytes is the size of a row's places.
func (a *Sparse) placeBytes() int { return 2 * a.Start[1] }
