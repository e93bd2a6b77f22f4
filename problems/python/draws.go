package python

import (
	"math"

	"driftscope/core"
)

// WithOwnDraws makes a model's dropout and draws part of each sample under an added noise, as they are
// under sampling. A sample is then one call on all the rows, with the noise added to that.
func (m *Model) WithOwnDraws(added core.Noise) core.Noise { return ownDraws{m, added} }

type ownDraws struct {
	model *Model
	added core.Noise
}

func (n ownDraws) Model(p *core.Problem) (core.NoiseModel, error) {
	added, err := n.added.Model(p)
	model := core.NoiseModel{B: math.NaN(), G: math.NaN(), MaxBatch: core.MaxSummedBatch, Rough: added.Rough}
	if math.IsInf(added.G, 1) {
		model.G = added.G
	}
	return model, err
}

func (n ownDraws) Sampler(p *core.Problem, width int) core.Sampler {
	return &drawSampler{evaluator: n.model.evaluator(), added: n.added.Sampler(p, width), one: core.NewBlock(p.Dim(), width)}
}

type drawSampler struct {
	evaluator *evaluator
	added     core.Sampler
	one       *core.Block
	queries   []core.Query // the added noise's, whose gradients are means of the model's draws
	means     []*core.Block
}

// purposeOwnDraws keeps the model's seeds apart from the numbers that the added noise draws.
const purposeOwnDraws = 1

func (s *drawSampler) Sample(b *core.Batch, queries []core.Query) {
	s.queries = append(s.queries[:0], queries...)
	for i, q := range queries {
		if i == len(s.means) {
			s.means = append(s.means, core.NewBlock(q.X.Dim, q.X.Width))
		}
		s.queries[i].Gradient = s.means[i]
		if !s.average(s.means[i], b, q.X) {
			return
		}
	}
	s.added.Sample(b, s.queries)
}

// average takes as many draws at x as each replica's batch has samples. It reports whether it could.
func (s *drawSampler) average(mean *core.Block, b *core.Batch, x *core.Block) bool {
	e := s.evaluator
	mean.Zero()
	for draw := uint64(0); ; draw++ {
		var weights core.Scalars
		e.reset()
		s.one.Zero()
		for r, size := range b.Size[:x.Width] {
			if float64(draw) < size {
				weights[r] = 1 / size
				e.points = append(e.points, point{x: x, gradient: s.one, replica: r})
				e.seeds = append(e.seeds, uint64(b.Streams[r].At(draw, purposeOwnDraws)))
			}
		}
		if e.evaluate(b.Interrupted); e.err != nil || len(e.points) == 0 {
			return e.err == nil
		}
		mean.AddScaled(mean, &weights, s.one)
	}
}

// Err implements [core.Fallible].
func (s *drawSampler) Err() error {
	if added, ok := s.added.(core.Fallible); ok && s.evaluator.err == nil {
		return added.Err()
	}
	return s.evaluator.err
}
