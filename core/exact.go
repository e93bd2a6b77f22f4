package core

import (
	"math/bits"
)

// FullBatch is the size of a batch that asks for the exact gradient of a [FiniteSum] under any noise.
// It is billed as the number of rows.
const FullBatch = 0x1p1000

// Exact reports whether a batch of this size is the exact gradient.
func (m *NoiseModel) Exact(size float64) bool {
	return m.Rows > 0 && (size == FullBatch || m.Distinct && size >= m.Rows)
}

// Billed is the oracle calls that a batch of this size costs at one point.
func (m *NoiseModel) Billed(size float64) float64 {
	if m.Exact(size) {
		return m.Rows
	}
	return size
}

// drawable reports whether a batch of this size is within the noise's limit.
func (m *NoiseModel) drawable(size float64) bool { return size <= m.MaxBatch || m.Exact(size) }

// sampleAt answers the queries for the batch that is set: exactly where its size calls for that,
// and by the sampler elsewhere.
func (o *Oracle) sampleAt(purpose uint64, queries []Query) {
	g, sizes := o.g, o.batch.Size
	var exact Mask
	for r := 0; g.stage.Model.Rows > 0 && r < g.X.Width; r++ {
		if g.stage.Model.Exact(sizes[r]) {
			exact, o.batch.Size[r] = exact|1<<r, 0
		}
	}
	if exact == 0 || o.batch.Size != (Scalars{}) {
		o.ask(purpose, queries)
	}
	if exact == 0 {
		return
	}
	o.batch.Size = sizes
	for _, q := range queries {
		g.answerExactly(q, exact)
	}
}

func (g *group) answerExactly(q Query, replicas Mask) {
	switch {
	case !g.stage.Model.Standalone:
	case bits.OnesCount8(uint8(replicas)) == 1 && g.X.Width > 1: // as when a coin decides
		r, e := bits.TrailingZeros8(uint8(replicas)), g.spareEvaluator(&g.alone, 1)
		e.blocks[1].CopyColumns(0, q.X, r, 1)
		q.Mean.CopyColumns(r, e.gradient(e.blocks[1], 0), 0, 1)
		return
	default:
		q.Gradient = g.spareEvaluator(&g.elsewhere, g.X.Width).gradient(q.X, 0)
	}
	for r := range replicas.All() {
		q.Mean.CopyColumns(r, q.Gradient, r, 1)
	}
}

// spareEvaluator takes the true gradients that the pack's evaluator does not.
type spareEvaluator struct {
	pack      *pack
	evaluator *CheckedEvaluator
	blocks    [2]*Block
}

// spareEvaluator returns *kept, which it makes when first asked.
func (g *group) spareEvaluator(kept **spareEvaluator, width int) *spareEvaluator {
	if dim := g.X.Dim; *kept == nil {
		blocks := [2]*Block{NewBlock(dim, width), NewBlock(dim, width)}
		*kept = &spareEvaluator{g.pack, g.plan.Problem.Evaluator(width, g.pack.interrupted), blocks}
	}
	return *kept
}

// gradient leaves ∇f(x) in the i-th block.
func (e *spareEvaluator) gradient(x *Block, i int) *Block {
	e.pack.heed(e.evaluator.Gradients(e.blocks[i], x))
	return e.blocks[i]
}
