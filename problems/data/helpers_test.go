package data

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"driftscope/core"
	"driftscope/problems"
)

func writeFile(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "data")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// publicFile skips the test when the public data sets are absent.
func publicFile(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join("..", "..", "..", "shared", "data", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the public data set is absent: %v", err)
	}
	return path
}

func mustLoad(t testing.TB, path string, o Options, start ...float64) (*Model, *core.Problem) {
	t.Helper()
	m, err := Load(t.Context(), path, o)
	if err != nil {
		t.Fatal(err)
	}
	p, err := m.Problem(problems.Options{Start: start})
	if err != nil {
		t.Fatal(err)
	}
	return m, p
}

// table is a data set written out, for checks that share no code with the package.
type table struct {
	a *mat.Dense
	y []float64
}

// randomTable has noisy ±1 targets. Its last column is full and off centre.
func randomTable(seed uint64, rows, dim int, density float64) table {
	random := rand.New(rand.NewPCG(seed, 0))
	tb := table{mat.NewDense(rows, dim, nil), make([]float64, rows)}
	for r := range rows {
		for j := range dim - 1 {
			if random.Float64() < density {
				tb.a.Set(r, j, random.NormFloat64()+0.5)
			}
		}
		tb.a.Set(r, dim-1, 3+random.Float64())
		if tb.y[r] = -1; r == 0 || r > 1 && tb.a.At(r, 0)+random.NormFloat64() > 0 {
			tb.y[r] = 1
		}
	}
	return tb
}

func (tb table) libsvm() string {
	var text strings.Builder
	for r, y := range tb.y {
		fmt.Fprint(&text, y)
		for j, v := range tb.a.RawRowView(r) {
			if v != 0 {
				fmt.Fprintf(&text, " %d:%v", j+1, v)
			}
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// prepared applies Standardize and Intercept the plain way.
func (tb table) prepared(o Options) table {
	rows, dim := tb.a.Dims()
	a := mat.DenseCopyOf(tb.a)
	for j := 0; j < dim && o.Standardize; j++ {
		mean, deviation := stat.PopMeanStdDev(mat.Col(nil, j, a), nil)
		for r := range rows {
			if deviation > 0 {
				a.Set(r, j, (tb.a.At(r, j)-mean)/deviation)
			}
		}
	}
	if o.Intercept {
		a = a.Grow(0, 1).(*mat.Dense)
		for r := range rows {
			a.Set(r, dim, 1)
		}
	}
	return table{a, tb.y}
}
