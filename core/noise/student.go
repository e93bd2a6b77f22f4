package noise

import (
	"fmt"
	"math"
	"slices"

	"driftscope/core"
)

// MinDF is the fewest degrees of freedom of [Student]. Much below it, single draws overflow.
const MinDF = 0.5

// Student adds B ρ (x − x_0) + Sigma · t, where ρ = ±1 evenly and each coordinate of t has Student's
// distribution with DF degrees of freedom. G = Sigma √(d·DF/(DF − 2)), and the variance is infinite
// for DF ≤ 2. A batch of n costs O(nd).
type Student struct {
	DF, Sigma, B float64
}

// Model implements [core.Noise].
func (n Student) Model(p *core.Problem) (core.NoiseModel, error) {
	model := core.NoiseModel{B: n.B, MaxBatch: core.MaxSummedBatch}
	switch {
	case !(n.DF >= MinDF) || math.IsInf(n.DF, 1):
		return model, fmt.Errorf("the degrees of freedom must be a number from %g up, not %g", MinDF, n.DF)
	case n.DF > 2:
		model.G = n.Sigma * math.Sqrt(float64(p.Dim())/(1-2/n.DF))
	case n.Sigma > 0:
		model.G = math.Inf(1)
	}
	return model, checkLevels(n.Sigma, n.B)
}

// Sampler implements [core.Noise].
func (n Student) Sampler(p *core.Problem, width int) core.Sampler {
	return &studentSampler{df: n.DF, addedNoise: newAddedNoise(p, width, n.B, n.Sigma)}
}

type studentSampler struct {
	addedNoise
	df     float64
	sample *core.Block // made for the first batch of more than one
}

func (s *studentSampler) Sample(b *core.Batch, queries []core.Query) {
	if !b.Again {
		s.draw(b)
	}
	s.evaluate(b, queries)
}

func (s *studentSampler) draw(b *core.Batch) {
	sizes := b.Size[:s.draws.Width]
	s.draws.Students(&b.Streams, s.df)
	for i, largest := 1.0, slices.Max(sizes); i < largest; i++ {
		if b.Interrupted() {
			return
		}
		s.addSample(&b.Streams, sizes, i)
	}
	for r, n := range sizes {
		n = max(n, 1)
		s.spread[r] = s.sigma / n
		s.drawSlope(&b.Streams[r], r, n)
	}
}

// addSample adds one more sample to the batches that have more than so many.
func (s *studentSampler) addSample(streams *core.Streams, sizes []float64, taken float64) {
	if s.sample == nil {
		s.sample = core.NewBlock(s.draws.Dim, s.draws.Width)
	}
	var wanted core.Scalars
	moved := *streams
	s.sample.Students(&moved, s.df)
	for r, n := range sizes {
		if taken < n {
			wanted[r], streams[r] = 1, moved[r]
		}
	}
	s.draws.AddScaled(s.draws, &wanted, s.sample)
}
