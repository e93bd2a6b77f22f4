package vec

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

// The tests of every kernel cover the operations too.
func init() {
	for op := range opCount {
		kernels = append(kernels, direct(fmt.Sprint("Op", op), func(o *operands) { op.Apply(o.out.Data, o.x.Data, o.y.Data, o.z.Data) }))
	}
}

func sameNumber(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func TestOpsAgreeWithTheirDefinitionOnAwkwardAndRepeatedArguments(t *testing.T) {
	awkward := []float64{0, math.Copysign(0, -1), 1, -1, math.NaN(), math.Inf(1), math.Inf(-1), 5e-324}
	onEveryPath(t, func(t *testing.T) {
		for op := range opCount {
			for _, v := range append(awkward, 0.3, -708, 709, -720, 1e300) {
				out, long := make([]float64, 29), slices.Repeat([]float64{v}, 29)
				for _, in := range [][3][]float64{{long, awkward, long}, {awkward, long, awkward}} {
					op.Apply(out, in[0], in[1], in[2])
					for i, got := range out {
						if a, b, c := in[0][i%8], in[1][i%8], in[2][i%8]; !sameNumber(got, op.Of(a, b, c)) {
							t.Fatalf("op %d of %v, %v, %v is %v, not %v", op, a, b, c, got, op.Of(a, b, c))
						}
					}
				}
			}
		}
	})
}

func TestElementaryOpsAreRightToRounding(t *testing.T) {
	library := map[Op]func(float64) float64{
		Exp: math.Exp, Log: math.Log, Log1p: math.Log1p, Sin: math.Sin, Cos: math.Cos, Tanh: math.Tanh,
		Sigmoid:  func(a float64) float64 { return 1 / (1 + math.Exp(-a)) },
		Softplus: func(a float64) float64 { return max(a, 0) + math.Log1p(math.Exp(-math.Abs(a))) },
	}
	onEveryPath(t, func(t *testing.T) {
		for op, f := range library {
			for _, scale := range []float64{0, 1e-200, 1e-9, 0.1, 1, 30, 300} {
				in, out := normalSlice(7, 2000), make([]float64, 2000)
				for i := range in {
					if in[i] *= scale; op == Log || op == Log1p && scale > 0.1 {
						in[i] = math.Abs(in[i])
					}
				}
				op.Apply(out, in, in, in)
				for i, a := range in {
					if got, want := out[i], f(a); !sameNumber(got, op.Of(a, 0, 0)) || got != want && !(math.Abs(got-want) <= 1e-15*math.Abs(want)) {
						t.Fatalf("op %d of %v is %v in a block and %v alone, not %v", op, a, got, op.Of(a, 0, 0), want)
					}
				}
			}
		}
	})
	if sin, cos := Sin.Of(math.Pi/2, 0, 0), Cos.Of(2*math.Pi, 0, 0); sin != 1 || cos != 1 {
		t.Errorf("the peaks are %v and %v", sin, cos)
	}
}
