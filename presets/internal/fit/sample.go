package fit

import (
	"driftscope/core"
	"driftscope/core/vec"
	"driftscope/problems"
)

// sampledRows stand for all the rows of a large model. Measuring its scales takes some fifty
// gradients, and a full one may take minutes.
const sampledRows = 64

// IsLarge reports whether a problem is a model with more coordinates than any other may have.
func IsLarge(p *core.Problem) bool { return p.Dim() > problems.MaxDim }

// affordable is the problem itself, or else that of one fixed batch of its rows.
func affordable(p *core.Problem) *core.Problem {
	if !IsLarge(p) || p.Rows() <= sampledRows {
		return p
	}
	sum := p.Objective.(core.FiniteSum)
	if _, hasLosses := sum.RowEvaluator(p.Dim(), 1).(core.RowLossEvaluator); !hasLosses {
		return p
	}
	batch, stream := fixedBatch{sum: sum, epsilon: p.Epsilon()}, vec.NewStream(0, 0)
	for range sampledRows {
		batch.rows = append(batch.rows, int32(stream.Float64()*float64(p.Rows())))
	}
	sampled := *p
	sampled.Objective = batch
	return &sampled
}

// A fixedBatch is the objective of some rows, with one draw of whatever else is random.
type fixedBatch struct {
	sum     core.FiniteSum
	rows    []int32
	epsilon float64
}

// Epsilon implements [core.Rounded].
func (b fixedBatch) Epsilon() float64 { return b.epsilon }

func (b fixedBatch) Evaluator(dim, width int) core.Evaluator {
	e := &batchEvaluator{rows: b.sum.RowEvaluator(dim, width), batch: core.RowBatch{Interrupted: func() bool { return false }}}
	for r := range width {
		e.batch.Rows[r] = b.rows
	}
	return e
}

type batchEvaluator struct {
	rows  core.RowEvaluator
	batch core.RowBatch
}

func (e *batchEvaluator) Values(dst *core.Scalars, x *core.Block) {
	e.rows.(core.RowLossEvaluator).RowLosses(dst, &e.batch, x)
}

func (e *batchEvaluator) Gradients(dst, x *core.Block) {
	e.rows.RowGradients(&e.batch, []core.Query{{X: x, Mean: dst}})
}

func (e *batchEvaluator) Err() error { return core.FailureOf(e.rows)() }
