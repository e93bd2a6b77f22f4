package judge

import (
	"math"
	"slices"

	"driftscope/core"
	"driftscope/presets"
)

// A floor tells when a lane has come as near to a stationary point as floating point allows. Rounding x
// then leaves a gradient of about ε·L·‖x‖, so at the origin there is no floor.
type floor struct {
	stationarity, tail    core.Metric
	rounding              float64 // the ε
	smoothness            float64 // L, or 0 if it is unknown
	startNorm, startSlope float64 // ‖x0‖ and ‖∇f(x0)‖
}

func floorOf(built *presets.Built) floor {
	p := built.Plan.Problem
	f := floor{stationarity: built.Stationarity, rounding: p.Rounding(), startNorm: built.StartNorm()}
	_, f.startSlope = built.AtStart()
	if l := p.Constants.L; l.Known && !l.Declared {
		f.smoothness = l.Value
	}
	if i := slices.IndexFunc(built.Plan.Metrics, func(m core.Metric) bool { return m.Of == f.stationarity }); i >= 0 && p.Starts == nil {
		f.tail = built.Plan.Metrics[i]
	}
	return f
}

// ofTheWay are the metrics that say how a lane got there, and so have no floor.
var ofTheWay = []core.Metric{core.Calls, core.PeakBatch, core.MeanGradNorm, core.MeanGradNormSq, core.GapUniformMean, core.GapStepMean, core.GapLinearMean}

// holds reports whether every trial lay on the floor throughout the points that a metric covers.
func (f floor) holds(r core.Report, m core.Metric) bool {
	const slack, cancelled = 8, 1e-6
	if f.tail.IsZero() || m.Partial || slices.Contains(ofTheWay, m) {
		return false
	}
	slopes := r.Values(f.stationarity)
	if !m.Of.IsZero() {
		slopes = r.Values(f.tail)
	}
	for trial, drift := range r.Values(core.Drift) {
		distance := math.Sqrt(drift)
		leastNorm := math.Abs(distance-f.startNorm) - cancelled*f.startNorm
		if !(slopes[trial] <= slack*f.rounding*max(f.smoothness, f.startSlope/distance)*leastNorm) || distance == 0 {
			return false
		}
	}
	return true
}
