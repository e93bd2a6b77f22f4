package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"driftscope/core"
	"driftscope/core/vec"
)

// MeasureNoise replaces a B or G that is unknown or infinite by a measurement: G from single samples
// at the start, and B from the same samples at this distance, towards the minimizer or downhill.
// No seed enters, so that a fitted step is the same for all.
func MeasureNoise(p *core.Problem, n core.Noise, model core.NoiseModel, distance float64) core.NoiseModel {
	if model.Bounded() {
		return model
	}
	heavy, gradient := math.IsInf(model.G, 1), gradientAt(p, p.Start)
	atStart := variance(p, n, p.Start, gradient, heavy)
	if !(model.G < math.Inf(1)) {
		model.G = math.Sqrt(atStart)
	}
	if !(model.B < math.Inf(1)) {
		far := p.Minimizer
		if far == nil {
			far = floats.AddScaledTo(make([]float64, p.Dim()), p.Start, -distance/firstUsable(floats.Norm(gradient, 2)), gradient)
		}
		model.B = 0
		if growth := variance(p, n, far, gradientAt(p, far), heavy) - atStart; growth > atStart/10 { // less may be chance
			model.B = math.Sqrt(growth) / distance
		}
	}
	return model
}

// variance is the mean squared error of single samples at x, or 0 if that is not a number. A heavy
// tail has no mean to speak of, so its upper decile stands in.
func variance(p *core.Problem, n core.Noise, x, gradient []float64, heavy bool) float64 {
	samples, width := 128, vec.Width
	if IsLarge(p) { // wide blocks would take more memory than the run, and many samples more time
		samples, width = 16, 1
	}
	block := func(column []float64) *core.Block {
		b := core.NewBlock(len(x), width)
		b.Broadcast(column)
		return b
	}
	sampler, query := n.Sampler(p, width), core.Query{X: block(x), Gradient: block(gradient), Mean: block(gradient)}
	batch := core.Batch{Size: core.Splat(1), Interrupted: func() bool { return false }}
	var squares []float64
	for len(squares) < samples {
		for r := range batch.Streams {
			batch.Streams[r] = vec.NewStream(0, uint64(len(squares)+r))
		}
		sampler.Sample(&batch, []core.Query{query})
		if fallible, ok := sampler.(core.Fallible); ok && fallible.Err() != nil {
			return 0 // the run will say why
		}
		var square core.Scalars
		query.Mean.SquaredDistances(&square, query.Gradient)
		squares = append(squares, square[:width]...)
	}
	v := stat.Mean(squares, nil)
	if heavy {
		slices.Sort(squares)
		v = stat.Quantile(0.9, stat.Empirical, squares, nil)
	}
	if !(v < math.Inf(1)) {
		return 0
	}
	return v
}
