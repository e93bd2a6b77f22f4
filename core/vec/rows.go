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
		a.closeGaps(list)
		d.fillIn(count)
	case a.places != nil && width == Width:
		d.form = oneHotForm
		a.closeGaps(list)
	}
}

// closeGaps leaves only rows that the matrix has, which the assembly does not check.
func (a *Sparse) closeGaps(list []int32) {
	height := uint(len(a.Start) - 1)
	for i, row := range list {
		if uint(row) >= height {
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
		if !hasZeros && d.width == Width && d.a.Cols > 1 {
			interleaveRows(dst, d.a.Value, (*[Width]int32)(rows), d.a.Cols)
			continue
		}
		for r, row := range rows {
			columns, values := d.a.Row(int(row))
			scatter(dst[r:], columns, values)
		}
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

// BlendTransposed sets out = a·Aᵀ weights + c·x, with the bits of AddTransposed from 0 and then [Block.Blend].
func (d *Rows) BlendTransposed(out *Block, a *Scalars, weights *Block, c *Scalars, x *Block) {
	if d.form == denseForm && d.width == Width && d.check(weights, out).Cols == out.Dim {
		denseBlend(out.Data, weights.Data, d.entries, out.like(x), a.array(), c.array())
		return
	}
	out.Zero()
	d.AddTransposed(out, weights)
	out.Blend(a, out, c, x)
}

func (d *Rows) check(perRow, perColumn *Block) *Sparse {
	if d.a.check(d.list, perRow, perColumn) || perRow.Width != d.width {
		panic(errShape)
	}
	return d.a
}

// placeBytes is the size of a row's places.
func (a *Sparse) placeBytes() int { return 2 * a.Start[1] }
