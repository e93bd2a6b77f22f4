package data

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"driftscope/core"
	"driftscope/core/coretest"
	"driftscope/core/noise"
	"driftscope/core/seeded"
)

func TestKnownMinima(t *testing.T) {
	for _, c := range []struct {
		file         string
		options      Options
		want, within float64
	}{
		{"heart_scale", Options{Loss: Logistic, L2: 1. / 270}, 0.363802961141, 1e-12},
		{"a1a", Options{Loss: Logistic, L2: 1. / 1605}, 0.321709588883, 1e-12},
		{"winequality-red.csv", Options{Intercept: true}, 0.2083835836, 1e-10},
		{"winequality-red.csv", Options{Intercept: true, Standardize: true}, 0.2083835836, 1e-10},
	} {
		_, p := mustLoad(t, publicFile(t, c.file), c.options)
		if got := p.Constants.FStar; !got.Known || math.Abs(got.Value-c.want) > c.within {
			t.Errorf("%s: f* = %+v, want %v", c.file, got, c.want)
		}
	}
}

func TestPublicFiles(t *testing.T) {
	wdbc := Options{Loss: Logistic, Reading: Reading{Target: Column{Name: "Diagnosis"}, Drop: []Column{{Name: "ID"}}}, L2: 1e-3}
	for _, c := range []struct {
		file      string
		options   Options
		rows, dim int
		hasMin    bool
		says      string
	}{
		{"heart_scale", Options{Loss: Logistic}, 270, 13, true, "-1 is read as −1"},
		{"a1a", Options{Loss: Logistic}, 1605, 119, false, "Some rows are separable"},
		{"a1a", Options{Standardize: true, Intercept: true}, 1605, 120, true, ""},
		{"mushrooms", Options{Loss: Logistic}, 8124, 112, false, "The data is separable"},
		{"mushrooms", Options{Loss: Logistic, L2: 1e-8}, 8124, 112, true, "1 is read as −1 and 2 as +1"},
		{"breast-cancer", Options{Loss: Logistic, Intercept: true}, 683, 11, true, "1.2e+06 in column 1 "},
		{"wdbc.csv", wdbc, 569, 30, true, "badly scaled"},
		{"wdbc.csv", Options{Loss: Logistic, Reading: Reading{Target: Column{Position: 2}, Drop: []Column{{Position: 1}}}}, 569, 30, false, "The data is separable"},
		{"abalone.csv", Options{Reading: Reading{Drop: []Column{{Position: 1}}}}, 4177, 7, true, "column 9"},
		{"svmlight/svmlight_classification.txt", Options{}, 6, 21, true, "badly scaled"},
	} {
		m, p := mustLoad(t, publicFile(t, c.file), c.options)
		said := strings.Join(append(m.Notes(), m.Warnings()...), " ")
		if m.rows() != c.rows || m.dim() != c.dim || p.Constants.FStar.Known != c.hasMin || !strings.Contains(said, c.says) {
			t.Errorf("%s: %d × %d, f* %+v, said %q", c.file, m.rows(), m.dim(), p.Constants.FStar, said)
		}
	}
	for file, says := range map[string]string{
		"wdbc.csv":                         `line 2, column 2 ("Diagnosis"): "M" is not a number; correct it, give each level`,
		"abalone.csv":                      "line 1, column 1",
		"svmlight/svmlight_invalid.txt":    `line 1, column 1: the target "python"`,
		"svmlight/svmlight_multilabel.txt": "line 2, column 1",
	} {
		if _, err := Load(t.Context(), publicFile(t, file), Options{}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %q", file, err, says)
		}
	}
}

// fataler is a *testing.T or a *rapid.T.
type fataler interface {
	Fatalf(format string, args ...any)
}

func checkClose(t fataler, name string, got, want float64) {
	if !scalar.EqualWithinAbsOrRel(got, want, 1e-10, 1e-9) {
		t.Fatalf("%s = %v, want %v", name, got, want)
	}
}

