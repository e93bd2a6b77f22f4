package landscape

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/internal/render/figure"
	"driftscope/internal/study/report"
)

// Panel draws each lane's first trial over the level lines of f on [PlaneOf] the problem or, in one
// dimension, on the graph of f. The histories need positions on that plane.
func Panel(ctx context.Context, pool *core.Pool, curves report.Curves) (figure.Panel, error) {
	problem, lanes := curves.Built.Plan.Problem, curves.Lanes
	plane, columns, rows := PlaneOf(problem), 90, 90
	p := figure.Panel{X: figure.Axis{Label: "$x_1$"}, Y: figure.Axis{Label: "$x_2$"}}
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
	p.X.Min, p.X.Max = &region.Low[0], &region.High[0]
	xs := floats.Span(make([]float64, columns), region.Low[0], region.High[0])
	if rows == 1 {
		p.Series = append(p.Series, figure.Series{Role: figure.Guide, X: xs, Y: surface.F})
	} else {
		p.Y.Min, p.Y.Max = &region.Low[1], &region.High[1]
		p.Field = &figure.Field{X: xs, Y: floats.Span(make([]float64, rows), region.Low[1], region.High[1]), Z: surface.F}
	}
	for _, lane := range lanes {
		path := figure.Series{Label: curves.Legend(lane), Style: lane.Index, Role: figure.Path}
		for _, point := range lane.History {
			at := point.Position
			if rows == 1 {
				at[1] = surface.At(at)
			}
			path.X, path.Y = append(path.X, at[0]), append(path.Y, at[1])
		}
		p.Series = append(p.Series, path)
	}
	return p, nil
}

// around holds the start, the minimizer and the paths of the trials that were not lost.
func around(problem *core.Problem, plane *core.Plane, lanes []report.Curve) Region {
	start := plane.Project(problem.Start)
	r := Region{start, start}
	include := func(at [2]float64) {
		for axis, v := range at {
			if !math.IsNaN(v) {
				r.Low[axis], r.High[axis] = min(r.Low[axis], v), max(r.High[axis], v)
			}
		}
	}
	if problem.Minimizer != nil {
		include(plane.Project(problem.Minimizer))
	}
	for _, lane := range lanes {
		for _, point := range lane.History {
			if !math.IsNaN(lane.Now.Position[0]) {
				include(point.Position)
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
