// Package sweep is the panel that runs the present settings at several horizons, and fills in their
// log–log chart as each one finishes.
package sweep

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"driftscope/internal/study/grid"
	"driftscope/internal/study/rates"
	"driftscope/presets"
	"driftscope/tui/internal/job"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/scene"
	"driftscope/tui/worker"
)

// A Panel shows one sweep at a time.
type Panel struct {
	ctx    context.Context
	scene  *scene.Scene
	worker *worker.Worker

	job      job.Job[*rates.Result]
	swept    presets.Identity  // of the settings that the sweep is of
	compared *presets.Scenario // the latest that they were compared with
	outdated bool
	metric   int

	width, height int
}

var _ panel.Panel = (*Panel)(nil)

// New returns a panel that sweeps on the worker's pool, until ctx ends.
func New(ctx context.Context, s *scene.Scene, w *worker.Worker) *Panel {
	return &Panel{ctx: ctx, scene: s, worker: w}
}

// Place implements [panel.Panel].
func (*Panel) Place() panel.Place { return panel.Stage }

// SetSize implements [panel.Panel].
func (p *Panel) SetSize(width, height int) { p.width, p.height = width, height }

// Close cancels the sweep.
func (p *Panel) Close() { p.job.Stop() }

// Takes implements [panel.Panel].
func (p *Panel) Takes(key tea.KeyPressMsg) bool {
	return slices.Contains([]string{"enter", "x", "left", "right"}, key.String())
}

// Update implements [panel.Panel].
func (p *Panel) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case panel.Changed:
		if p.swept == nil {
			return p.start()
		}
		if now := p.scene.Settings(); now != p.compared { // a caption gives new settings that are the same
			p.compared, p.outdated = now, !slices.Equal(p.scene.Frame.Built.IdentityOf(now), p.swept)
		}
	case tea.KeyPressMsg:
		switch msg.String() {
		case "enter":
			return p.start()
		case "x":
			p.job.Stop()
		case "left":
			p.metric--
		case "right":
			p.metric++
		}
	}
	cmd, _ := p.job.Update(msg)
	return cmd
}

// start sweeps the settings in force now, as if they had held from the start.
func (p *Panel) start() tea.Cmd {
	settings := p.scene.Settings()
	p.swept, p.compared, p.outdated = p.scene.Frame.Built.IdentityOf(settings), settings, false
	return p.job.Start(p.ctx, p.worker, func(ctx context.Context, runner grid.Runner, post func(*rates.Result)) error {
		sweep, err := rates.New(ctx, runner, settings, grid.Axis{}, nil)
		if err == nil {
			_, err = sweep.Run(ctx, runner, post)
		}
		return err
	})
}

// Hints implements [panel.Panel].
func (p *Panel) Hints() []panel.Hint {
	hints := []panel.Hint{{Key: "x", Does: "stop"}}
	if p.job.Over {
		hints = []panel.Hint{{Key: "enter", Does: "sweep the present settings"}}
	}
	if r := p.job.Result; r != nil && len(r.Metrics) > 1 {
		hints = append(hints, panel.Hint{Key: "← →", Does: "metric"})
	}
	return append(hints, panel.Hint{Key: "tab", Does: "lane"}, panel.Hint{Key: "h", Does: "hide"}, panel.Hint{Key: "esc", Does: "close"})
}
