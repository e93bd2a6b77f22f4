package plot

import "math"

// A Region is a rectangle of a plane, in its two coordinates.
type Region struct{ Low, High [2]float64 }

// Include widens the region to hold a point, if that is finite.
func (r *Region) Include(point [2]float64) {
	for axis, v := range point {
		if math.Abs(v) <= Huge {
			r.Low[axis], r.High[axis] = min(r.Low[axis], v), max(r.High[axis], v)
		}
	}
}

// A Field is a function on an even grid over a region, edges included.
type Field struct {
	Region
	Columns, Rows int
	F             []float64 // row by row, from Low
	Edge          []Point   // a closed line around the part that is allowed, unless all of it is
}

// Node is where the value F[i] lies.
func (s *Field) Node(i int) [2]float64 {
	along := func(axis, i, n int) float64 {
		return s.Low[axis] + (s.High[axis]-s.Low[axis])*float64(i)/float64(max(n-1, 1))
	}
	return [2]float64{along(0, i%s.Columns, s.Columns), along(1, i/s.Columns, s.Rows)}
}

// At interpolates the function at a point of the plane. Outside the region it gives the nearest edge's.
func (s *Field) At(point [2]float64) float64 {
	cell := func(axis, n int) (low, high int, share float64) {
		at := float64(n-1) * (point[axis] - s.Low[axis]) / (s.High[axis] - s.Low[axis])
		if !(at > 0) {
			return 0, 0, 0
		}
		at = min(at, float64(n-1))
		return int(at), min(int(at)+1, n-1), at - float64(int(at))
	}
	left, right, u := cell(0, s.Columns)
	below, above, v := cell(1, s.Rows)
	row := func(i int) float64 { return (1-u)*s.F[i*s.Columns+left] + u*s.F[i*s.Columns+right] }
	return (1-v)*row(below) + v*row(above)
}
