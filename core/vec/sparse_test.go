package vec

import (
	"slices"
	"testing"
)

func TestSparseProductsMatchPlainLoops(t *testing.T) {
	const cols = 11
	a := &Sparse{Cols: cols, Start: []int{0}}
	for length := range cols + 1 {
		for j := range length {
			a.Column = append(a.Column, int32(cols-length+j))
		}
		a.Start = append(a.Start, len(a.Column))
	}
	some := []int32{11, 0, 3, 3, 4, 9, 1}
	var own []int32
	for i := range len(some) * Width {
		own = append(own, int32(i*5%13+NoRow))
	}

	check := func(t *testing.T, width int, rows []int32) {
		x, w := newOperands(cols, width, 0).x, newOperands(len(some), width, 0).y
		wantZ, wantSum := make([]float64, len(w.Data)), slices.Clone(x.Data)
		for i := range w.Data {
			columns, values := a.rowOrNone(rows[i*len(rows)/len(w.Data)])
			for k, j := range columns {
				at := int(j)*width + i%width
				wantZ[i] += float64(values[k] * x.Data[at])
				wantSum[at] += float64(values[k] * w.Data[i])
			}
		}
		z := newOperands(len(some), width, 0).z
		a.Apply(z, rows, x)
		if a.AddTransposed(x, rows, w); !slices.Equal(z.Data, wantZ) || !slices.Equal(x.Data, wantSum) {
			t.Errorf("width %d, rows %v: got %v and %v, want %v and %v", width, rows, z.Data, x.Data, wantZ, wantSum)
		}
	}
	onEveryPath(t, func(t *testing.T) {
		for _, a.Value = range [][]float64{normalSlice(1, len(a.Column)), slices.Repeat([]float64{1}, len(a.Column))} {
			a.Study()
			check(t, Width, some)
			for width := 1; width <= Width; width++ {
				check(t, width, own[:len(some)*width])
			}
		}
	})
}

func TestGatheredRowsHaveTheBitsOfSparseOnes(t *testing.T) {
	const cols, height, batch = 11, 9, 8
	matrix := func(has func(i, j int) bool, ones bool) *Sparse {
		a := &Sparse{Cols: cols, Start: []int{0}}
		for i := range height {
			for j := range cols {
				if has(i, j) {
					a.Column = append(a.Column, int32(j))
				}
			}
			a.Start = append(a.Start, len(a.Column))
		}
		a.Value = normalSlice(1, len(a.Column))
		if ones {
			a.Value = slices.Repeat([]float64{1}, len(a.Column))
		}
		a.Study()
		return a
	}
	cases := []struct {
		a    *Sparse
		form form // of a full block
	}{
		{matrix(func(_, _ int) bool { return true }, false), denseForm},
		{matrix(func(i, j int) bool { return (i+j)%5 != 0 }, false), denseForm},
		{matrix(func(i, j int) bool { return (i+j)%cols < 3 }, true), oneHotForm},
		{matrix(func(i, j int) bool { return (i+j)%5 == 0 }, true), sparseForm},
	}
	onEveryPath(t, func(t *testing.T) {
		var d Rows
		for n, c := range cases {
			for width := Width; width >= 1; width-- {
				// The last coordinate is no column of the matrix, and must stay as it is.
				got, want, perRow := newOperands(cols+1, width, 0), newOperands(cols+1, width, 0), newOperands(batch, width, 0)
				rows, weights := make([]int32, batch*width), perRow.z
				for i := range rows {
					rows[i] = int32(i*7%(height+1) + NoRow)
					if rows[i] == NoRow {
						weights.Data[i] = 0
					}
				}
				d.Gather(c.a, slices.Clone(rows), width)
				if width == Width && active != portable && d.form != c.form {
					t.Errorf("matrix %d takes form %d", n, d.form)
				}
				d.Apply(perRow.x, got.x)
				c.a.Apply(perRow.y, rows, want.x)
				d.AddTransposed(got.out, weights)
				c.a.AddTransposed(want.out, rows, weights)
				for i, row := range rows {
					if row != NoRow && perRow.x.Data[i] != perRow.y.Data[i] {
						t.Errorf("matrix %d, width %d: score %d is %v, not %v", n, width, i, perRow.x.Data[i], perRow.y.Data[i])
					}
				}
				if !slices.Equal(got.out.Data, want.out.Data) {
					t.Errorf("matrix %d, width %d: the sum is %v, not %v", n, width, got.out.Data, want.out.Data)
				}
				got, want = newOperands(cols, width, 0), newOperands(cols, width, 0)
				a, b := Scalars{1, 2, 3, 4, 5, 6, 7, 8}, Scalars{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8}
				d.BlendTransposed(got.out, &a, weights, &b, got.x)
				want.out.Zero()
				c.a.AddTransposed(want.out, rows, weights)
				want.out.Blend(&a, want.out, &b, want.x)
				if !slices.Equal(got.out.Data, want.out.Data) {
					t.Errorf("matrix %d, width %d: the blend is %v, not %v", n, width, got.out.Data, want.out.Data)
				}
			}
		}
	})
}
