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
			a.Ones = a.Value[0] == 1
			check(t, Width, some)
			for width := 1; width <= Width; width++ {
				check(t, width, own[:len(some)*width])
			}
		}
	})
}

func TestDenseProductsHaveTheBitsOfSparseOnes(t *testing.T) {
	const cols, height, batch = 11, 9, 8
	a := &Sparse{Cols: cols, Start: []int{0}}
	for i := range height {
		for j := range int32(cols) {
			if (i+int(j))%5 != 0 {
				a.Column = append(a.Column, j)
			}
		}
		a.Start = append(a.Start, len(a.Column))
	}
	a.Value = normalSlice(1, len(a.Column))
	onEveryPath(t, func(t *testing.T) {
		var d Dense
		for width := Width; width >= 3; width-- {
			rows := make([]int32, batch*width)
			for i := range rows {
				rows[i] = int32(i*7%(height+1) + NoRow)
			}
			if gathered := d.Gather(a, rows, width); gathered != (active != portable) {
				t.Fatalf("at width %d, gathered is %v", width, gathered)
			} else if !gathered {
				continue
			}
			// The last coordinate is no column of the matrix, and must stay as it is.
			got, want, weights := newOperands(cols+1, width, 0), newOperands(cols+1, width, 0), newOperands(batch, width, 0)
			d.Apply(weights.x, got.x)
			a.Apply(weights.y, rows, want.x)
			d.AddTransposed(got.out, weights.z)
			a.AddTransposed(want.out, rows, weights.z)
			if !slices.Equal(weights.x.Data, weights.y.Data) || !slices.Equal(got.out.Data, want.out.Data) {
				t.Errorf("width %d: got %v and %v, want %v and %v", width, weights.x.Data, got.out.Data, weights.y.Data, want.out.Data)
			}
		}
	})
}
