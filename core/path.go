package core

import (
	"math"
	"math/bits"
)

// path is what a group has measured of its replicas on the way to x_k. Where points are skipped, a
// mean follows the straight line between its neighbours, so that each weighs as many iterations as
// it stands for.
type path struct {
	gradNormSq, drift, estimatorError Scalars
	batch, peakBatch, calls           Scalars
	companionSq                       Scalars // ‖x_k − y_k‖², if accompanied
	accompanied                       bool

	// These cover the gradPoints points before x_k, up to the last one measured.
	gradPoints                 int
	gradNormSum, gradNormSqSum Scalars
	lastGradNorm, minGradNorm  Scalars

	leastGap float64 // of all that were seen
}

func (g *group) gradNorm(r int) float64 { return math.Sqrt(g.gradNormSq[r]) }

// gradientSums are those of ‖∇f‖ and ‖∇f‖² over x_0 … x_{k−1}.
func (g *group) gradientSums(r int) (norms, squares float64) {
	norms, squares = g.gradNormSum[r], g.gradNormSqSum[r]
	if skipped := float64(g.K - g.gradPoints); skipped > 0 {
		last, now := g.lastGradNorm[r], g.gradNorm(r)
		norms, squares = norms+skipped*(last+now)/2, squares+skipped*(last*last+now*now)/2
	}
	return norms, squares
}

// accumulateGradient adds ‖∇f(x_k)‖ to the path.
func (g *group) accumulateGradient() {
	if g.K > g.gradPoints {
		for r := range g.running.All() {
			g.gradNormSum[r], g.gradNormSqSum[r] = g.gradientSums(r)
		}
	}
	g.gradPoints = g.K + 1
	for r := range g.running.All() {
		norm := math.Sqrt(g.gradNormSq[r])
		g.gradNormSum[r] += norm
		g.gradNormSqSum[r] += g.gradNormSq[r]
		if g.lastGradNorm[r] = norm; norm < g.minGradNorm[r] {
			g.minGradNorm[r] = norm
		}
	}
}

// tailMean is the mean of a metric from the first point added to the last.
type tailMean struct {
	sum, points, last float64
	lastK             int
}

// with adds the value at k, unless it is in.
func (m tailMean) with(k int, value float64) tailMean {
	if m.points > 0 && m.lastK == k {
		return m
	}
	if skipped := float64(k - m.lastK - 1); m.points > 0 && skipped > 0 {
		m.sum, m.points = m.sum+skipped*(m.last+value)/2, m.points+skipped
	}
	return tailMean{m.sum + value, m.points + 1, value, k}
}

func (m tailMean) mean() float64 { return m.sum / m.points }

func (c *Course) tailStart() int { return c.end - c.end/10 }

// inTail is the set of running replicas that are in the last tenth of their run: of its points or,
// where only the budget can say when it ends, of the calls.
func (g *group) inTail() Mask {
	if g.K >= g.course.tailStart() {
		return g.running
	}
	var tail Mask
	if g.plan.Budget > 0 && (!g.course.fixedCost() || g.course.changed) {
		for r := range g.running.All() {
			if g.calls[r] >= 0.9*g.plan.Budget {
				tail |= 1 << r
			}
		}
	}
	return tail
}

// accumulateTails adds x_k, a measured point, to the tail means of these replicas.
func (g *group) accumulateTails(replicas Mask) {
	sampled := g.strides.own > 1 || g.K%tailSpacing(g.K) == 0 || g.K == g.course.tailStart()
	for _, m := range g.plan.tails {
		free := m.Of.atHand != nil || m.Of.isGap && g.pack.evaluator.Joint
		if !free && !sampled {
			continue
		}
		values := g.valuesOf(m.Of, replicas&g.running)
		for r := range (replicas & g.running).All() {
			g.tails[m.tail][r] = g.tails[m.tail][r].with(g.K, values[r])
			if m.isGap && !finite(values[r]) {
				g.lose(r, OutsideDomain)
			}
		}
	}
}

// tailSpacing gives a long tail 35 to 100 points of a metric that may cost many updates. It is
// odd, to see both sides of an oscillation.
func tailSpacing(k int) int {
	const densePoints = 1024
	powerOfTwo := 1 << bits.Len(uint(k/densePoints))
	return powerOfTwo | 1
}

// observeGap gives f − f*, or f while f* is unknown, and keeps the least. A difference that rounding
// can explain is 0: that of summing f near f* and, below f*, that of terms as large as f(x_0) − f*.
func (g *group) observeGap(f float64) float64 {
	gap, c := f, &g.course.Conditions.Constants
	if c.FStar.Known {
		gap -= c.FStar.Value
		scale := math.Abs(c.FStar.Value)
		if gap < 0 && finite(c.Delta.Value) {
			scale += c.Delta.Value
		}
		if math.Abs(gap) <= g.rounding*scale {
			gap = 0
		}
	}
	if gap < g.leastGap && finite(gap) {
		g.leastGap = gap
	}
	return gap
}

// Rounding is the relative error to expect of f, a sum over its rows or coordinates.
func (p *Problem) Rounding() float64 {
	const float64Epsilon = 0x1p-52
	return 4*p.Epsilon() + float64Epsilon*math.Sqrt(float64(p.Dim()+p.Rows()))
}
