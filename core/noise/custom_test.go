package noise

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/formula"
	"driftscope/core/vec"
)

// customErrors draws one batch for each replica, and gives the noise at x = 1 and at x = 3, where
// x0 = 0 and the gradient is 2x.
func customErrors(n core.Noise, dim int, sizes []float64, iteration uint64) (near, far *core.Block) {
	width := len(sizes)
	batch := core.Batch{Interrupted: func() bool { return false }}
	for r, size := range sizes {
		batch.Size[r], batch.Streams[r] = size, vec.NewStream(1, uint64(r)).At(iteration, 0)
	}
	var queries []core.Query
	for _, at := range []float64{1, 3} {
		q := core.Query{X: core.NewBlock(dim, width), Gradient: core.NewBlock(dim, width), Mean: core.NewBlock(dim, width)}
		q.X.Broadcast(slices.Repeat([]float64{at}, dim))
		q.Gradient.Add(q.X, q.X)
		queries = append(queries, q)
	}
	n.Sampler(&core.Problem{Start: make([]float64, dim)}, width).Sample(&batch, queries)
	for _, q := range queries {
		q.Mean.Sub(q.Mean, q.Gradient)
	}
	return queries[0].Mean, queries[1].Mean
}

func mustCustom(t *testing.T, term string) *Custom {
	t.Helper()
	n, err := NewCustom(term, core.Constant{}, core.Constant{})
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestCustomMoments(t *testing.T) {
	const dim, draws = 3, 3000
	sizes := []float64{1, 2, 7}
	for term, variance := range map[string]float64{
		"2*normal()":                   4 * dim,
		"normal() - normal()":          2 * dim,
		"let u = normal(); u - u":      0,
		"uniform() - 0.5":              dim / 12.0,
		"flip()*(gradient + x - x0)/d": dim,
		"5*unit(normal())":             25,
	} {
		n, means, squares := mustCustom(t, term), make([][]float64, len(sizes)), make([][]float64, len(sizes))
		for i := range uint64(draws) {
			noise, _ := customErrors(n, dim, sizes, i)
			var square core.Scalars
			noise.SquaredNorms(&square)
			for r, size := range sizes {
				means[r], squares[r] = append(means[r], noise.Data[r]), append(squares[r], size*square[r])
			}
		}
		for r := range sizes {
			checkMean(t, "the bias of "+term, means[r], 0)
			checkMean(t, "n × the variance of "+term, squares[r], variance)
		}
	}
}

func TestCustomDrawsAreTheSameAtEveryPoint(t *testing.T) {
	near, far := customErrors(mustCustom(t, "x*flip()*(normal() + uniform())"), 200, []float64{1, 4}, 0)
	if floats.Scale(3, near.Data); near.Data[0] == 0 || !floats.EqualApprox(near.Data, far.Data, 1e-12) {
		t.Errorf("three times the noise at 1 is %v, and at 3 it is %v", near.Data[:4], far.Data[:4])
	}
}

func TestCustomLevelsAreDeclaredOrUnknown(t *testing.T) {
	n, err := NewCustom("normal()", core.Constant{}, core.Known(2))
	if err != nil {
		t.Fatal(err)
	}
	if m, _ := n.Model(nil); !math.IsNaN(m.B) || m.G != 2 || !m.Declared {
		t.Errorf("the model is %+v", m)
	}
}

func TestCustomErrors(t *testing.T) {
	for term, want := range map[string]string{
		"normal":                            "column 1 of the formula: normal is a function",
		"2*normal(0, 1)":                    "column 3 of the formula: normal takes no argument",
		"g*flip()":                          `unknown name "g"; use d, gradient, x, x0`,
		strings.Repeat("flip()+", 17) + "0": "may make 16 draws",
	} {
		if _, err := NewCustom(term, core.Constant{}, core.Constant{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %s", term, err, want)
		}
	}
}

// FuzzCustom checks that a term is refused in good form, or else gives a replica the same bits
// alone as beside others with larger batches.
func FuzzCustom(f *testing.F) {
	f.Add("flip()*(x - x0) + normal()/sqrt(d)", uint8(3))
	f.Add("uniform() < 0.1 ? norm(gradient)*clip(normal(), 2) : mean(x)", uint8(200))
	f.Fuzz(func(t *testing.T, term string, dim uint8) {
		n, err := NewCustom(term, core.Constant{}, core.Constant{})
		if err != nil {
			if _, ok := errors.AsType[*formula.Error](err); !ok || strings.ContainsFunc(err.Error(), unicode.IsControl) {
				t.Fatalf("bad error %q", err)
			}
			return
		}
		alone, _ := customErrors(n, int(dim)+1, []float64{2}, 0)
		among, _ := customErrors(n, int(dim)+1, []float64{2, 3, 1, 3, 1, 1, 1, 1}[:2+dim%7], 0)
		first := make([]float64, among.Dim)
		if among.Column(first, 0); !floats.Same(alone.Data, first) {
			t.Fatalf("alone %v, among others %v", alone.Data, first)
		}
	})
}
