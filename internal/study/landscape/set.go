package landscape

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/internal/render/plot"
)

// edgeOf is a closed line around the part of a plane that lies in the problem's set, or nil if there
// is no set. Where the set runs past the region, the line closes out of sight.
func edgeOf(problem *core.Problem, plane *core.Plane, region plot.Region) []plot.Point {
	if problem.Constraint == nil {
		return nil
	}
	var part polygon
	switch set := problem.Constraint.Set.(type) {
	case core.Box:
		part = beyond(region).inBox(plane, set)
	case core.Ball:
		part = disc(plane, set.Radius)
	case core.Simplex:
		const rounding = 1e-9
		sum, alongU, alongV := floats.Sum(plane.Origin), floats.Sum(plane.U), floats.Sum(plane.V)
		part = beyond(region).inBox(plane, core.Box{High: 1}).between(sum, alongU, alongV, core.Box{Low: 1 - rounding, High: 1 + rounding})
	}
	if len(part) == 0 {
		return nil
	}
	return append(part, part[0])
}

// A polygon is convex, and lists its corners in order.
type polygon []plot.Point

// beyond is a rectangle whose sides are well outside the region.
func beyond(r plot.Region) polygon {
	pad := max(r.High[0]-r.Low[0], r.High[1]-r.Low[1])
	left, right, bottom, top := r.Low[0]-pad, r.High[0]+pad, r.Low[1]-pad, r.High[1]+pad
	return polygon{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: left, Y: top}}
}

// disc is where a plane cuts a ball around 0.
func disc(plane *core.Plane, radius float64) polygon {
	const corners = 256
	centre := plane.Project(make([]float64, len(plane.Origin)))
	offPlaneSq := floats.Dot(plane.Origin, plane.Origin) - centre[0]*centre[0] - centre[1]*centre[1]
	radius = math.Sqrt(max(0, radius*radius-offPlaneSq))
	p := make(polygon, corners)
	for i := range p {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / corners)
		p[i] = plot.Point{X: centre[0] + radius*cos, Y: centre[1] + radius*sin}
	}
	return p
}

func (p polygon) inBox(plane *core.Plane, box core.Box) polygon {
	for j, origin := range plane.Origin {
		p = p.between(origin, plane.U[j], plane.V[j], box)
	}
	return p
}

// between keeps the part where offset + u·X + v·Y is within limits.
func (p polygon) between(offset, u, v float64, limits core.Box) polygon {
	p = p.where(func(q plot.Point) float64 { return offset + u*q.X + v*q.Y - limits.Low })
	return p.where(func(q plot.Point) float64 { return limits.High - (offset + u*q.X + v*q.Y) })
}

// where keeps the part where an affine function is not negative (Sutherland and Hodgman 1974).
func (p polygon) where(slack func(plot.Point) float64) (kept polygon) {
	for i, from := range p {
		to := p[(i+1)%len(p)]
		here, there := slack(from), slack(to)
		if here >= 0 {
			kept = append(kept, from)
		}
		if here*there < 0 {
			share := here / (here - there)
			kept = append(kept, plot.Point{X: from.X + share*(to.X-from.X), Y: from.Y + share*(to.Y-from.Y)})
		}
	}
	return kept
}
