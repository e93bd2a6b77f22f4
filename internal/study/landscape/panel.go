package landscape

import (
	"cmp"
	"context"
	"math"
	"slices"

	"driftscope/core"
	"driftscope/internal/render/plot"
	"driftscope/internal/study/report"
)

// Panel samples f around the lanes' paths on [PlaneOf] the problem, and describes it for a figure. The
// histories need positions on that plane.
func Panel(ctx context.Context, pool *core.Pool, curves report.Curves) (plot.Plot, error) {
	problem := curves.Built.Plan.Problem
	plane, columns, rows := PlaneOf(problem), 90, 90
	if problem.Dim() == 1 {
		columns, rows = 400, 1
	}
	region := around(problem, plane, curves.Lanes)
	surface, err := Sample(ctx, pool, problem, plane, region, columns, rows)
	if err != nil {
		return plot.Plot{}, err
	}
	return Plot(curves, plane, surface, region, math.MaxInt), nil
}

// Plot describes each lane's first trial up to iteration k: over f on a region of the plane or, in one
// dimension, on the graph of f.
func Plot(curves report.Curves, plane *core.Plane, f *plot.Field, region plot.Region, k int) plot.Plot {
	problem := curves.Built.Plan.Problem
	p := plot.Plot{
		X: plot.Axis{Label: "$x_1$"}.Between(region.Low[0], region.High[0]),
		Y: plot.Axis{Label: "$x_2$"}.Between(region.Low[1], region.High[1]), Field: f,
	}
	place := func(at [2]float64) plot.Point {
		if problem.Dim() == 1 {
			at[1] = f.At(at)
		}
		return plot.Point{X: at[0], Y: at[1]}
	}
	path := func(history []*core.Point) []plot.Point {
		points := make([]plot.Point, 0, len(history))
		for _, point := range history {
			if point.K <= k && !math.IsNaN(point.Position[0]+point.Position[1]) {
				points = append(points, place(point.Position))
			}
		}
		return points
	}
	switch {
	case problem.Dim() == 1:
		p.X.Label, p.Y, p.Field, p.Series = "x", plot.Axis{Label: "f(x)"}, nil, graph(f)
	case problem.Dim() > 2 && problem.Minimizer != nil:
		p.X.Label, p.Y.Label = "towards the minimizer", "across"
	case problem.Dim() > 2:
		p.X.Label, p.Y.Label = "downhill from the start", "across"
	}
	if p.Field != nil && f.Edge != nil {
		p.Series = append(p.Series, plot.Series{Label: "edge of the set", Role: plot.Guide, Points: f.Edge})
	}
	for _, lane := range curves.Lanes {
		if len(lane.Ghost) > 0 && p.Field != nil {
			p.Series = append(p.Series, plot.Series{Role: plot.Ghost, Style: lane.Index, Points: path(lane.Ghost)})
		}
		p.Series = append(p.Series, plot.Series{Label: curves.Legend(lane), Role: plot.Path, Style: lane.Index, Points: path(lane.History)})
	}
	p.Landmarks = []plot.Landmark{{Point: place(plane.Project(problem.Start)), Label: "x0"}}
	if problem.Minimizer != nil {
		p.Landmarks = append(p.Landmarks, plot.Landmark{Point: place(plane.Project(problem.Minimizer)), Label: "x*"})
	}
	return p
}

// graph is f in one dimension, dashed where x may not go.
func graph(f *plot.Field) []plot.Series {
	inside := plot.Series{Role: plot.Ground}
	for i, value := range f.F {
		inside.Points = append(inside.Points, plot.Point{X: f.Node(i)[0], Y: value})
	}
	if f.Edge == nil {
		return []plot.Series{inside}
	}
	byX := func(a, b plot.Point) int { return cmp.Compare(a.X, b.X) }
	low, high := slices.MinFunc(f.Edge, byX).X, slices.MaxFunc(f.Edge, byX).X
	outside := plot.Series{Label: "outside the set", Role: plot.Guide, Points: slices.Clone(inside.Points)}
	for i, p := range inside.Points {
		if low <= p.X && p.X <= high {
			outside.Points[i].Y = math.NaN()
		} else {
			inside.Points[i].Y = math.NaN()
		}
	}
	return []plot.Series{outside, inside}
}

// around holds the start, the minimizer and the paths of the trials that were not lost.
func around(problem *core.Problem, plane *core.Plane, lanes []report.Curve) plot.Region {
	start := plane.Project(problem.Start)
	r := plot.Region{Low: start, High: start}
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
