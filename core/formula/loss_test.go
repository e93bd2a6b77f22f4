package formula

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"driftscope/core/vec"
)

func TestLossesInChunks(t *testing.T) {
	const rows = 300
	for _, weights := range []int{3, 200} {
		// The weights, eta, and then the scores.
		point, y, weight := make([]float64, weights+1+rows), make([]float64, rows), make([]float64, rows)
		for j := range point {
			point[j] = math.Sin(float64(j + 1))
		}
		for r := range y {
			y[r], weight[r] = math.Cos(float64(r)), float64(r%3)/rows
		}
		for source, loss := range map[string]func(x []float64, eta, z, y float64) float64{
			"softplus(-y*z) + 0.1*sum(x[i]^2)": func(x []float64, _, z, y float64) float64 {
				return math.Log1p(math.Exp(-y*z)) + 0.1*floats.Dot(x, x)
			},
			"eta + ((z - y)^2 - eta)^2/norm(x) + x1*z": func(x []float64, eta, z, y float64) float64 {
				excess := (z-y)*(z-y) - eta
				return eta + excess*excess/floats.Norm(x, 2) + x[0]*z
			},
			"mean(x)": func(x []float64, _, _, _ float64) float64 { return floats.Sum(x) / float64(len(x)) },
			"y":       func(_ []float64, _, _, y float64) float64 { return y },
		} {
			total := func(p []float64) (sum float64) {
				for r, z := range p[weights+1:] {
					sum += weight[r] * loss(p[:weights], p[weights], z, y[r])
				}
				return sum
			}
			l, err := CompileLoss(source, weights, []string{"eta"})
			if err != nil {
				t.Fatal(err)
			}
			want := fd.Gradient(nil, total, point, &fd.Settings{Formula: fd.Central})
			for _, results := range []Results{Value, Gradient, Value | Gradient} {
				e := l.Evaluator(1, results)
				for range 2 {
					value, got := vec.Scalars{}, make([]float64, len(point))
					e.Begin(column(point[:weights+1]))
					for _, c := range [][2]int{{0, 4}, {4, 290}, {290, rows}} {
						chunk := func(all []float64) *vec.Block { return column(all[len(all)-rows:][c[0]:c[1]]) }
						e.Add(chunk(got), chunk(point), chunk(y), chunk(weight))
					}
					e.Finish(&value, column(got[:weights+1]))
					if results&Value != 0 && !(math.Abs(value[0]-total(point)) < 1e-12) {
						t.Errorf("%s = %v, want %v", source, value[0], total(point))
					}
					if results&Gradient != 0 && !floats.EqualApprox(got, want, 1e-7) {
						t.Errorf("%s with %d weights: gradient %v…, want %v…", source, weights, got[:6], want[:6])
					}
				}
			}
		}
	}
}

func TestARegularizerStaysOutOfTheLoopOverRows(t *testing.T) {
	l, err := CompileLoss("(z - y)^2 + exp(sum(exp(x)))", 1000, nil)
	if err != nil {
		t.Fatal(err)
	}
	if body := l.Evaluator(1, Value|Gradient).rows[0].body; slices.ContainsFunc(body, func(in instruction) bool { return in.kernel == vec.Exp }) {
		t.Error("each chunk of rows computes exp")
	}
}

func TestFaultsOfALoss(t *testing.T) {
	for _, c := range [][3]string{
		{"sum((z - y)^2)", "eta", "column 6 of the formula: z differs from row to row"},
		{"let m = y*z; sum(m*x)", "eta", "m differs from row to row"},
		{"(x - y)^2", "eta", "write z for the row's score"},
		{"z + x[4]", "eta", "when dim is 3"},
		{"z + beta", "eta", `unknown name "beta"`},
		{"z", "y", "y already has a meaning"},
		{"z", "my eta", "cannot be a name"},
	} {
		if _, err := CompileLoss(c[0], 3, []string{c[1]}); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %q", c[0], err, c[2])
		}
	}
}
