package data

import (
	"math"
	"slices"

	"driftscope/core"
	"driftscope/core/ladder"
)

// Rows implements [core.FiniteSum].
func (in *instance) Rows() int { return in.model.rows() }

// RowNoise implements [core.FiniteSum].
//
// Let M² be λmax(mean ‖a‖² a aᵀ), a sixteenth of it for logistic. Then
// ℒ = M + l2. Least squares has B² = 2M² and G² = 2·variance(x_0); logistic has
// B = 0 and G² = mean ‖a‖². For a typed loss they are unknown.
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

// Stride returns a [core.Plan] stride for a sampled run of this length on
// single rows: 1 while all its full gradients take well under a second
// a replica, and otherwise a round number that makes them cost no more than the
// updates, as far as leaving the charts a hundred points allows.
func (m *Model) Stride(iterations int) int {
	const affordable, leastPoints = 1e8, 100
	full := float64(len(m.a.Value) + rowOverhead*m.rows())
	if full*float64(iterations) <= affordable {
		return 1
	}
	update := full/float64(m.rows()) + float64(updateOverhead+vectorsPerUpdate*m.dim())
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
