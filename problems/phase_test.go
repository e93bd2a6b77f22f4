package problems

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/coretest"
)

func TestPhaseRetrievalIsTheMeanOfItsRows(t *testing.T) {
	const rows, dim = 171, 11
	p, err := PhaseRetrieval(Options{Dim: dim, Start: []float64{2}, Spread: 1, Seed: 3}, rows)
	if err != nil {
		t.Fatal(err)
	}
	sum, want := p.Objective.(core.FiniteSum), coretest.Gradient(p, p.Start)
	batch, q := core.RowBatch{Interrupted: func() bool { return false }}, core.Query{X: core.NewBlock(dim, 3), Mean: core.NewBlock(dim, 3)}
	q.X.Broadcast(p.Start)
	for row := range int32(sum.Rows()) {
		batch.Rows[2] = append(batch.Rows[2], row)
	}
	e, got, variance := sum.RowEvaluator(dim, 3), make([]float64, dim), 0.0
	for row := range int32(rows) {
		batch.Rows[0] = []int32{row}
		e.RowGradients(&batch, []core.Query{q})
		q.Mean.Column(got, 0)
		variance += math.Pow(floats.Distance(got, want, 2), 2) / rows
	}
	if q.Mean.Column(got, 2); !floats.EqualApprox(got, want, 1e-13) {
		t.Errorf("all rows give %v, and the gradient is %v", got, want)
	}
	if model := sum.RowNoise(p.Start); math.Abs(model.G*model.G/variance-1) > 1e-12 || !math.IsInf(model.B, 1) {
		t.Errorf("got %+v, and the variance at the start is %v", model, variance)
	}
}