// checkAgainstDense compares a problem with its definition, by way of an SVD of
// the rows written out.
func checkAgainstDense(t fataler, p *core.Problem, tb table, o Options) {
	tb = tb.prepared(o)
	rows, dim := tb.a.Dims()
	n, curvature := float64(rows), map[Loss]float64{LeastSquares: 1, Logistic: 0.25}[o.Loss]
	f := func(x []float64) (sum float64) {
		for r, y := range tb.y {
			if z := floats.Dot(tb.a.RawRowView(r), x); o.Loss == Logistic {
				sum += math.Log(1 + math.Exp(-y*z))
			} else {
				sum += (z - y) * (z - y) / 2
			}
		}
		return sum/n + o.L2/2*floats.Dot(x, x)
	}
	checkClose(t, "f", coretest.Value(p, p.Start), f(p.Start))
	if dim < 50 {
		if want := fd.Gradient(nil, f, p.Start, &fd.Settings{Formula: fd.Central}); !floats.EqualApprox(coretest.Gradient(p, p.Start), want, 1e-7) {
			t.Fatalf("gradient %v, finite differences %v", coretest.Gradient(p, p.Start), want)
		}
	}

	var svd, weighted mat.SVD
	var b mat.Dense
	b.Apply(func(r, _ int, v float64) float64 { return v * floats.Norm(tb.a.RawRowView(r), 2) }, tb.a)
	svd.Factorize(tb.a, mat.SVDThin)
	weighted.Factorize(&b, mat.SVDNone)
	sigma, least := svd.Values(nil), 0.0
	if o.Loss == LeastSquares && rows >= dim {
		least = sigma[dim-1] * sigma[dim-1] / n
	}
	model, _ := noise.Sampling{}.Model(p)
	checkClose(t, "L", p.Constants.L.Value, curvature*sigma[0]*sigma[0]/n+o.L2)
	checkClose(t, "λ", p.Constants.Lambda.Value, least+o.L2)
	checkClose(t, "ℒ", model.MeanSquare.Value, curvature*weighted.Values(nil)[0]/math.Sqrt(n)+o.L2)

	if !p.Constants.FStar.Known {
		t.Fatalf("no f*")
	}
	checkClose(t, "f*", p.Constants.FStar.Value, f(p.Minimizer))
	checkClose(t, "‖∇f(x*)‖", floats.Norm(coretest.Gradient(p, p.Minimizer), 2), 0)
	if o.Loss == LeastSquares && o.L2 == 0 {
		var want mat.VecDense
		svd.SolveVecTo(&want, mat.NewVecDense(rows, tb.y), svd.Rank(1e-10))
		if !floats.EqualApprox(p.Minimizer, want.RawVector().Data, 1e-7) {
			t.Fatalf("x* is %v from the minimizer of least norm", floats.Distance(p.Minimizer, want.RawVector().Data, 2))
		}
	}
}

func TestProblemsMatchTheirDefinition(t *testing.T) {
	seeded.Check(t, func(rt *rapid.T) {
		tb := randomTable(rapid.Uint64().Draw(rt, "seed"), rapid.IntRange(2, 40).Draw(rt, "rows"),
			rapid.IntRange(1, 12).Draw(rt, "dim"), rapid.SampledFrom([]float64{0.1, 0.5, 1}).Draw(rt, "density"))
		o := Options{
			Loss:        rapid.SampledFrom([]Loss{LeastSquares, Logistic}).Draw(rt, "loss"),
			Standardize: rapid.Bool().Draw(rt, "standardize"), Intercept: rapid.Bool().Draw(rt, "intercept"),
		}
		if o.Loss == Logistic || rapid.Bool().Draw(rt, "penalized") {
			o.L2 = rapid.SampledFrom([]float64{1e-6, 0.01, 10}).Draw(rt, "l2")
		}
		_, p := mustLoad(t, writeFile(t, tb.libsvm()), o, 0.3)
		checkAgainstDense(rt, p, tb, o)
	})
}

func TestWideDataStaysSparse(t *testing.T) {
	tb := randomTable(1, 60, maxDenseDim+100, 0.03)
	path := writeFile(t, tb.libsvm())
	for _, o := range []Options{{}, {Standardize: true, Intercept: true}, {L2: 0.1}, {Loss: Logistic, Standardize: true, L2: 1e-3}} {
		m, p := mustLoad(t, path, o, 0.01)
		checkAgainstDense(t, p, tb, o)
		if len(m.a.Value) > 60*30 {
			t.Errorf("%+v: %d entries are stored", o, len(m.a.Value))
		}
	}
	if m, p := mustLoad(t, path, Options{Loss: Logistic}); p.Constants.FStar.Known || !strings.Contains(fmt.Sprint(m.Warnings()), "separable") {
		t.Errorf("f* %+v, warnings %q", p.Constants.FStar, m.Warnings())
	}
}

func TestUnconvergedEigenvalueFallsBackOnAnUpperBound(t *testing.T) {
	var text strings.Builder // a path's Laplacian, whose top eigenvalues crowd below 4/rows
	const rows = 2000
	for r := range rows {
		fmt.Fprintf(&text, "0 %d:1 %d:-1\n", r+1, r+2)
	}
	m, p := mustLoad(t, writeFile(t, text.String()), Options{})
	if p.Constants.L.Value < 4./rows || !strings.Contains(strings.Join(m.Notes(), " "), "upper bound") {
		t.Errorf("L = %v, notes %q", p.Constants.L.Value, m.Notes())
	}
}

