package landscape

import (
	"math"
	"slices"
	"testing"

	"driftscope/core"
	"driftscope/internal/render/plot"
	sampling "driftscope/internal/study/landscape"
	"driftscope/presets"
	"driftscope/tui/internal/scene"
	"driftscope/tui/worker"
)

func TestTheMapDoesNotDependOnHowFramesWereBatched(t *testing.T) {
	problem := &core.Problem{Start: []float64{0, 0}}
	built := &presets.Built{Plan: core.Plan{Problem: problem}}
	plane := sampling.PlaneOf(problem)
	var slow, fast []*core.Point
	for k := range 500 {
		angle := float64(k) / 30
		slow = append(slow, &core.Point{K: k, Stats: make([]core.Stat, len(core.BuiltIn())), Position: [2]float64{angle * math.Cos(angle), angle * math.Sin(angle)}})
		fast = append(fast, &core.Point{K: k, Stats: make([]core.Stat, len(core.BuiltIn())), Position: [2]float64{1.5 * angle, -angle}})
	}
	// watch shows a map every so many points, and gives the regions that it asks for.
	watch := func(every int) (regions []plot.Region) {
		s := &scene.Scene{}
		m := New(t.Context(), s, nil)
		for n := every; n <= len(slow); n += every {
			s.Frame = &worker.Frame{Built: built, Plane: plane, Lanes: []worker.Lane{
				{Report: core.Report{History: slow[:n]}}, {Report: core.Report{History: fast[:n]}},
			}}
			if m.Follow(80, 30) != nil {
				regions = append(regions, m.asked.region)
			}
		}
		return regions
	}
	stepwise, whole := watch(1), watch(len(slow))[0]
	if last := stepwise[len(stepwise)-1]; last != whole || len(stepwise) > len(slow)/10 {
		t.Errorf("after %d samples the map shows %v, and after one %v", len(stepwise), last, whole)
	}
	held := whole
	for _, p := range slices.Concat(slow, fast) {
		held.Include(p.Position)
	}
	if held != whole {
		t.Errorf("the map shows %v, and the paths reach %v", whole, held)
	}
}
