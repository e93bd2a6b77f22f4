package noise

import (
	"math"
	"slices"

	"driftscope/core"
)

// Rough adds Sigma √2 Qᵀ sin(2^J ⊙ Qx + φ), where Q is the problem's rotation and, for each
// coordinate, P(J = j) = 2^(−j−1) and φ is uniform on [0, 2π) (Jiang et al., eq. 36). Its variance
// is bounded, with G = Sigma √d, but it is not mean-square smooth. A batch of n costs O(nd).
type Rough struct {
	Sigma float64
}

// Model implements [core.Noise].
func (n Rough) Model(p *core.Problem) (core.NoiseModel, error) {
	g := n.Sigma * math.Sqrt(float64(p.Dim()))
	return core.NoiseModel{G: g, MaxBatch: core.MaxSummedBatch, Rough: true}, checkLevels(n.Sigma)
}

// Sampler implements [core.Noise].
func (n Rough) Sampler(p *core.Problem, width int) core.Sampler {
	block := func() *core.Block { return core.NewBlock(p.Dim(), width) }
	s := &roughSampler{amplitude: n.Sigma * math.Sqrt2, rotation: p.Rotation, frequency: block(), phase: block()}
	if s.rotation != nil {
		s.rotated = [2]*core.Block{block(), block()}
	}
	return s
}

type roughSampler struct {
	amplitude        float64
	rotation         *core.Matrix
	frequency, phase *core.Block
	rotated, z       [2]*core.Block // z is Qx at each query: rotated, or x itself
}

func (s *roughSampler) Sample(b *core.Batch, queries []core.Query) {
	s.begin(queries)
	sizes := b.Size[:s.phase.Width]
	var weight core.Scalars
	for i, largest := 0.0, slices.Max(sizes); i < largest && (i == 0 || !b.Interrupted()); i++ {
		for r, n := range sizes {
			if weight[r] = 0; i < n {
				weight[r] = s.amplitude / n
			}
		}
		if !b.Again || largest > 1 { // only the last sample is kept
			s.frequency.PowersOfTwo(&b.Streams)
			s.phase.Uniforms(&b.Streams, 2*math.Pi)
		}
		s.add(&weight, queries)
	}
	s.end(queries)
}

func (s *roughSampler) begin(queries []core.Query) {
	for i, q := range queries {
		q.Mean.Zero()
		s.z[i] = q.X
		if s.rotation != nil {
			s.z[i] = s.rotated[i]
			s.rotation.Apply(s.z[i], q.X)
		}
	}
}

func (s *roughSampler) add(weight *core.Scalars, queries []core.Query) {
	for i, q := range queries {
		q.Mean.AddSines(weight, s.frequency, s.z[i], s.phase)
	}
}

func (s *roughSampler) end(queries []core.Query) {
	for i, q := range queries {
		term := q.Mean
		if s.rotation != nil {
			term = s.rotated[i]
			s.rotation.ApplyTransposed(term, q.Mean)
		}
		q.Mean.Add(q.Gradient, term)
	}
}