func TestMinimumExistsOrNot(t *testing.T) {
	for _, c := range []struct {
		text    string
		options Options
		fStar   float64
		warning string
	}{
		{"1,1\n1,1\n1,0\n", Options{Loss: Logistic}, math.Log(3) - 2*math.Ln2/3, ""},
		{"1,1\n1,0\n", Options{Loss: Logistic}, math.Ln2, ""},
		{"1,1\n-2,0\n", Options{Loss: Logistic}, 0, "The data is separable"},
		{"1,0,1\n1,0,0\n1,1,1\n1,2,1\n", Options{Loss: Logistic}, 0, "falls towards 0.346574"},
		{"0,1\n0,3\n", Options{Reading: Reading{Header: new(false)}}, 2.5, ""},
		{"0.1,1\n0.1,3\n0.1,2\n", Options{Standardize: true, Intercept: true}, 1. / 3, ""},
		{"1700000001,1\n1700000002,3\n1700000003,2\n", Options{Standardize: true, Intercept: true}, 0.25, ""},
		{"10000001,1\n10000002,3\n10000003,2\n", Options{Intercept: true}, 0.25, ""},
	} {
		m, p := mustLoad(t, writeFile(t, c.text), c.options)
		got, said := p.Constants.FStar, strings.Join(m.Warnings(), " ")
		if got.Known != (c.warning == "") || got.Known != (p.Minimizer != nil) ||
			math.Abs(got.Value-c.fStar) > 1e-8 || !strings.Contains(said, c.warning) {
			t.Errorf("%q: f* %+v, warnings %q", c.text, got, said)
		}
	}
}

func TestGradientsHaveTheSameBitsInAnyBlock(t *testing.T) {
	_, p := mustLoad(t, writeFile(t, randomTable(2, 30, 7, 0.4).libsvm()), Options{Loss: Logistic, Standardize: true, L2: 0.1})
	for width := 1; width <= 8; width++ {
		x, gradients := core.NewBlock(7, width), core.NewBlock(7, width)
		x.Normals(&core.Streams{1, 2, 3, 4, 5, 6, 7, 8})
		e := p.Objective.Evaluator(7, width)
		if n := testing.AllocsPerRun(2, func() { e.Gradients(gradients, x) }); n != 0 {
			t.Errorf("width %d: %v allocations", width, n)
		}
		point, got := make([]float64, 7), make([]float64, 7)
		for r := range width {
			x.Column(point, r)
			if gradients.Column(got, r); !slices.Equal(got, coretest.Gradient(p, point)) {
				t.Errorf("width %d, replica %d: %v, alone %v", width, r, got, coretest.Gradient(p, point))
			}
		}
	}
}

func TestLoadCanBeCancelledAtAnyStage(t *testing.T) {
	path := writeFile(t, randomTable(3, 1500, 12, 1).libsvm())
	for _, stage := range []string{"reading", "computing", "finding"} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := Load(ctx, path, Options{Loss: Logistic, Reading: Reading{Progress: func(status string, _ float64) {
			if strings.HasPrefix(status, stage) {
				cancel()
			}
		}}})
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", stage, err)
		}
	}
}

// BenchmarkLoad reads 10⁵ rows of 20 values, and computes the constants and f*.
func BenchmarkLoad(b *testing.B) {
	for _, c := range []struct {
		name string
		dim  int
	}{{"csv", 20}, {"libsvm", 200}, {"libsvm-wide", 100_000}} {
		b.Run(c.name, func(b *testing.B) {
			var text strings.Builder
			random := rand.New(rand.NewPCG(1, 1))
			for range 100_000 {
				cells, score := make([]string, 20), random.NormFloat64()
				for k := range cells {
					j, v := k*c.dim/20+random.IntN(c.dim/20), random.NormFloat64()
					if score += v * math.Sin(float64(j)); c.name == "csv" {
						cells[k] = fmt.Sprintf(",%.6f", v)
					} else {
						cells[k] = fmt.Sprintf(" %d:%.6f", j+1, v)
					}
				}
				fmt.Fprintf(&text, "%g%s\n", math.Copysign(1, score), strings.Join(cells, ""))
			}
			path, o := writeFile(b, text.String()), Options{Loss: Logistic, L2: 1e-5}
			if c.name == "csv" {
				o.Target.Position = 1
			}
			for b.Loop() {
				if m, _ := mustLoad(b, path, o); !m.constants.FStar.Known {
					b.Fatal(m.Warnings())
				}
			}
		})
	}
}
