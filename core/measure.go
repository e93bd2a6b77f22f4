package core

import (
	"math"
	"slices"

	"driftscope/core/vec"
)

// The weighted means of x_0 … x_k that a group keeps.
const (
	uniformMean = iota
	stepMean    // with weights step_i
	linearMean  // with weights i + s
	meanCount
)

// blowUp is how many times the largest of its start's gradient norm, G and 1 a trial's may be at
// its end, unless the plan sets DivergeAt.
const blowUp = 1e6

// accumulate adds x_k to the weighted means.
func (g *group) accumulate() {
	if g.plan.means {
		weights := [meanCount]Scalars{Splat(1), g.Step, Splat(float64(g.K) + g.course.Rates.Shift)}
		for i, sum := range g.sums {
			sum.AddScaled(sum, &weights[i], g.X)
			for r := range weights[i] {
				g.weights[i][r] += weights[i][r]
			}
		}
	}
	if g.K == 0 {
		for r := range g.running.All() {
			g.first = FirstUpdate{g.Step[r], g.Mix[r], g.batch[r]}
			break
		}
		for r := range g.running.All() {
			g.startGradNorm[r] = g.gradNorm(r)
		}
	}
}

// gapAtMean measures the gap at one of the weighted means.
func gapAtMean(which int) func(*group, Mask) Scalars {
	mean := func(g *group) *Block {
		var share Scalars
		for r := range share {
			share[r] = 1 / g.weights[which][r]
		}
		g.Scratch.Scale(&share, g.sums[which])
		return g.Scratch
	}
	return func(g *group, replicas Mask) Scalars {
		return g.gaps(g.valuesAt(&g.pack.atMeans[which], mean), replicas)
	}
}

func (g *group) gaps(values Scalars, replicas Mask) Scalars {
	for r := range replicas.All() {
		values[r] = g.observeGap(values[r])
	}
	return values
}

func (g *group) measureError(replicas Mask) {
	var errorSq Scalars
	g.V.SquaredDistances(&errorSq, g.gradient)
	for r := range replicas.All() {
		g.estimatorError[r] = math.Sqrt(errorSq[r])
	}
}

// refresh brings up to date what the metrics at hand read, at a point whose gradient is in place.
func (g *group) refresh(replicas Mask) {
	var gradNormSq Scalars
	g.gradient.SquaredNorms(&gradNormSq)
	g.measureError(replicas)
	for r := range replicas.All() {
		g.gradNormSq[r] = gradNormSq[r]
	}
}

// valuesOf measures one metric of some replicas at the present point.
func (g *group) valuesOf(m Metric, replicas Mask) (values Scalars) {
	switch {
	case replicas == 0:
	case g.plan.unread[m.slot], m.Unstrided && g.strides.own > 1:
		values = Splat(math.NaN())
	case m.atHand != nil:
		for r := range replicas.All() {
			values[r] = m.atHand(g, r)
		}
	case m.measure != nil:
		values = m.measure(g, replicas)
	default: // the mean of a tail, whose metric has just been taken
		for r := range replicas.All() {
			values[r] = g.tails[m.tail][r].with(g.K, g.measured[m.Of.slot][r]).mean()
		}
	}
	return values
}

// take measures one metric of some replicas, and keeps the values.
func (g *group) take(m Metric, replicas Mask) {
	values := g.valuesOf(m, replicas)
	for r := range replicas.All() {
		g.measured[m.slot][r] = values[r]
	}
}

func (l *leg) follows(m Metric) bool {
	return !m.OnRequest || m.atHand != nil || slices.Contains(l.options.Follow, m)
}

// record takes the metrics of the running replicas for the history.
func (g *group) record(l *leg) {
	g.refresh(g.running)
	for _, m := range g.plan.Metrics {
		switch {
		case !l.follows(m), m.Partial:
		case !m.Of.IsZero():
			g.take(m, g.inTail())
		default:
			g.take(m, g.running)
		}
	}
	g.locate(l, g.running)
}

func (g *group) locate(l *leg, replicas Mask) {
	if plane := l.options.Plane; plane != nil && g.firstTrial == 0 && replicas.Has(0) {
		g.position = plane.project(g.X)
	}
}

// finish takes the metrics of some replicas for the last time, and stops them.
func (g *group) finish(l *leg, replicas Mask) {
	if replicas == 0 {
		return
	}
	g.refresh(replicas)
	for _, m := range g.plan.Metrics {
		if m.Summary || l.follows(m) {
			g.take(m, replicas)
		}
	}
	g.locate(l, replicas)
	for r := range replicas.All() {
		switch norm := g.gradNorm(r); { // between strided points, or where f does not come with the gradient
		case math.IsNaN(norm):
			g.lose(r, NotANumber)
		case norm > g.plan.limit():
			g.lose(r, GradientTooLarge)
		case !finite(g.measured[Gap.slot][r]):
			g.lose(r, OutsideDomain)
		case g.plan.DivergeAt == 0 && norm > blowUp*max(1, g.startGradNorm[r], g.stage.loudest):
			g.lose(r, BlewUp)
		default:
			g.final[r] = &iterate{vec.ColumnOf(g.X, r), vec.ColumnOf(g.V, r)}
			g.stop(r)
		}
	}
}

// probeVariance estimates the oracle's variance at x_k from single samples that no lane uses.
func (g *group) probeVariance(Mask) (variance Scalars) {
	var errorSq Scalars
	o, samples := &g.oracle, g.pack.probes
	o.batch.Size = Splat(1)
	for i := range samples {
		o.sampleAt(numbered(purposeProbe, i), o.atIterates(1))
		o.queries[0].Mean.SquaredDistances(&errorSq, g.gradient)
		for r := range variance {
			variance[r] += errorSq[r]
		}
	}
	for r := range variance {
		variance[r] /= float64(samples)
	}
	return variance
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
