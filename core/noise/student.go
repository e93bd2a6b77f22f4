package noise

import (
	"fmt"
	"math"

	"driftscope/core"
	"driftscope/core/vec"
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
	df float64
}

func (s *studentSampler) Sample(b *core.Batch, queries []core.Query) {
	const betweenPolls = 1 << 13
	s.draws.Zero()
	sum, width, drawn := s.draws.Data, s.draws.Width, 0
	for r, n := range b.Size[:width] {
		stream := &b.Streams[r]
		for range int(n) {
			for at := r; at < len(sum); at += width {
				sum[at] += student(stream, s.df)
				if drawn++; drawn%betweenPolls == 0 && b.Interrupted() {
					return
				}
			}
		}
		n = max(n, 1)
		s.spread[r] = s.sigma / n
		s.drawSlope(stream, r, n)
	}
	s.evaluate(b, queries)
}

// student draws √(df (U^(−2/df) − 1)) times the sine of a uniform angle, which has Student's
// distribution exactly (Bailey 1994, the polar method before its rejection step).
func student(stream *vec.Stream, df float64) float64 {
	radius := math.Sqrt(df * math.Expm1(-2/df*math.Log(1-stream.Float64())))
	return radius * math.Sin((stream.Float64()-0.5)*math.Pi)
}
