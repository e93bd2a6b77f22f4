package core

// FiniteSum is an objective that is the mean of one term for each row of some data. The noise
// Sampling draws its rows.
type FiniteSum interface {
	Objective
	// Rows is the number of terms, at most 2³¹ − 1. With none, the objective is no finite sum.
	Rows() int
	// RowNoise describes the gradient of one row drawn at random, for a run from this start: B, G
	// and MeanSquare, as far as they are known. It is asked at every change of noise.
	RowNoise(start []float64) NoiseModel
	// RowEvaluator returns an evaluator for blocks of this width, for use by one goroutine.
	RowEvaluator(dim, width int) RowEvaluator
}

// RowEvaluator computes minibatch gradients for all replicas of a block. It may be [Fallible].
type RowEvaluator interface {
	// RowGradients writes to each query's Mean the mean gradient of each replica's rows, at that
	// query's X. It must not read Query.Gradient, nor keep the rows.
	RowGradients(b *RowBatch, queries []Query)
}

// RowBatch is one minibatch for each replica of a block.
type RowBatch struct {
	// Rows are each replica's row numbers, from 0; a row counts as often as it occurs. A replica
	// with none wants nothing, and its result is ignored.
	Rows [len(Scalars{})][]int32
	// Again says that the rows are those of the evaluator's last call, as when lanes share a batch.
	Again bool
	// Seeds decide whatever else is random in each replica's batch, such as dropout. They are the
	// [Batch.Streams] as the sampler got them.
	Seeds Streams
	// Interrupted is that of [Batch].
	Interrupted func() bool
}

// Rows is that of a [FiniteSum], and 0 for any other objective.
func (p *Problem) Rows() int {
	if sum, ok := p.Objective.(FiniteSum); ok {
		return sum.Rows()
	}
	return 0
}
