package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"
)

// These tests check that the kernels compute the right thing; kernels_test.go, that all paths agree.

func column(b *Block, r int) []float64 {
	c := make([]float64, b.Dim)
	b.Column(c, r)
	return c
}

func expectNear(t *testing.T, name string, got, want []float64, tolerance float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, tolerance) {
		t.Errorf("%s = %v, want %v", name, got, want)
	}
}

func TestArithmetic(t *testing.T) {
	const dim, width, r = 11, 3, 1
	o := newOperands(dim, width, 0)
	x, y, z, a := column(o.x, r), column(o.y, r), column(o.z, r), o.a[r]
	expect := func(name string, want func(j int) float64) {
		t.Helper()
		for j, got := range column(o.out, r) {
			expectNear(t, name, []float64{got}, []float64{want(j)}, 1e-13)
		}
	}
	o.out.Add(o.x, o.y)
	expect("Add", func(j int) float64 { return x[j] + y[j] })
	o.out.Sub(o.x, o.y)
	expect("Sub", func(j int) float64 { return x[j] - y[j] })
	o.out.Mul(o.x, o.y)
	expect("Mul", func(j int) float64 { return x[j] * y[j] })
	o.out.Scale(&o.a, o.x)
	expect("Scale", func(j int) float64 { return a * x[j] })
	o.out.AddScaled(o.x, &o.a, o.y)
	expect("AddScaled", func(j int) float64 { return x[j] + a*y[j] })
	o.out.Broadcast(z)
	o.out.AddSines(&o.a, o.y, o.x, o.z)
	expect("AddSines", func(j int) float64 { return z[j] + a*math.Sin(y[j]*x[j]+z[j]) })

	var sums, norms, distances Scalars
	o.x.Sums(&sums)
	o.x.SquaredNorms(&norms)
	o.x.SquaredDistances(&distances, o.y)
	expectNear(t, "reductions", []float64{sums[r], norms[r], math.Sqrt(distances[r])},
		[]float64{floats.Sum(x), floats.Dot(x, x), floats.Distance(x, y, 2)}, 1e-13)
}

func TestCopyColumnsMovesOnlyItsReplicas(t *testing.T) {
	b := &Block{Dim: 2, Width: 4, Data: []float64{1, 2, 3, 4, 5, 6, 7, 8}}
	b.CopyColumns(1, &Block{Dim: 2, Width: 3, Data: []float64{10, 20, 30, 40, 50, 60}}, 1, 2)
	if want := []float64{1, 20, 30, 4, 5, 50, 60, 8}; !slices.Equal(b.Data, want) {
		t.Errorf("got %v, want %v", b.Data, want)
	}
}

func TestProductsOfRectangularMatrices(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for _, shape := range [][2]int{{1, 1}, {1, 9}, {13, 2}, {37, 70}} {
			for _, width := range []int{1, 2, 5, Width} {
				rows, cols := shape[0], shape[1]
				entries := normalSlice(5, rows*cols)
				m, dense := NewMatrix(rows, cols, entries), mat.NewDense(rows, cols, entries)
				x, y := newOperands(cols, width, 0).x, NewBlock(rows, width)
				var want, back mat.Dense
				want.Mul(dense, mat.NewDense(cols, width, x.Data))
				back.Mul(dense.T(), &want)
				m.Apply(y, x)
				expectNear(t, "Apply", y.Data, want.RawMatrix().Data, 1e-11)
				m.ApplyTransposed(x, y)
				expectNear(t, "ApplyTransposed", x.Data, back.RawMatrix().Data, 1e-11)
			}
		}
	})
}

func TestQuadraticsFollowTheirDefinition(t *testing.T) {
	const rows, dim = 2*chunkRows + 5, 7
	a, y := normalSlice(1, rows*dim), normalSlice(2, rows)
	f := func(x []float64) (sum float64) {
		for i := range rows {
			s := floats.Dot(a[i*dim:][:dim], x)
			sum += (y[i] - s*s) * (y[i] - s*s) / (2 * rows)
		}
		return sum
	}
	o := newOperands(dim, 5, 0)
	e := NewQuadratics(rows, dim, a, y).Evaluator(5)
	e.Values(&o.sums, o.x)
	e.Gradients(o.out, o.x)
	for r := range 5 {
		x := column(o.x, r)
		expectNear(t, "Values", o.sums[r:r+1], []float64{f(x)}, 1e-13)
		expectNear(t, "Gradients", column(o.out, r), fd.Gradient(nil, f, x, &fd.Settings{Formula: fd.Central}), 1e-6)
	}
}

// spread returns numbers of either sign whose binary exponents are uniform on [low, high).
func spread(low, high float64) *Block {
	rng, b := rand.New(rand.NewPCG(3, 4)), NewBlock(1<<12, Width)
	for i := range b.Data {
		b.Data[i] = math.Copysign(math.Exp2(low+(high-low)*rng.Float64()), rng.NormFloat64())
	}
	return b
}

func TestSineAccuracy(t *testing.T) {
	arguments := []*Block{spread(-2, 6), spread(-60, 0), spread(0, 40), spread(30, 300)}
	onEveryPath(t, func(t *testing.T) {
		for _, x := range arguments {
			out := NewBlock(x.Dim, x.Width)
			out.Sin(x)
			for i, v := range x.Data {
				if want := math.Sin(v); !(math.Abs(out.Data[i]-want) <= 1e-15*min(1, math.Abs(v))) {
					t.Fatalf("sin %v = %v, want %v", v, out.Data[i], want)
				}
			}
		}
	})
}

func TestTanhAccuracy(t *testing.T) {
	arguments := []*Block{spread(-4, 5), spread(-200, 200)}
	onEveryPath(t, func(t *testing.T) {
		for _, x := range arguments {
			out := NewBlock(x.Dim, x.Width)
			out.Tanh(x)
			for i, v := range x.Data {
				if want := math.Tanh(v); !scalar.EqualWithinULP(out.Data[i], want, 4) {
					t.Fatalf("tanh %v = %v, want %v", v, out.Data[i], want)
				}
			}
		}
	})
}

func TestLogAccuracy(t *testing.T) {
	for _, v := range append(spread(-52, 0).Data, 1, 0x1p-52, 1-0x1p-52) {
		if u := math.Abs(v); !scalar.EqualWithinULP(log(u), math.Log(u), 4) {
			t.Fatalf("log %v = %v, want %v", u, log(u), math.Log(u))
		}
	}
}

func TestElementaryFunctionsAtTheirLimits(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	got := []float64{sin(0), sin(inf), sin(nan), tanh(0), tanh(inf), tanh(-inf), tanh(nan)}
	if want := []float64{0, nan, nan, 0, 1, -1, nan}; !floats.Same(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
