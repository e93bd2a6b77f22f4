package core

import (
	"math"
	"slices"
)

// Point is a lane's metrics at one iteration. Points in a history are shared and must not change.
type Point struct {
	K     int
	Alive int // the trials that the statistics cover
	// Position is where the lane's first trial is on Options.Plane, or NaN.
	Position [2]float64

	// Stats are in the order of the plan's Metrics.
	Stats []Stat

	low, high [tracedCount]float64
}

// Stat returns one metric's statistics.
func (p *Point) Stat(m Metric) Stat { return p.Stats[m.slot] }

// Extremes returns the least and the greatest mean of a metric since the history's previous
// point, so that a spike between two points is not lost. They are followed at every iteration for
// GradNorm, Drift, EstimatorError and BatchSize; for the rest, both are the mean at K.
func (p *Point) Extremes(m Metric) (low, high float64) {
	if i := slices.Index(traced[:], m); i >= 0 && p.low[i] <= p.high[i] {
		return p.low[i], p.high[i]
	}
	return p.Stats[m.slot].Mean, p.Stats[m.slot].Mean
}

// Plane is a flat slice through the space: the points Origin + u·U + v·V, for orthonormal U and V.
type Plane struct {
	Origin, U, V []float64
}

// Project gives (u, v) for a point.
func (p *Plane) Project(x []float64) [2]float64 { return p.project(blockOf(x, 1)) }

// project gives (u, v) for a block's first replica.
func (p *Plane) project(x *Block) (position [2]float64) {
	for j, origin := range p.Origin {
		offset := x.Data[j*x.Width] - origin
		position[0] += offset * p.U[j]
		position[1] += offset * p.V[j]
	}
	return position
}

// traced are the metrics of a sample, in order.
var traced = [tracedCount]Metric{GradNorm, Drift, EstimatorError, BatchSize}

const tracedCount = 4

// sample is what a group contributes to the extremes at one iteration.
type sample struct {
	values [tracedCount]Scalars
	alive  Mask
}

func (g *group) sample() sample {
	s := sample{values: [...]Scalars{{}, g.drift, g.estimatorError, g.batch}, alive: g.all &^ g.lost}
	for r := range g.X.Width {
		s.values[0][r] = math.Sqrt(g.gradNormSq[r])
	}
	return s
}

// journal is one lane's history, with the extremes of the bucket that is still open.
type journal struct {
	points    []*Point
	low, high [tracedCount]float64
	closed    bool // the lane has stopped, and its last point is in
}

func (j *journal) openBucket() {
	for i := range traced {
		j.low[i], j.high[i] = math.Inf(1), math.Inf(-1)
	}
}

// absorb widens the extremes by the lane's means over the first n samples of the groups' traces.
func (j *journal) absorb(groups []*group, n int) {
	for k := range n {
		var sums [tracedCount]float64
		alive := 0.0
		for _, g := range groups {
			s := &g.trace[k]
			for r := range s.alive.All() {
				alive++
				for i := range sums {
					sums[i] += s.values[i][r]
				}
			}
		}
		for i, sum := range sums {
			if mean := sum / alive; !math.IsNaN(mean) {
				j.low[i], j.high[i] = min(j.low[i], mean), max(j.high[i], mean)
			}
		}
	}
}

func (j *journal) add(p *Point) {
	p.low, p.high = j.low, j.high
	if n := len(j.points) - 1; n >= 0 && j.points[n].K == p.K { // the lane could not pay to leave that point
		for i := range traced {
			p.low[i], p.high[i] = min(p.low[i], j.points[n].low[i]), max(p.high[i], j.points[n].high[i])
		}
		j.points = slices.Clip(j.points[:n])
	}
	j.points = append(j.points, p)
	j.openBucket()
}

func (r *Run) tellPoints(lane, k int) {
	if r.options.EachPoint == nil {
		return
	}
	values := make([]float64, len(r.plan.Metrics))
	for _, g := range r.lanes[lane] {
		for i := range g.X.Width {
			at := k
			if !g.running.Has(i) && g.stoppedAt[i] <= k {
				if g.lost.Has(i) {
					continue
				}
				at = g.stoppedAt[i]
			}
			for slot := range values {
				values[slot] = g.measured[slot][i]
			}
			r.options.EachPoint(lane, g.firstTrial+i, at, values)
		}
	}
}
