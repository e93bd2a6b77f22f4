package worker

import (
	"context"

	"driftscope/core"
)

// A Region is a rectangle of a frame's plane, in its two coordinates.
type Region struct{ Low, High [2]float64 }

// A Relief is f on an even grid over a region, edges included.
type Relief struct {
	Region
	Columns, Rows int
	F             []float64 // row by row, from Low
}

// Survey evaluates f over a region of a frame's plane, in turns of the pool. It blocks, so it
// belongs off the drawing path.
func (w *Worker) Survey(ctx context.Context, frame *Frame, region Region, columns, rows int) (*Relief, error) {
	r := &Relief{Region: region, Columns: columns, Rows: rows, F: make([]float64, columns*rows)}
	problem, plane := frame.Built.Plan.Problem, frame.Plane
	along := func(axis, i, n int) float64 {
		return region.Low[axis] + (region.High[axis]-region.Low[axis])*float64(i)/float64(max(n-1, 1))
	}
	return r, w.options.Pool.Do(ctx, func(interrupted func() bool) {
		var values core.Scalars
		width := len(values)
		f, x := problem.Objective.Evaluator(problem.Dim(), width), core.NewBlock(problem.Dim(), width)
		for first := 0; first < len(r.F) && !interrupted(); first += width {
			for i := range width {
				u, v := along(0, (first+i)%columns, columns), along(1, (first+i)/columns, rows)
				for j, origin := range plane.Origin {
					x.Data[j*width+i] = origin + u*plane.U[j] + v*plane.V[j]
				}
			}
			f.Values(&values, x)
			copy(r.F[first:], values[:])
		}
	})
}

// At interpolates f at a point of the plane. Outside the region it gives the nearest edge's.
func (r *Relief) At(point [2]float64) float64 {
	cell := func(axis, n int) (low, high int, share float64) {
		at := float64(n-1) * (point[axis] - r.Low[axis]) / (r.High[axis] - r.Low[axis])
		if !(at > 0) {
			return 0, 0, 0
		}
		at = min(at, float64(n-1))
		return int(at), min(int(at)+1, n-1), at - float64(int(at))
	}
	left, right, s := cell(0, r.Columns)
	below, above, t := cell(1, r.Rows)
	row := func(i int) float64 { return (1-s)*r.F[i*r.Columns+left] + s*r.F[i*r.Columns+right] }
	return (1-t)*row(below) + t*row(above)
}
