package noise

import (
	"errors"
	"math/bits"
	"slices"
	"sync"

	"driftscope/core"
	"driftscope/core/vec"
)

// Sampling is the noise of real minibatches: the mean gradient of rows drawn at random from a
// [core.FiniteSum]. It never needs the full gradient.
type Sampling struct {
	// Distinct draws a batch without replacement, which can only lower its variance. Batches are
	// still independent of each other.
	Distinct bool
	// Order, unless it is Independent, takes the rows epoch by epoch.
	Order Order
}

// Model implements [core.Noise].
func (n Sampling) Model(p *core.Problem) (core.NoiseModel, error) {
	sum, ok := p.Objective.(core.FiniteSum)
	if !ok || sum.Rows() < 1 {
		return core.NoiseModel{}, errors.New("sampling draws rows of a data set, so it needs a problem that has rows, such as least-squares or logistic")
	}
	model := sum.RowNoise(p.Start)
	model.MaxBatch, model.Standalone, model.Distinct = core.MaxSummedBatch, true, n.Distinct
	model.Ordered = n.Order != Independent
	return model, nil
}

// Sampler implements [core.Noise]. It panics on a problem that Model refuses.
func (n Sampling) Sampler(p *core.Problem, width int) core.Sampler {
	sum := p.Objective.(core.FiniteSum)
	evaluator := sum.RowEvaluator(p.Dim(), width)
	return &rowSampler{
		evaluator: evaluator, failure: core.FailureOf(evaluator),
		rows: uint64(sum.Rows()), width: width, distinct: n.Distinct, order: n.Order,
	}
}

type rowSampler struct {
	evaluator core.RowEvaluator
	failure   func() error
	rows      uint64
	width     int
	distinct  bool
	order     Order
	batch     core.RowBatch
	drawn     []int32 // serves the batches of up to keptRows in all
	kept      bool    // the rows of the last batch are still there
}

// A run has up to 4,096 samplers, and a block's batches take up to 32 MB, so large ones borrow
// their memory.
const keptRows = 1 << 12

var spareRows = sync.Pool{New: func() any { return new([]int32) }}

func (s *rowSampler) Sample(b *core.Batch, queries []core.Query) {
	if s.reuses(b) {
		s.evaluator.RowGradients(&s.batch, queries)
		return
	}
	s.withRows(b, func() { s.evaluator.RowGradients(&s.batch, queries) })
}

// SampleLosses implements [core.LossSampler].
func (s *rowSampler) SampleLosses(dst *core.Scalars, b *core.Batch, x *core.Block) error {
	evaluator, ok := s.evaluator.(core.RowLossEvaluator)
	if !ok {
		return core.ErrNoLosses
	}
	s.withRows(b, func() { evaluator.RowLosses(dst, &s.batch, x) })
	return s.Err()
}

// reuses reports whether the rows in hand are those of the batch.
func (s *rowSampler) reuses(b *core.Batch) bool {
	s.batch.Again, s.batch.Interrupted = b.Again && s.kept, b.Interrupted
	return s.batch.Again
}

// withRows draws the batch's rows, which last at least until evaluate returns.
func (s *rowSampler) withRows(b *core.Batch, evaluate func()) {
	s.batch.Again, s.batch.Seeds, s.batch.Interrupted = false, b.Streams, b.Interrupted
	total, drawn := 0, &s.drawn
	for _, size := range b.Size[:s.width] {
		total += int(size)
	}
	if total > keptRows {
		drawn = spareRows.Get().(*[]int32)
		defer spareRows.Put(drawn)
	}
	*drawn = slices.Grow((*drawn)[:0], total)
	free := (*drawn)[:total]
	for r, size := range b.Size[:s.width] {
		rows, stream := free[:int(size)], &b.Streams[r]
		switch {
		case b.Epochs != nil:
			s.takeInOrder(rows, &b.Epochs.Trials[r], uint64(b.Epochs.Taken[r]))
		case s.distinct:
			s.drawDistinct(rows, stream)
		default:
			*stream = drawIndependent(rows, s.rows, *stream)
		}
		s.batch.Rows[r], free = rows, free[len(rows):]
	}
	evaluate()
	s.kept = total <= keptRows
	if !s.kept {
		s.batch = core.RowBatch{}
	}
}

// drawIndependent fills rows with numbers below n, and returns the stream as that leaves it.
//
//go:noinline
func drawIndependent(rows []int32, n uint64, stream vec.Stream) vec.Stream { // inlined, it would spill its registers
	for i := range rows {
		rows[i] = int32(below(n, stream.Uint64()))
	}
	return stream
}

// below scales 64 random bits to a number from 0 to n − 1.
func below(n, random uint64) uint64 {
	high, _ := bits.Mul64(random, n)
	return high
}

// spareSets are sets of rows, a bit for each, which are empty between uses.
var spareSets = sync.Pool{New: func() any { return new([]uint64) }}

// drawDistinct fills rows with a subset drawn uniformly, by Floyd's algorithm. The engine asks for
// fewer rows than there are.
func (s *rowSampler) drawDistinct(rows []int32, stream *vec.Stream) {
	set := spareSets.Get().(*[]uint64)
	defer spareSets.Put(set)
	if words := int(s.rows/64 + 1); len(*set) < words {
		*set = make([]uint64, words)
	}
	taken := *set
	for i := range rows {
		last := s.rows - uint64(len(rows)-i)
		row := below(last+1, stream.Uint64())
		if taken[row/64]>>(row%64)&1 != 0 {
			row = last
		}
		rows[i], taken[row/64] = int32(row), taken[row/64]|1<<(row%64)
	}
	for _, row := range rows {
		taken[row/64] = 0
	}
}

// Err implements [core.Fallible].
func (s *rowSampler) Err() error { return s.failure() }
