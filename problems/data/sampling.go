package data

import (
	"math"
	"slices"

	"driftscope/core"
	"driftscope/core/ladder"
	"driftscope/core/noise"
)

// Sampling is [noise.Sampling]. On this package's problems a batch costs the
// entries of its rows and O(dim), however many rows the data has.
//
// Let M² be λmax(mean ‖a‖² a aᵀ), a sixteenth of it for logistic. Then
// ℒ = M + l2. Least squares has B² = 2M² and G² = 2·variance(x_0); logistic has
// B = 0 and G² = mean ‖a‖². For a typed loss they are unknown.
type Sampling struct{}

// Model implements [core.Noise].
func (Sampling) Model(p *core.Problem) (core.NoiseModel, error) { return noise.Sampling{}.Model(p) }

// Sampler implements [core.Noise]. It panics on a problem that Model refuses.
func (Sampling) Sampler(p *core.Problem, width int) core.Sampler {
	return noise.Sampling{}.Sampler(p, width)
}

// Rows implements [core.FiniteSum].
func (in *instance) Rows() int { return in.model.Rows() }

// RowNoise implements [core.FiniteSum].
func (in *instance) RowNoise(start []float64) core.NoiseModel {
	m := in.model
	if m.loss == Typed {
		return core.NoiseModel{B: math.NaN(), G: math.NaN()}
	}
	rowSmoothness := m.loss.maxCurvature() * math.Sqrt(m.fourthMoment)
	model := core.NoiseModel{G: math.Sqrt(m.meanNormSq), MeanSquare: core.Known(rowSmoothness + m.l2)}
	if m.loss == LeastSquares {
		variance := in.startVariance
		if !slices.Equal(start, in.start) {
			variance = m.residualVariance(start)
		}
		model.B, model.G = math.Sqrt2*rowSmoothness, math.Sqrt(2*variance)
	}
	return model
}

// RowEvaluator implements [core.FiniteSum].
func (in *instance) RowEvaluator(_, width int) core.RowEvaluator { return in.model.evaluator(width) }

// What a row's loss and the engine's bookkeeping for an update cost, in entries
// of the matrix.
const (
	rowOverhead      = 8
	updateOverhead   = 100
	vectorsPerUpdate = 4
)

// Stride returns a [core.Plan] stride for a sampled run of this length with
// batches of this size: 1 while all its full gradients take well under a second
// a replica, and otherwise a round number that makes them cost no more than the
// updates, as far as leaving the charts a hundred points allows.
func (m *Model) Stride(iterations int, batch float64) int {
	const affordable, leastPoints = 1e8, 100
	full := float64(len(m.a.Value) + rowOverhead*m.Rows())
	if full*float64(iterations) <= affordable {
		return 1
	}
	update := batch*full/float64(m.Rows()) + float64(updateOverhead+vectorsPerUpdate*m.Dim())
	stride := 1
	for float64(stride) < full/update {
		next := int(ladder.Above(float64(stride)))
		if next > iterations/leastPoints {
			break
		}
		stride = next
	}
	return stride
}
