package landscape

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/internal/render/plot"
	"driftscope/internal/study/report"
)

// Panel draws each lane's first trial over the level lines of f on [PlaneOf] the problem or, in one
// dimension, on the graph of f. The histories need positions on that plane.
func Panel(ctx context.Context, pool *core.Pool, curves report.Curves) (plot.Plot, error) {
	problem, lanes := curves.Built.Plan.Problem, curves.Lanes
	plane, columns, rows := PlaneOf(problem), 90, 90
	p := plot.Plot{X: plot.Axis{Label: "$x_1$"}, Y: plot.Axis{Label: "$x_2$"}}
	switch {
	case problem.Dim() == 1:
		p.X.Label, p.Y.Label, columns, rows = "x", "f(x)", 400, 1
	case problem.Dim() > 2 && problem.Minimizer != nil:
		p.X.Label, p.Y.Label = "towards the minimizer", "across"
	case problem.Dim() > 2:
		p.X.Label, p.Y.Label = "downhill from the start", "across"
	}
	region := around(problem, plane, lanes)
	surface, err := Sample(ctx, pool, problem, plane, region, columns, rows)
	if err != nil {
		return p, err
	}
	p.X = p.X.Between(region.Low[0], region.High[0])
	if rows == 1 {
		p.Series = append(p.Series, surface.Graph())
	} else {
		p.Y = p.Y.Between(region.Low[1], region.High[1])
		p.Field = &plot.Field{X: surface.along(0, columns), Y: surface.along(1, rows), Z: surface.F}
	}
	for _, lane := range lanes {
		path := plot.Series{Label: curves.Legend(lane), Style: lane.Index, Role: plot.Path}
		for _, point := range lane.History {
			at := point.Position
			if rows == 1 {
				at[1] = surface.At(at)
			}
			path.Points = append(path.Points, plot.Point{X: at[0], Y: at[1]})
		}
		p.Series = append(p.Series, path)
	}
	return p, nil
}

// Graph is f along a surface that has one row.
func (s *Surface) Graph() plot.Series {
	return plot.Series{Role: plot.Ground, Points: plot.Points(s.along(0, s.Columns), s.F)}
}

func (r Region) along(axis, n int) []float64 {
	return floats.Span(make([]float64, n), r.Low[axis], r.High[axis])
}

// Include widens the region to hold a point, if that is finite.
func (r *Region) Include(point [2]float64) {
	for axis, v := range point {
		if math.Abs(v) <= plot.Huge {
			r.Low[axis], r.High[axis] = min(r.Low[axis], v), max(r.High[axis], v)
		}
	}
}

// around holds the start, the minimizer and the paths of the trials that were not lost.
func around(problem *core.Problem, plane *core.Plane, lanes []report.Curve) Region {
	start := plane.Project(problem.Start)
	r := Region{start, start}
	if problem.Minimizer != nil {
		r.Include(plane.Project(problem.Minimizer))
	}
	for _, lane := range lanes {
		for _, point := range lane.History {
			if !math.IsNaN(lane.Now.Position[0]) {
				r.Include(point.Position)
			}
		}
	}
	longest := max(r.High[0]-r.Low[0], r.High[1]-r.Low[1])
	if longest == 0 {
		longest = 10
	}
	for axis := range r.Low {
		pad := max(longest/8, (longest/2-(r.High[axis]-r.Low[axis]))/2)
		r.Low[axis], r.High[axis] = r.Low[axis]-pad, r.High[axis]+pad
	}
	return r
}
