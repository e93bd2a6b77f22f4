package noise

import (
	"cmp"
	"math"

	"driftscope/core"
	"driftscope/core/vec"
)

// BG0 adds B ρ (x − x_0) + G u, where ρ = ±1 evenly and u ~ N(0, I/d): noise that grows with the
// distance from the start (arXiv 2605.15314, appendix D.1). A batch of any size costs O(d).
type BG0 struct {
	B, G float64
}

// Model implements [core.Noise].
func (n BG0) Model(*core.Problem) (core.NoiseModel, error) {
	return core.NoiseModel{B: n.B, G: n.G, MaxBatch: core.MaxBatch}, checkLevels(n.B, n.G)
}

// Sampler implements [core.Noise].
func (n BG0) Sampler(p *core.Problem, width int) core.Sampler {
	return &bg0Sampler{newAddedNoise(p, width, n.B, n.G/math.Sqrt(float64(p.Dim())))}
}

// Gaussian adds Sigma · N(0, I), so G = Sigma √d. A batch of any size costs O(d).
type Gaussian struct {
	Sigma float64
}

// Model implements [core.Noise].
func (n Gaussian) Model(p *core.Problem) (core.NoiseModel, error) {
	return core.NoiseModel{G: n.Sigma * math.Sqrt(float64(p.Dim())), MaxBatch: core.MaxBatch}, checkLevels(n.Sigma)
}

// Sampler implements [core.Noise].
func (n Gaussian) Sampler(p *core.Problem, width int) core.Sampler {
	return &bg0Sampler{newAddedNoise(p, width, 0, n.Sigma)}
}

// bg0Sampler draws a batch's means directly: of n signs, (2·Binomial(n, ½) − n)/n, and of n
// normals, one normal over √n.
type bg0Sampler struct{ addedNoise }

func (s *bg0Sampler) Sample(b *core.Batch, queries []core.Query) {
	if !b.Again {
		s.draw(b)
	}
	s.evaluate(b, queries)
}

func (s *bg0Sampler) draw(b *core.Batch) {
	// The normals come first, so that every lane gets the same ones whatever its batch size.
	s.draws.Normals(&b.Streams)
	for r, n := range b.Size[:s.draws.Width] {
		n = max(n, 1)
		s.spread[r] = s.sigma
		if n > 1 {
			s.spread[r] /= math.Sqrt(n)
		}
		s.drawSlope(&b.Streams[r], r, n)
	}
}

// addedNoise adds a multiple of x − x_0, and one of some draws, to the gradient.
type addedNoise struct {
	b, sigma      float64
	start, draws  *core.Block
	slope, spread core.Scalars // what multiplies x − x_0, and the draws
}

func newAddedNoise(p *core.Problem, width int, b, sigma float64) addedNoise {
	s := addedNoise{b: b, sigma: sigma, draws: core.NewBlock(p.Dim(), width)}
	if b > 0 {
		s.start = core.NewBlock(p.Dim(), width)
		s.start.Broadcast(p.Start)
	}
	return s
}

// drawSlope gives replica r the mean of n signs, times B.
func (s *addedNoise) drawSlope(stream *vec.Stream, r int, n float64) {
	if s.b > 0 {
		s.slope[r] = s.b * (2*countHeads(stream, n) - n) / n
	}
}

func (s *addedNoise) evaluate(b *core.Batch, queries []core.Query) {
	for _, q := range queries {
		sum := q.Gradient
		if s.b > 0 {
			q.Mean.Sub(q.X, cmp.Or(b.Start, s.start))
			q.Mean.AddScaled(q.Gradient, &s.slope, q.Mean)
			sum = q.Mean
		}
		q.Mean.AddScaled(sum, &s.spread, s.draws)
	}
}
