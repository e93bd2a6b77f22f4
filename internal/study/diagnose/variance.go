package diagnose

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A Line is B²·drift + G², with 95% intervals.
type Line struct {
	B Estimate `json:"b"`
	G Estimate `json:"g"`
	// Grows says that the data show B > 0. Otherwise B's interval says how large it may be.
	Grows bool `json:"grows"`
}

// At is the variance at a drift.
func (l Line) At(drift float64) float64 { return l.B.Value*l.B.Value*drift + l.G.Value*l.G.Value }

// observations are measured variances. Those of different groups share no samples.
type observations struct {
	drifts, variances []float64
	groups            []int
}

func (o *observations) add(drift, variance float64, group int) {
	o.drifts, o.variances, o.groups = append(o.drifts, drift), append(o.variances, variance), append(o.groups, group)
}

// fit regresses the variance on the drift. It reports false while the observations are too few, or
// all have one drift.
//
// The error of a measured variance grows with the variance, so least squares weighs each by 1/fit²;
// otherwise the far points would drown G. The intervals are cluster-robust, by group.
func (o *observations) fit() (Line, bool) {
	const rounds, leastShare, rounding = 12, 1e-15, 1e-3
	if len(slices.Compact(slices.Sorted(slices.Values(o.groups)))) < groups || floats.Max(o.drifts) == 0 {
		return Line{}, false
	}
	most := floats.Max(o.variances)
	if most == 0 {
		return Line{}, true
	}
	weights, expected := make([]float64, len(o.drifts)), slices.Clone(o.variances)
	var intercept, slope, level float64
	for range rounds {
		for i, v := range expected {
			weights[i] = math.Pow(max(v/most, leastShare), -2)
		}
		floats.Scale(float64(len(weights))/floats.Sum(weights), weights) // gonum takes weights for counts
		intercept, slope = stat.LinearRegression(o.drifts, o.variances, weights, false)
		level = stat.Mean(o.variances, weights)
		for i, drift := range o.drifts {
			expected[i] = max(0, slope)*drift + min(max(0, intercept), level)
		}
	}
	centre, spread := stat.PopMeanVariance(o.drifts, weights)
	var onSlope, onIntercept [groups]float64 // each group's influence
	for i, drift := range o.drifts {
		residual := weights[i] * (o.variances[i] - slope*drift - intercept) * groups / float64(len(weights))
		onSlope[o.groups[i]] += residual * (drift - centre) / spread
		onIntercept[o.groups[i]] += residual * (1 - centre*(drift-centre)/spread)
	}
	// No growth is claimed that rounding could explain.
	slopeMargin := math.Hypot(meanOf(onSlope[:]).High, rounding*level/floats.Max(o.drifts))
	line := Line{B: around(slope, slopeMargin).root(), G: around(intercept, meanOf(onIntercept[:]).High).root()}
	line.Grows = line.B.Low > 0
	if !line.Grows {
		line.B = Estimate{0, 0, max(0, slope) + slopeMargin}.root()
		line.G = Estimate{math.Sqrt(level), min(math.Sqrt(level), line.G.Low), max(math.Sqrt(level), line.G.High)}
	}
	return line, !math.IsNaN(line.B.High + line.G.High)
}
