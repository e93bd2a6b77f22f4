package report

import (
	"gonum.org/v1/gonum/floats"

	"driftscope/core"
)

// An Origin holds the gradient norms and gaps of a run that never moved.
type Origin map[core.Metric]float64

// OriginOf evaluates a problem at its start.
func OriginOf(p *core.Problem) Origin {
	norm, gap := floats.Norm(p.Gradient(p.Start), 2), p.Value(p.Start)
	if p.Constants.FStar.Known {
		gap -= p.Constants.FStar.Value
	}
	o := Origin{
		core.GradNorm: norm, core.MeanGradNorm: norm, core.TailGradNorm: norm, core.MinGradNorm: norm, core.MeanGradNormSq: norm * norm,
	}
	for _, m := range core.SummaryMetrics() {
		if m.IsGap() {
			o[m] = gap
		}
	}
	return o
}

// UphillCause explains a lane of which [Origin.Uphill] holds.
const UphillCause = "above f(x0), so the small gradient is that of a plateau or a worse basin"

// Uphill reports whether a gradient norm looks like progress, at under half that of the start, in a
// lane that ends with a larger f. A huge step does that to any loss that saturates.
func (o Origin) Uphill(end *core.Point, m core.Metric) bool {
	return !m.IsGap() && end.Stat(m).Mean < o[m]/2 && end.Stat(core.Gap).Mean > o[core.Gap]
}
