// Package landscape shows f itself, with each lane's path on it: as a curve in
// one dimension, and otherwise as a map of the frame's plane.
package landscape

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"driftscope/core"
	"driftscope/internal/render/chart"
	"driftscope/internal/render/plot"
	sampling "driftscope/internal/study/landscape"
	"driftscope/tui/internal/scene"
	"driftscope/tui/worker"
)

const (
	// A map is sampled coarsely first, and then with thrice the points each way, until a sample
	// takes longer than patience.
	coarsest = 9
	patience = 3 * time.Second
	// mostPoints bounds the grid's side, whatever the window's.
	mostPoints = 240
)

// A Map is the landscape view.
type Map struct {
	Patient bool // refine however long it takes, so that the picture does not depend on the machine

	ctx    context.Context
	scene  *scene.Scene
	worker *worker.Worker

	width, height int
	asked         request
	stop          context.CancelFunc
	surface       *plot.Field // the latest of the present problem, or nil
	terrain       chart.Terrain
}

// A request is what a sample is of.
type request struct {
	problem       *core.Problem
	region        plot.Region
	columns, rows int
}

// sampled is the answer to a request, with one point in every so many each way.
type sampled struct {
	request
	surface *plot.Field
	every   int
}

// New returns a map that has the worker's pool sample f, until ctx ends.
func New(ctx context.Context, s *scene.Scene, w *worker.Worker) *Map {
	return &Map{ctx: ctx, scene: s, worker: w, stop: func() {}}
}

// Close cancels the sample under way.
func (m *Map) Close() { m.stop() }

// Update takes in a sample, and ignores any other message.
func (m *Map) Update(msg tea.Msg) tea.Cmd {
	answer, ok := msg.(sampled)
	if !ok || answer.problem != m.asked.problem {
		return nil
	}
	if answer.request != m.asked && m.surface != nil && m.surface.Region == m.asked.region {
		return nil // it was overtaken
	}
	m.surface = answer.surface
	if answer.request == m.asked && answer.every > 1 {
		return m.sample(answer.every / 3)
	}
	return nil
}

// Follow gives the map its room, and asks for a new sample when the problem, the room or the paths have outgrown the last.
func (m *Map) Follow(width, height int) tea.Cmd {
	m.width, m.height = width, height
	needed := extent(m.scene.Frame)
	columns, rows := chart.MapSize(width, height)
	want := request{m.problem(), widened(needed, float64(columns)/float64(rows)), min(columns, mostPoints), min(rows, mostPoints)}
	if want.problem.Dim() == 1 {
		want.region, want.columns, want.rows = needed, 3*mostPoints, 1
	}
	if want == m.asked {
		return nil
	}
	if want.problem != m.asked.problem {
		m.surface = nil
	}
	m.asked = want
	return m.sample(coarsest)
}

func (m *Map) sample(every int) tea.Cmd {
	m.stop()
	var ctx context.Context
	if every == coarsest || m.Patient {
		ctx, m.stop = context.WithCancel(m.ctx)
	} else {
		ctx, m.stop = context.WithTimeout(m.ctx, patience)
	}
	r, plane := m.asked, m.scene.Frame.Plane
	thinned := func(n int) int { return max(n/every, min(n, 4)) }
	return func() tea.Msg {
		surface, err := sampling.Sample(ctx, m.worker.Pool(), r.problem, plane, r.region, thinned(r.columns), thinned(r.rows))
		if err != nil {
			return nil
		}
		return sampled{r, surface, every}
	}
}

func (m *Map) problem() *core.Problem { return m.scene.Frame.Built.Plan.Problem }

// A Sample is what a map has measured of f.
type Sample struct {
	asked   request
	surface *plot.Field
}

// Sample is for another map of the same run to borrow.
func (m *Map) Sample() Sample { return Sample{m.asked, m.surface} }

// Borrow is Follow for a map that draws another's sample, and takes none of its own.
func (m *Map) Borrow(s Sample, width, height int) {
	m.asked, m.surface, m.width, m.height = s.asked, s.surface, width, height
}
