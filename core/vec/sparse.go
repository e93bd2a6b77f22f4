package vec

import (
	"math"
	"slices"
)

// Sparse is a matrix in compressed rows: row i has the entries from Start[i] up to Start[i+1].
// The assembly trusts Start to rise within the entries, and every Column to be below Cols.
//
// Its products take a list of rows, and sum in the order of the entries. The list is laid out like
// the data of the block z or w, so that each replica has its own rows; [NoRow] leaves a gap. For a
// full block it may instead have one row for each coordinate, which the replicas share.
type Sparse struct {
	Cols   int
	Start  []int
	Column []int32
	Value  []float64

	ones bool // every Value is 1, as with categorical data, which spares reading them
	// If every row has as many ones as well, places holds each Column times Width.
	places []uint16
}

// Study finds what shortcuts the products can take. The matrix must not change afterwards.
func (a *Sparse) Study() {
	a.ones, a.places = !slices.ContainsFunc(a.Value, func(v float64) bool { return v != 1 }), nil
	if !a.ones || len(a.Column) == 0 || a.Cols*Width > math.MaxUint16 {
		return
	}
	for i, start := range a.Start {
		if start != i*a.Start[1] {
			return
		}
	}
	a.places = make([]uint16, len(a.Column))
	for k, j := range a.Column {
		a.places[k] = uint16(j * Width)
	}
}

// Row returns the entries of row i.
func (a *Sparse) Row(i int) ([]int32, []float64) {
	from, to := a.Start[i], a.Start[i+1]
	return a.Column[from:to], a.Value[from:to]
}

// NoRow stands for a row of zeros in a list that is not shared.
const NoRow = -1

// check panics unless the operands of a product fit, and reports whether the rows are shared.
func (a *Sparse) check(rows []int32, perRow, perColumn *Block) (shared bool) {
	shared = len(rows) != len(perRow.Data)
	if perColumn.Width != perRow.Width || len(perColumn.Data) < a.Cols*perRow.Width ||
		shared && (perRow.Width != Width || len(rows)*Width != len(perRow.Data)) {
		panic(errShape)
	}
	return shared
}

// Apply sets z = A x.
func (a *Sparse) Apply(z *Block, rows []int32, x *Block) {
	switch shared, w := a.check(rows, z, x), x.Width; {
	case active != portable && shared:
		sparseDotsRows(z.Data, x.Data, rows, a.Start, a.Column, a.entries(), Width)
	case active != portable:
		sparseDots(z.Data, x.Data, rows, a.Start, a.Column, a.entries(), w)
	case shared:
		for i, row := range rows {
			var t0, t1, t2, t3, t4, t5, t6, t7 float64 // an array would not stay in registers
			columns, values := a.Row(int(row))
			for k, v := range values[:len(columns)] {
				p := (*Scalars)(x.Data[int(columns[k])*Width:])
				t0, t1, t2, t3 = t0+float64(v*p[0]), t1+float64(v*p[1]), t2+float64(v*p[2]), t3+float64(v*p[3])
				t4, t5, t6, t7 = t4+float64(v*p[4]), t5+float64(v*p[5]), t6+float64(v*p[6]), t7+float64(v*p[7])
			}
			*(*Scalars)(z.Data[i*Width:]) = Scalars{t0, t1, t2, t3, t4, t5, t6, t7}
		}
	default:
		for i, r := 0, 0; i < len(rows); i, r = i+1, next(r, w) {
			columns, values := a.rowOrNone(rows[i])
			dot, point := 0.0, x.Data[r:]
			for k, v := range values[:len(columns)] {
				dot += float64(v * point[int(columns[k])*w])
			}
			z.Data[i] = dot
		}
	}
}

// AddTransposed adds Aᵀ w to sum.
func (a *Sparse) AddTransposed(sum *Block, rows []int32, w *Block) {
	switch shared, width := a.check(rows, w, sum), w.Width; {
	case active != portable && shared:
		sparseAddsRows(w.Data, sum.Data, rows, a.Start, a.Column, a.entries(), Width)
	case active != portable:
		sparseAdds(w.Data, sum.Data, rows, a.Start, a.Column, a.entries(), width)
	case shared:
		for i, row := range rows {
			columns, values := a.Row(int(row))
			t := (*Scalars)(w.Data[i*Width:])
			for k, v := range values[:len(columns)] {
				p := (*Scalars)(sum.Data[int(columns[k])*Width:])
				p[0], p[1], p[2], p[3] = p[0]+float64(v*t[0]), p[1]+float64(v*t[1]), p[2]+float64(v*t[2]), p[3]+float64(v*t[3])
				p[4], p[5], p[6], p[7] = p[4]+float64(v*t[4]), p[5]+float64(v*t[5]), p[6]+float64(v*t[6]), p[7]+float64(v*t[7])
			}
		}
	default:
		for i, r := 0, 0; i < len(rows); i, r = i+1, next(r, width) {
			columns, values := a.rowOrNone(rows[i])
			weight, out := w.Data[i], sum.Data[r:]
			for k, v := range values[:len(columns)] {
				out[int(columns[k])*width] += float64(v * weight)
			}
		}
	}
}

// entries is Value as the assembly takes it.
func (a *Sparse) entries() []float64 {
	if a.ones {
		return nil
	}
	return a.Value
}

func (a *Sparse) rowOrNone(row int32) ([]int32, []float64) {
	if row < 0 {
		return nil, nil
	}
	return a.Row(int(row))
}
