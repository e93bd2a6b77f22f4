package landscape

import (
	"math"

	"driftscope/core"
	sampling "driftscope/internal/study/landscape"
	"driftscope/internal/study/report"
	"driftscope/tui/internal/scene"
)

// An extent is the part of the plane that must be in sight. Within a run it only grows, and then by
// a good margin, since each change needs a new sample and repaints the whole map.
type extent struct {
	sampling.Region
	plane *core.Plane
	run   int
}

func (e *extent) follow(s *scene.Scene) {
	if f := s.Frame; f.Plane != e.plane || f.Run != e.run {
		e.plane, e.run = f.Plane, f.Run
		e.reset(f.Built.Plan.Problem)
	}
	for _, lane := range s.Frame.Lanes {
		if report.RunsAway(lane.History) { // following it would shrink the others to a dot
			continue
		}
		for _, p := range lane.History {
			e.include(p.Position)
		}
	}
}

// reset frames the start and the minimizer.
func (e *extent) reset(problem *core.Problem) {
	start := e.plane.Project(problem.Start)
	goal, margin := start, max(1, math.Hypot(start[0], start[1]))
	if problem.Minimizer != nil {
		goal = e.plane.Project(problem.Minimizer)
		if distance := math.Hypot(goal[0]-start[0], goal[1]-start[1]); distance > 1e-9*margin {
			margin = distance / 8
		}
	}
	for axis := range start {
		e.Low[axis], e.High[axis] = min(start[axis], goal[axis])-margin, max(start[axis], goal[axis])+margin
	}
}

func (e *extent) include(point [2]float64) {
	for axis, at := range point {
		span := max(e.High[axis], at) - min(e.Low[axis], at)
		switch {
		case at < e.Low[axis]:
			e.Low[axis] = at - span/5
		case at > e.High[axis]:
			e.High[axis] = at + span/5
		}
	}
}

// region widens the extent to this ratio of width to height, so that angles and lengths are true.
func (e *extent) region(aspect float64) sampling.Region {
	height := max(e.High[1]-e.Low[1], (e.High[0]-e.Low[0])/aspect)
	var r sampling.Region
	for axis, span := range [2]float64{aspect * height, height} {
		middle := (e.Low[axis] + e.High[axis]) / 2
		r.Low[axis], r.High[axis] = middle-span/2, middle+span/2
	}
	return r
}

// path is where a lane's first trial has been, up to the iteration being looked at.
func path(s *scene.Scene, lane int) (points [][2]float64) {
	for _, p := range s.Frame.Lanes[lane].History {
		if p.K <= s.K() && !math.IsNaN(p.Position[0]+p.Position[1]) {
			points = append(points, p.Position)
		}
	}
	return points
}
