// Package diagnosis is the panel that measures whether the problem and the present noise meet the
// papers' assumptions.
package diagnosis

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"driftscope/internal/render/text"
	"driftscope/internal/study/diagnose"
	"driftscope/internal/study/grid"
	"driftscope/presets"
	"driftscope/tui/internal/help"
	"driftscope/tui/internal/job"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/scene"
	"driftscope/tui/worker"
)

// progress is what a diagnosis is doing, or else its result.
type progress struct {
	doing  string
	result *diagnose.Result
}

// A Panel shows one diagnosis at a time.
type Panel struct {
	help.Pager
	ctx    context.Context
	scene  *scene.Scene
	worker *worker.Worker

	job       job.Job[progress]
	diagnosed *presets.Scenario
	height    int
}

var _ panel.Panel = (*Panel)(nil)

// New returns a panel that probes on the worker's pool, until ctx ends.
func New(ctx context.Context, s *scene.Scene, w *worker.Worker) *Panel {
	p := &Panel{ctx: ctx, scene: s, worker: w}
	p.Content = p.lines
	return p
}

// SetSize implements [panel.Panel].
func (p *Panel) SetSize(width, height int) {
	p.height = height
	p.Pager.SetSize(width, height)
}

// Close cancels the probes.
func (p *Panel) Close() { p.job.Stop() }

func (p *Panel) advises() bool {
	return p.job.Result.result != nil && p.job.Result.result.Advice.Method != ""
}

// Takes implements [panel.Panel].
func (p *Panel) Takes(key tea.KeyPressMsg) bool {
	return key.String() == "enter" || key.String() == "a" || p.Pager.Takes(key)
}

// Update implements [panel.Panel].
func (p *Panel) Update(msg tea.Msg) tea.Cmd {
	key, _ := msg.(tea.KeyPressMsg)
	switch cmd, own := p.job.Update(msg); {
	case own:
		return cmd
	case p.diagnosed == nil || key.String() == "enter":
		return p.start()
	case key.String() == "a" && p.advises():
		p.worker.Rewrite(p.job.Result.result.Advice.AddTo)
		return panel.Close
	}
	return p.Pager.Update(msg)
}

// start diagnoses the settings in force now, as if they had held from the start.
func (p *Panel) start() tea.Cmd {
	settings := p.scene.Settings()
	p.diagnosed = settings
	p.Rewind()
	return p.job.Start(p.ctx, p.worker, func(ctx context.Context, runner grid.Runner, post func(progress)) error {
		built, err := runner.Builder.Build(ctx, settings, nil)
		if err != nil {
			return err
		}
		var posting sync.Mutex
		result, err := diagnose.Run(ctx, built, diagnose.Options{Pool: runner.Pool, Progress: func(doing string, done float64) {
			posting.Lock()
			defer posting.Unlock()
			post(progress{doing: fmt.Sprintf("%s, %.0f%%", doing, 100*done)})
		}})
		post(progress{result: result})
		return err
	})
}

func (p *Panel) lines(width int) []string {
	const leastChartHeight = 9
	s, th, r := p.scene, p.scene.Theme, p.job.Result.result
	switch {
	case p.job.Err != nil:
		return panel.Paragraph(th.Bad, s.Say(p.job.Err.Error()), width)
	case r == nil:
		return []string{th.Title.Render("Diagnosis") + "  " + th.Muted.Render(cmp.Or(p.job.Result.doing, "setting up")+"…")}
	}
	look := diagnose.Look{Inks: th.Chart(), OnPath: th.Lane(0), Beyond: th.Lane(1)}
	extent := th.Muted.Render(r.Extent())
	if p.diagnosed != s.Settings() {
		extent = th.Warn.Render("of earlier settings; enter diagnoses again")
	}
	words := []string{look.Key() + "   " + extent}
	if text.Width(words[0]) > width {
		words = []string{look.Key(), extent}
	}
	if p.height >= 30 {
		words = append(words, "")
	}
	words = append(words, p.findings(r, width)...)
	return append(r.Charts(look, width, max(leastChartHeight, p.height-len(words))), words...)
}

func (p *Panel) findings(r *diagnose.Result, width int) (lines []string) {
	const indent = 12
	s, th := p.scene, p.scene.Theme
	topic := ""
	add := func(ink text.Ink, words string) {
		if words == "" {
			return
		}
		for _, line := range panel.Paragraph(ink, s.Say(words), width-indent) {
			lines, topic = append(lines, th.Title.Render(text.Pad(topic, indent))+line), ""
		}
	}
	for _, f := range r.Findings() {
		topic = f.Topic
		add(map[bool]text.Ink{true: th.Warn}[f.Doubtful], f.Answer)
		add("", f.Figures)
		add(th.Muted, f.Detail)
	}
	topic = "So what?"
	add(th.Accent, strings.Join(r.Advice.Settings(), ", "))
	add("", r.Advice.Regime+". "+r.Advice.Reason)
	return lines
}

// Hints implements [panel.Panel].
func (p *Panel) Hints() []panel.Hint {
	hints := []panel.Hint{{Key: "enter", Does: "diagnose again"}, {Key: "n", Does: "noise"}}
	if p.advises() {
		hints = slices.Insert(hints, 0, panel.Hint{Key: "a", Does: "add this lane"})
	}
	pager := p.Pager.Hints()
	return slices.Insert(pager, len(pager)-1, hints...)
}
