package noise

import (
	"math"
	"slices"

	"driftscope/core"
	"driftscope/core/formula"
)

// Custom adds a typed term to the gradient. A batch of n costs n evaluations of it.
type Custom struct {
	term *formula.Noise
	b, g core.Constant
}

// NewCustom compiles a term such as "0.5*flip()*(x - x0) + normal()". It sees x, x0, gradient and
// d, and draws with normal() and uniform(), which are vectors, and flip(), which is one sign. One
// sample's draws are the same at every point. B and G, where known, are taken on the caller's word,
// and so is a mean of 0.
func NewCustom(term string, b, g core.Constant) (*Custom, error) {
	compiled, err := formula.CompileNoise(term)
	if err != nil {
		return nil, err
	}
	return &Custom{compiled, b, g}, checkLevels(b.Value, g.Value)
}

// Model implements [core.Noise].
func (n *Custom) Model(*core.Problem) (core.NoiseModel, error) {
	return core.NoiseModel{B: valueOrNaN(n.b), G: valueOrNaN(n.g), Declared: true, MaxBatch: core.MaxSummedBatch}, nil
}

func valueOrNaN(c core.Constant) float64 {
	if c.Known {
		return c.Value
	}
	return math.NaN()
}

// Sampler implements [core.Noise].
func (n *Custom) Sampler(p *core.Problem, width int) core.Sampler {
	start := core.NewBlock(p.Dim(), width)
	start.Broadcast(p.Start)
	return &customSampler{term: n.term.Evaluator(start), start: start, width: width}
}

type customSampler struct {
	term  *formula.NoiseEvaluator
	start *core.Block // which the term reads
	width int
	share core.Scalars
}

func (s *customSampler) Sample(b *core.Batch, queries []core.Query) {
	s.term.SetInterrupt(b.Interrupted)
	if b.Start != nil {
		s.start.Copy(b.Start)
	}
	for _, q := range queries {
		q.Mean.Copy(q.Gradient)
	}
	sizes := b.Size[:s.width]
	for i, largest := 0.0, slices.Max(sizes); i < largest && (i == 0 || !b.Interrupted()); i++ {
		for r, n := range sizes {
			if s.share[r] = 0; i < n {
				s.share[r] = 1 / n
			}
		}
		if !b.Again || largest > 1 { // only the last sample is kept
			s.term.Draw(&b.Streams)
		}
		for _, q := range queries {
			s.term.Add(q.Mean, &s.share, q.X, q.Gradient)
		}
	}
}
