// Package tuner tunes one lane in the background, while the run goes on, and restarts with the best settings.
package tuner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"driftscope/core"
	"driftscope/internal/render/text"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/report"
	"driftscope/internal/study/tune"
	"driftscope/presets"
	"driftscope/tui/internal/job"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/scene"
	"driftscope/tui/worker"
)

const metric = core.TailGradNorm

// A Tuner runs one search at a time.
type Tuner struct {
	ctx    context.Context
	scene  *scene.Scene
	worker *worker.Worker
	notify func(panel.Notice)

	job      job.Job[*tune.Ranking]
	lane     int
	label    string
	loaded   *presets.Scenario
	settings *presets.Scenario // that the search is of

	// The outcome is told once the worker has made the change, which has a remark of its own.
	applying worker.Ticket
	outcome  string
}

// New returns a tuner that searches on the worker's pool, until ctx ends.
func New(ctx context.Context, s *scene.Scene, w *worker.Worker, notify func(panel.Notice)) *Tuner {
	return &Tuner{ctx: ctx, scene: s, worker: w, notify: notify}
}

// Toggle cancels the search under way, or else tunes the selected lane for a whole run of the present settings.
func (t *Tuner) Toggle() tea.Cmd {
	if t.job.Running() {
		t.Stop()
		t.say("Tuning cancelled; %s is as it was.", t.label)
		return nil
	}
	s := t.scene
	lane, settings, noisy := s.Selected, s.Frame.Settings, !report.Noiseless([]*core.Stage{s.Frame.Stage})
	t.lane, t.label, t.loaded, t.settings = lane, report.Label(settings.Lanes()[lane].Label), s.Frame.Loaded, settings
	return t.job.Start(t.ctx, t.worker, func(ctx context.Context, runner grid.Runner, post func(*tune.Ranking)) error {
		if noisy && settings.Trials() < tune.UsualTrials {
			if more, err := settings.With(presets.Assignment{Key: "trials", Value: presets.Number(tune.UsualTrials)}); err == nil && runner.Builder.Check(more) == nil {
				settings = more
			}
		}
		search, err := tune.New(ctx, runner, settings, tune.Options{Metric: metric, Effort: tune.UsualEffort, Lanes: []int{lane}}, nil)
		if err == nil {
			err = search.Run(ctx)
		}
		if err == nil {
			post(search.Rankings[0])
		}
		return err
	})
}

// Stop cancels any search, with no word of it.
func (t *Tuner) Stop() { t.job.Stop() }

func (t *Tuner) say(format string, a ...any) { t.notify(panel.Notice{Text: fmt.Sprintf(format, a...)}) }

// Update follows every message of the explorer, once the scene has.
func (t *Tuner) Update(msg tea.Msg) tea.Cmd {
	f := t.scene.Frame
	if f.Loaded != t.loaded {
		t.Stop()
	}
	if t.applying != 0 && f.Applied >= t.applying {
		if refused := f.Notice.Bad && f.Notice.Ticket == t.applying; !refused {
			t.say("%s", t.outcome)
		}
		t.applying = 0
	}
	cmd, own := t.job.Update(msg)
	switch {
	case !own || !t.job.Over:
	case t.job.Err != nil:
		t.notify(panel.Notice{Text: "Tuning failed: " + t.job.Err.Error(), Bad: true})
	default:
		t.apply(t.job.Result)
	}
	return cmd
}

func (t *Tuner) apply(r *tune.Ranking) {
	best := r.Cells[0].Set
	warning := ""
	if len(r.Warnings) > 0 {
		warning = " But " + r.Warnings[0] + "."
	}
	switch after, before := r.Holdout, r.Before; {
	case !r.Found() || len(best) == 0:
		t.notify(panel.Notice{Text: fmt.Sprintf("%s is as it was: %s.", t.label, r.Warnings[0]), Bad: true})
	case !slices.Equal(t.relevant(t.settings), t.relevant(t.scene.Frame.Settings)):
		t.say("The settings changed while %s was tuned, so it is as it was. The best was %s.", t.label, r.Settings())
	case after.Compare(before) >= 0:
		t.say("%s is as it was: none of %d cells beat its %s of %s on other noise.", t.label, len(r.Cells), metric, before)
	default:
		t.applying = t.worker.Rewrite(t.restartWith(best))
		t.outcome = fmt.Sprintf("Restarted with %s tuned: %s. On other noise, %s %s → %s. u undoes.%s",
			t.label, r.Settings(), metric, brief(before), brief(after), warning)
	}
}

// restartWith gives the run that was tuned for: the present settings, held from the start.
func (t *Tuner) restartWith(best []presets.Assignment) func(*presets.Scenario) (*presets.Scenario, error) {
	settings := t.scene.Frame.Settings
	changes := slices.ContainsFunc(t.scene.Events(), func(e presets.Event) bool { return len(e.Set) > 0 })
	return func(s *presets.Scenario) (*presets.Scenario, error) {
		if changes {
			s = settings
		}
		return s.With(best...)
	}
}

func brief(o grid.Outcome) string {
	o.Stderr = 0
	return o.String()
}

// relevant lists the settings that decide the lane's run.
func (t *Tuner) relevant(s *presets.Scenario) (set []string) {
	for _, f := range s.Fields() {
		if f.Restarts || f.Group == "noise" || f.Group == grid.LaneGroup(t.lane) {
			set = append(set, fmt.Sprint(f.Key, f.Value))
		}
	}
	return set
}

// Status says how far the search has come and which key cancels it, or is "" if none is under way.
func (t *Tuner) Status(key string) string {
	if !t.job.Running() {
		return ""
	}
	const cells = 8
	th, done := t.scene.Theme, int(cells*min(1, t.job.Done))
	bar := th.Bar.Render(strings.Repeat("━", done)) + th.Faint.Render(strings.Repeat("─", cells-done))
	return fmt.Sprintf("%s %s %2.0f%% %s %s  ", th.Warn.Render("tuning "+text.Truncate(t.scene.Say(t.label), 8)), bar, min(99, 100*t.job.Done),
		th.Accent.Render(key), th.Muted.Render("cancel"))
}
