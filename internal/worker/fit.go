package worker

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"driftscope/core"
)

// NoiseFit is the line B²·drift + G² through the oracle's measured variance.
type NoiseFit struct {
	B, G float64
	From int // the iteration from which the points come: that of the noise's last change
}

// FitNoise fits B and G to every lane's points under the present noise. It reports false while
// there are too few, or they all have one drift.
func (f *Frame) FitNoise() (NoiseFit, bool) {
	var drift, variance []float64
	for _, lane := range f.Lanes {
		for _, p := range lane.History {
			d, v := p.Stat(core.Drift).Mean, p.Stat(core.OracleVariance).Mean
			if p.K >= f.NoiseSince && d < math.Inf(1) && v < math.Inf(1) {
				drift, variance = append(drift, d), append(variance, v)
			}
		}
	}
	if len(drift) < 3 || floats.Min(drift) == floats.Max(drift) {
		return NoiseFit{}, false
	}
	slope, intercept := fitVariance(drift, variance)
	return NoiseFit{B: math.Sqrt(slope), G: math.Sqrt(intercept), From: f.NoiseSince}, !math.IsNaN(slope + intercept)
}

// fitVariance is least squares with neither coefficient negative. The error of a measured variance
// grows with the variance, so each round weighs a point by the last round's 1/fit²; otherwise the
// far points would drown G.
func fitVariance(drift, variance []float64) (slope, intercept float64) {
	if floats.Max(variance) == 0 {
		return 0, 0
	}
	var weights []float64
	for range 4 {
		weights = weights[:0]
		for i, d := range drift {
			expected := slope*d + intercept
			if slope+intercept == 0 {
				expected = variance[i]
			}
			if expected == 0 {
				expected = math.Inf(1)
			}
			weights = append(weights, 1/expected/expected)
		}
		switch intercept, slope = stat.LinearRegression(drift, variance, weights, false); {
		case slope < 0:
			intercept, slope = stat.Mean(variance, weights), 0
		case intercept < 0:
			intercept, slope = stat.LinearRegression(drift, variance, weights, true)
		}
	}
	return slope, intercept
}
