// Package sweep is the panel that runs the present settings at several horizons, and fills in their
// log–log chart as each one finishes.
package sweep

import (
	"bytes"
	"context"
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"driftscope/core"
	"driftscope/internal/study/rates"
	"driftscope/presets"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/scene"
	"driftscope/tui/worker"
)

// A Panel shows one sweep at a time.
type Panel struct {
	ctx    context.Context
	scene  *scene.Scene
	worker *worker.Worker

	swept    *presets.Scenario // the settings that the sweep is of
	compared *presets.Scenario // the latest that they were compared with
	outdated bool
	stop     context.CancelFunc
	latest   progress
	metric   int

	width, height int
}

// progress is how far a sweep has come.
type progress struct {
	from   chan progress
	result *rates.Result // nil until the horizons are known
	done   float64
	over   bool
	err    error
}

var _ panel.Panel = (*Panel)(nil)

// New returns a panel that sweeps on the worker's pool, until ctx ends.
func New(ctx context.Context, s *scene.Scene, w *worker.Worker) *Panel {
	return &Panel{ctx: ctx, scene: s, worker: w, stop: func() {}}
}

// Place implements [panel.Panel].
func (*Panel) Place() panel.Place { return panel.Stage }

// SetSize implements [panel.Panel].
func (p *Panel) SetSize(width, height int) { p.width, p.height = width, height }

// Close cancels the sweep.
func (p *Panel) Close() { p.stop() }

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
			p.compared, p.outdated = now, !bytes.Equal(now.TOML(""), p.swept.TOML(""))
		}
	case progress:
		if msg.from == p.latest.from {
			if p.latest = msg; !msg.over {
				return listen(msg.from)
			}
		}
	case tea.KeyPressMsg:
		switch msg.String() {
		case "enter":
			return p.start()
		case "x":
			p.stop()
		case "left":
			p.metric--
		case "right":
			p.metric++
		}
	}
	return nil
}

// start sweeps the settings in force now, as if they had held from the start.
func (p *Panel) start() tea.Cmd {
	p.stop()
	ctx, stop := context.WithCancel(p.ctx)
	settings, mailbox := p.scene.Settings(), make(chan progress, 1)
	p.compared, p.outdated = settings, false
	p.swept, p.stop, p.latest = settings, stop, progress{from: mailbox}
	return tea.Batch(listen(mailbox), func() tea.Msg {
		defer close(mailbox)
		run(ctx, p.worker, settings, mailbox)
		return nil
	})
}

// run leaves only the latest progress in the mailbox, so that it never waits for the screen.
func run(ctx context.Context, w *worker.Worker, settings *presets.Scenario, mailbox chan progress) {
	p := progress{from: mailbox}
	post := func() {
		select {
		case <-mailbox:
		default:
		}
		mailbox <- p
	}
	err := w.Study(ctx, func(ctx context.Context, builder *presets.Builder, pool *core.Pool) error {
		s, err := rates.New(ctx, builder, settings, nil)
		if err != nil {
			return err
		}
		_, err = s.Run(ctx, rates.Options{
			Pool:     pool,
			Progress: func(done, total int) { p.done = float64(done) / float64(total); post() },
			Partial:  func(r *rates.Result) { p.result = r; post() },
		})
		return err
	})
	p.over, p.err = true, err
	post()
}

func listen(mailbox chan progress) tea.Cmd { return func() tea.Msg { return <-mailbox } }

func (p progress) stopped() bool { return errors.Is(p.err, context.Canceled) }

// Hints implements [panel.Panel].
func (p *Panel) Hints() []panel.Hint {
	hints := []panel.Hint{{Key: "x", Does: "stop"}}
	if p.latest.over {
		hints = []panel.Hint{{Key: "enter", Does: "sweep the present settings"}}
	}
	if r := p.latest.result; r != nil && len(r.Metrics) > 1 {
		hints = append(hints, panel.Hint{Key: "← →", Does: "metric"})
	}
	return append(hints, panel.Hint{Key: "tab", Does: "lane"}, panel.Hint{Key: "h", Does: "hide"}, panel.Hint{Key: "esc", Does: "close"})
}
