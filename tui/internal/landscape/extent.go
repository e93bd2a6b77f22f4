package landscape

import (
	"math"

	"driftscope/core"
	"driftscope/internal/render/plot"
	"driftscope/internal/study/report"
	"driftscope/tui/worker"
)

// extent is the part of the plane that must be in sight: the start, the minimizer and the paths. It
// depends on the histories alone. Each change needs a new sample and repaints the whole map, so a side
// moves out in steps, each larger than the last.
func extent(f *worker.Frame) plot.Region {
	const growth = 1.25
	frame := startFrame(f.Built.Plan.Problem, f.Plane)
	paths := frame
	for _, lane := range f.Lanes {
		if report.RunsAway(lane.History) { // following it would shrink the others to a dot
			continue
		}
		for _, p := range lane.History {
			paths.Include(p.Position)
		}
	}
	for axis := range frame.Low {
		span := frame.High[axis] - frame.Low[axis]
		stepped := func(beyond float64) float64 {
			steps := math.Ceil(math.Log1p(beyond/span) / math.Log(growth))
			return span * (math.Pow(growth, steps) - 1)
		}
		frame.Low[axis] -= stepped(frame.Low[axis] - paths.Low[axis])
		frame.High[axis] += stepped(paths.High[axis] - frame.High[axis])
	}
	return frame
}

// startFrame holds the start and the minimizer, with a margin.
func startFrame(problem *core.Problem, plane *core.Plane) (r plot.Region) {
	start := plane.Project(problem.Start)
	goal, margin := start, max(1, math.Hypot(start[0], start[1]))
	if problem.Minimizer != nil {
		goal = plane.Project(problem.Minimizer)
		if distance := math.Hypot(goal[0]-start[0], goal[1]-start[1]); distance > 1e-9*margin {
			margin = distance / 8
		}
	}
	for axis := range start {
		r.Low[axis], r.High[axis] = min(start[axis], goal[axis])-margin, max(start[axis], goal[axis])+margin
	}
	return r
}

// widened gives a region this ratio of width to height, so that angles and lengths are true.
func widened(e plot.Region, aspect float64) plot.Region {
	height := max(e.High[1]-e.Low[1], (e.High[0]-e.Low[0])/aspect)
	var r plot.Region
	for axis, span := range [2]float64{aspect * height, height} {
		middle := (e.Low[axis] + e.High[axis]) / 2
		r.Low[axis], r.High[axis] = middle-span/2, middle+span/2
	}
	return r
}
