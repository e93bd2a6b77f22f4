package data

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/coretest"
)

// typedCase has shifted columns, an extra unknown, and a loss that is not a number at z = y = 0,
// which is what padding holds.
func typedCase(t *testing.T) (p *core.Problem, over func(rows []int32) func(x []float64) float64) {
	o := Options{
		Loss: Typed, Standardize: true, Intercept: true, L2: 0.3, Extra: []string{"s"},
		Formula: "log(s*(z - y)^2 + y^2) + 0.1*sum(x[i]^4) + s^2",
	}
	raw := randomTable(7, 150, 4, 0.4)
	_, p = mustLoad(t, writeFile(t, raw.libsvm()), o, 0.3, -0.2, 0.5, 1, -1, 0.7)
	tb := raw.prepared(o)
	return p, func(rows []int32) func([]float64) float64 {
		return func(x []float64) (f float64) {
			weights, s := x[:5], x[5]
			for _, r := range rows {
				residual := floats.Dot(tb.a.RawRowView(int(r)), weights) - tb.y[r]
				f += math.Log(s*residual*residual+1) / float64(len(rows))
			}
			return f + 0.1*math.Pow(floats.Norm(weights, 4), 4) + s*s + o.L2/2*floats.Dot(weights, weights)
		}
	}
}

func firstRows(n int) (rows []int32) {
	for r := range int32(n) {
		rows = append(rows, r)
	}
	return rows
}

func checkGradient(t *testing.T, got []float64, f func([]float64) float64, x []float64) {
	t.Helper()
	if want := fd.Gradient(nil, f, x, &fd.Settings{Formula: fd.Central}); !floats.EqualApprox(got, want, 1e-8) {
		t.Errorf("gradient %v, finite differences %v", got, want)
	}
}

func TestTypedLossMatchesItsDefinition(t *testing.T) {
	p, over := typedCase(t)
	f := over(firstRows(p.Rows()))
	value, gradient, _ := p.Evaluate(t.Context(), p.Start)
	checkClose(t, "f with the gradient", value, f(p.Start))
	checkClose(t, "f", coretest.Value(p, p.Start), f(p.Start))
	checkGradient(t, gradient, f, p.Start)
}

func TestABatchDoesNotDependOnItsNeighbours(t *testing.T) {
	p, over := typedCase(t)
	sum, sizes := p.Objective.(core.FiniteSum), []int{1, 0, 7, 64, 65, 150, 3, 130}
	batch, together := core.RowBatch{Interrupted: never}, []core.Query{query(make([]float64, p.Dim()), 8), query(p.Start, 8)}
	for r, size := range sizes {
		batch.Rows[r] = firstRows(size)
	}
	sum.RowEvaluator(p.Dim(), 8).RowGradients(&batch, together)
	var losses core.Scalars
	sum.RowEvaluator(p.Dim(), 8).(*evaluator).RowLosses(&losses, &batch, together[1].X)
	for r, rows := range batch.Rows {
		if len(rows) == 0 {
			continue
		}
		checkClose(t, "the batch's loss", losses[r], over(rows)(p.Start))
		alone, got := query(p.Start, 1), make([]float64, p.Dim())
		sum.RowEvaluator(p.Dim(), 1).RowGradients(&core.RowBatch{Rows: [8][]int32{rows}, Interrupted: never}, []core.Query{alone})
		if together[1].Mean.Column(got, r); !slices.Equal(got, alone.Mean.Data) {
			t.Errorf("%d rows: %v in a block, %v alone", len(rows), got, alone.Mean.Data)
		}
		checkGradient(t, got, over(rows), p.Start)
	}
}

func TestALossForOtherLabelsIsRefused(t *testing.T) {
	const zeroOne, oneTwo = "5,0\n3,1\n", "5,1\n3,2\n"
	for _, c := range []struct{ text, loss, says string }{
		{zeroOne, "softplus(-y*z)", "no gradient for the class y = 0; to make the labels +1 and −1, set positive = 1"},
		{oneTwo, "max(0, 1 - y*z)", "the same way; to make the labels +1 and −1, set positive = 2"},
		{zeroOne, "softplus(z) - y*z", ""},
		{zeroOne, "exp(z) - y*z", ""},
		{oneTwo, "abs(z - y)", ""},
	} {
		_, err := Load(t.Context(), writeFile(t, c.text), Options{Loss: Typed, Formula: c.loss})
		if (err == nil) != (c.says == "") || err != nil && !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s on %q: %v", c.loss, c.text, err)
		}
	}
}
