package core

import (
	"math"

	"driftscope/core/vec"
)

// A Constraint is the part of a problem that methods meet through its prox, and not through
// gradients: a penalty L1·‖x‖₁, which f includes, and a set that x keeps to.
type Constraint struct {
	L1  float64
	Set Set // nil for the whole space
}

// A Set is closed and convex. It is a [Box], a [Ball] or the [Simplex].
type Set interface {
	// Project moves each replica to the nearest point of the set.
	Project(x *Block)
}

// Box keeps every coordinate from Low to High, either of which may be infinite.
type Box struct{ Low, High float64 }

// Project implements [Set].
func (s Box) Project(x *Block) {
	low, high := Splat(s.Low), Splat(s.High)
	vec.Max.Apply(x.Data, x.Data, low[:], low[:])
	vec.Min.Apply(x.Data, x.Data, high[:], high[:])
}

// Ball is ‖x‖ ≤ Radius.
type Ball struct{ Radius float64 }

// Project implements [Set].
func (s Ball) Project(x *Block) {
	var scale Scalars
	x.SquaredNorms(&scale)
	for r, normSq := range scale {
		scale[r] = min(1, s.Radius/math.Sqrt(normSq))
	}
	x.Scale(&scale, x)
}

// Simplex is x ≥ 0 with Σx = 1.
type Simplex struct{}

// Project implements [Set]. The projection is max(x − τ, 0). Michelot's iteration finds τ: it
// drops the coordinates that are below its latest guess, until there are none to drop.
func (Simplex) Project(x *Block) {
	for r := range x.Width {
		largest := math.Inf(-1) // measuring from it keeps the 1 from being lost beside a large x
		for at := r; at < len(x.Data); at += x.Width {
			largest = max(largest, x.Data[at])
		}
		tau := -1.0
		for previous := x.Dim + 1; ; {
			sum, active := 0.0, 0
			for at := r; at < len(x.Data); at += x.Width {
				if v := x.Data[at] - largest; v > tau {
					sum, active = sum+v, active+1
				}
			}
			if active >= previous {
				break
			}
			tau, previous = (sum-1)/float64(active), active
		}
		for at := r; at < len(x.Data); at += x.Width {
			x.Data[at] = max(0, x.Data[at]-largest-tau)
		}
	}
}

// Separable reports whether the prox acts on each coordinate alone, and so can take a length for each.
func (c *Constraint) Separable() bool {
	_, isBox := c.Set.(Box)
	return c.Set == nil || isBox
}

// Shrinkage is how far a prox of length 1 pulls each coordinate towards 0. On the simplex ‖x‖₁ is
// constant, and so it pulls none.
func (c *Constraint) Shrinkage() float64 {
	if c.Set == (Simplex{}) {
		return 0
	}
	return c.L1
}

// Project moves each replica to the nearest point of the set, if there is one.
func (c *Constraint) Project(x *Block) {
	if c != nil && c.Set != nil {
		c.Set.Project(x)
	}
}

// Prox sets x to the y of the set that minimizes L1·‖y‖₁ + ‖y − x‖²/(2·length). For each of our
// sets that is the projection of the soft threshold. It overwrites scratch.
func (c *Constraint) Prox(x *Block, length *Scalars, scratch *Block) {
	if l1 := c.Shrinkage(); l1 > 0 {
		var high, low Scalars
		for r := range high {
			high[r] = l1 * length[r%x.Width]
			low[r] = -high[r]
		}
		if vec.Width%x.Width == 0 { // a row of thresholds then repeats along the block
			vec.Min.Apply(scratch.Data, x.Data, high[:], high[:])
			vec.Max.Apply(scratch.Data, scratch.Data, low[:], low[:])
			x.Sub(x, scratch)
		} else {
			for row := x.Data; len(row) > 0; row = row[x.Width:] {
				for r, threshold := range high[:x.Width] {
					row[r] = SoftThreshold(row[r], threshold)
				}
			}
		}
	}
	c.Project(x)
}

// SoftThreshold moves z towards 0 by the threshold, and no further.
func SoftThreshold(z, threshold float64) float64 { return z - max(-threshold, min(z, threshold)) }

// addPenalty adds L1·‖x‖₁ to each value.
func (c *Constraint) addPenalty(values *Scalars, x *Block) {
	if c == nil || c.L1 == 0 {
		return
	}
	var norms Scalars
	for row := x.Data; len(row) > 0; row = row[x.Width:] {
		for r, v := range row[:x.Width] {
			norms[r] += math.Abs(v)
		}
	}
	for r := range x.Width {
		values[r] += float64(c.L1 * norms[r])
	}
}

// Stationarity names the metric ‖x − prox(x − ∇f(x), 1)‖, which is 0 just at the stationary points
// of a problem with a constraint.
const Stationarity = "stationarity"

// WithStationarity adds the metric [Stationarity].
func (ms Metrics) WithStationarity(c *Constraint) Metrics {
	return ms.WithGauge(stationarity{constraint: c}, Descriptor{
		Name: Stationarity, Label: "stationarity ‖x − prox(x − ∇f)‖", Short: "stationarity",
	})
}

type stationarity struct {
	constraint *Constraint
	moved      *Block
}

func (s stationarity) Meter(dim, width int) Meter {
	return stationarity{s.constraint, NewBlock(dim, width)}
}

func (s stationarity) Measure(dst []Scalars, at *Site) error {
	length := Splat(1)
	s.moved.Sub(at.X, at.Gradient)
	s.constraint.Prox(s.moved, &length, at.Scratch)
	s.moved.SquaredDistances(&dst[0], at.X)
	for r, squared := range dst[0] {
		dst[0][r] = math.Sqrt(squared)
	}
	return nil
}
