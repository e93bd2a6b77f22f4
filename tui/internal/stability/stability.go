// Package stability is the panel that maps the present settings over the step and one other key,
// from coarse to fine, and plays the cell under its cursor.
package stability

import (
	"context"
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"driftscope/core"
	"driftscope/internal/render/heat"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/maps"
	"driftscope/presets"
	"driftscope/tui/internal/job"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/scene"
	"driftscope/tui/worker"
)

// quantitiesOf lists what the panel can show, the ranked metric first.
func quantitiesOf(built *presets.Built) []maps.Quantity {
	quantities := []maps.Quantity{{Metric: built.RankBy}}
	for _, m := range slices.Concat(core.Metrics{core.TailGradNorm, core.TailGap, core.Drift}, built.Plan.Metrics.Own()) {
		if m != built.RankBy {
			quantities = append(quantities, maps.Quantity{Metric: m})
		}
	}
	return append(quantities, maps.Diverged)
}

// A Panel shows one map at a time. It keeps the map while it is closed, and goes on with it when it
// is opened on the same settings.
type Panel struct {
	ctx        context.Context
	scene      *scene.Scene
	worker     *worker.Worker
	selectLane func(int)

	job      job.Job[*maps.Map]
	m        *maps.Map // nil until its axes are known
	open     bool
	axis     int // which of the other axes is x
	quantity int
	cursor   image.Point
	lanes    []int // those that the job was asked for

	seen    *presets.Scenario // the settings of which the next two speak
	present grid.Settings
	stale   bool

	size    image.Point
	drawn   drawing
	picture heat.Picture
}

var _ panel.Panel = (*Panel)(nil)

// New returns a panel that maps on the worker's pool, until ctx ends.
func New(ctx context.Context, s *scene.Scene, w *worker.Worker, selectLane func(int)) *Panel {
	return &Panel{ctx: ctx, scene: s, worker: w, selectLane: selectLane}
}

// Place implements [panel.Panel].
func (*Panel) Place() panel.Place { return panel.Body }

// SetSize implements [panel.Panel].
func (p *Panel) SetSize(width, height int) { p.size = image.Pt(width, height) }

// Close cancels the cells that have not run.
func (p *Panel) Close() {
	p.job.Stop()
	p.open = false
}

var moves = map[string]image.Point{"left": {-1, 0}, "right": {1, 0}, "up": {0, 1}, "down": {0, -1}}

// Takes implements [panel.Panel].
func (p *Panel) Takes(key tea.KeyPressMsg) bool {
	_, isMove := moves[key.String()]
	return isMove || slices.Contains([]string{"enter", "x", "v", "r"}, key.String())
}

// Update implements [panel.Panel].
func (p *Panel) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case panel.Changed:
		return p.follow()
	case tea.KeyPressMsg:
		return p.press(msg.String())
	case tea.MouseClickMsg:
		if i, cell, found := p.picture.At(image.Pt(msg.X, msg.Y-headingLines)); found && p.m != nil && i < len(p.shown()) {
			p.cursor = cell
			p.selectLane(p.shown()[i])
		}
		return nil
	}
	cmd, own := p.job.Update(msg)
	if own && p.m == nil && p.job.Result != nil {
		p.m, p.seen = p.job.Result, nil
		p.quantity %= len(p.m.Quantities)
		p.compare()
		var found bool
		if p.cursor, found = p.m.Locate(p.present, p.scene.Selected); !found || p.stale {
			p.cursor = image.Pt(len(p.m.X.Values), len(p.m.Y.Values)).Div(2)
		}
	}
	return cmd
}

func (p *Panel) press(key string) tea.Cmd {
	switch key {
	case "x":
		p.axis++
		return p.start()
	case "r":
		return p.start()
	case "v":
		if p.m != nil {
			p.quantity = (p.quantity + 1) % len(p.m.Quantities)
		}
	case "enter":
		if m, at := p.m, p.cursor; m != nil {
			p.worker.Rewrite(func(*presets.Scenario) (*presets.Scenario, error) { return m.Scenario(at.X, at.Y) })
			p.worker.Pause(false)
			return panel.Close
		}
	default:
		if to := p.cursor.Add(moves[key]); p.m != nil && to.In(image.Rect(0, 0, len(p.m.X.Values), len(p.m.Y.Values))) {
			p.cursor = to
		}
	}
	return nil
}

// follow maps afresh if the panel has just been opened on other settings, and otherwise runs what
// the lanes in sight still lack.
func (p *Panel) follow() tea.Cmd {
	p.compare()
	opened := !p.open
	if p.open = true; opened && (p.m == nil || p.stale) {
		p.axis = 0
		return p.start()
	}
	if m, lanes := p.m, p.shown(); m != nil && (opened || !slices.Equal(lanes, p.lanes)) {
		p.lanes = lanes
		return p.job.Start(p.ctx, p.worker, func(ctx context.Context, runner grid.Runner, _ func(*maps.Map)) error {
			runner.Prompt = true
			return m.Run(ctx, runner, lanes)
		})
	}
	return nil
}

// compare sets the present settings against the map's.
func (p *Panel) compare() {
	s := p.scene
	if settings := s.Settings(); settings != p.seen && p.m != nil {
		p.seen, p.stale = settings, !p.m.Describes(s.Frame.Built, settings)
		p.present = grid.Settings{Built: s.Frame.Built, Fields: s.Frame.Built.Fields(s.K()), Stages: []*core.Stage{s.Frame.StageAt(s.K())}}
	}
}

// shown lists the map's lanes that are not hidden, or all if all are.
func (p *Panel) shown() []int {
	var all []int
	if p.m != nil {
		all = p.m.Lanes()
	} else {
		all = grid.Settings{Built: p.scene.Frame.Built}.Lanes()
	}
	if shown := slices.DeleteFunc(slices.Clone(all), func(lane int) bool { return p.scene.Hidden[lane] }); len(shown) > 0 {
		return shown
	}
	return all
}

// start maps the settings in force now, as if they had held from the start.
func (p *Panel) start() tea.Cmd {
	p.m = nil
	p.lanes = p.shown()
	settings, lanes, axis, size := p.scene.Settings(), p.lanes, p.axis, p.resolution()
	return p.job.Start(p.ctx, p.worker, func(ctx context.Context, runner grid.Runner, post func(*maps.Map)) error {
		start, err := runner.Start(ctx, settings, nil, nil)
		if err != nil {
			return err
		}
		others, err := maps.OtherAxes(ctx, runner, start, size.X)
		if err != nil {
			return err
		}
		m, err := maps.New(ctx, runner, start, others[axis%len(others)], maps.StepAxis(start, size.Y), quantitiesOf(start.Built)...)
		if err != nil {
			return err
		}
		post(m)
		runner.Prompt = true
		return m.Run(ctx, runner, lanes)
	})
}
