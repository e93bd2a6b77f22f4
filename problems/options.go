// Package problems holds the built-in objectives, each with its constants.
package problems

import (
	"fmt"
	"slices"

	"driftscope/core"
	"driftscope/core/vec"
)

// The largest dimensions.
const (
	MaxDim        = 100_000
	MaxRotatedDim = 2000
	MaxModelDim   = 10_000_000 // of a problem that is not built in, such as a Python model
)

// Options choose an instance of a problem and its start.
type Options struct {
	Dim int
	// Start is one number for all coordinates, or one for each; none means the origin. For a
	// rotated problem it is given in z = Qx.
	Start []float64
	// Spread adds N(0, Spread²) to each coordinate of the start.
	Spread float64
	// Seed decides the rotation, the spread and any random data.
	Seed uint64
	// Rotate draws an orthogonal Q and evaluates the objective at z = Qx. It applies to
	// Nonconvex, PL, Convex and StronglyConvex.
	Rotate bool
}

// What a problem draws from its seed. Saved scenarios depend on these values.
const (
	drawRotation = iota
	drawSpread
	drawMeasurements
	drawTarget
)

// normals draws n standard normals from a stream that no trial's noise uses.
func (o Options) normals(purpose uint64, n int) []float64 {
	b := core.NewBlock(n, 1)
	b.Normals(&core.Streams{vec.NewStream(o.Seed, 1<<63).At(0, purpose)})
	return b.Data
}

// StartingPoint checks the dimension, and gives the start with its spread, before any rotation.
func (o Options) StartingPoint() ([]float64, error) {
	if o.Dim < 1 || o.Dim > MaxDim {
		return nil, fmt.Errorf("dim must be from 1 to %d, not %d", MaxDim, o.Dim)
	}
	start := make([]float64, o.Dim)
	switch len(o.Start) {
	case 0, o.Dim:
		copy(start, o.Start)
	case 1:
		start = slices.Repeat(o.Start, o.Dim)
	default:
		return nil, fmt.Errorf("start has %d numbers, but dim is %d; give one number, or one for each coordinate", len(o.Start), o.Dim)
	}
	if o.Spread != 0 {
		for j, normal := range o.normals(drawSpread, o.Dim) {
			start[j] += o.Spread * normal
		}
	}
	return start, nil
}

// Starts draws the spread anew from each seed, for a problem that was made with these options.
func (o Options) Starts(p *core.Problem) core.Starts {
	rotation := p.Rotation
	o.Dim = p.Dim()
	return func(seed uint64, _ func() bool) ([]float64, error) {
		reseeded := o
		reseeded.Seed = seed
		start, err := reseeded.StartingPoint()
		if err != nil || rotation == nil {
			return start, err
		}
		return unrotated(rotation, start), nil
	}
}

// unrotated is the x with Qx = z.
func unrotated(q *core.Matrix, z []float64) []float64 {
	rotated, x := core.NewBlock(len(z), 1), core.NewBlock(len(z), 1)
	rotated.Broadcast(z)
	q.ApplyTransposed(x, rotated)
	return x.Data
}
