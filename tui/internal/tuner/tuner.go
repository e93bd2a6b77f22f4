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
	"driftscope/internal/study/judge"
	"driftscope/internal/study/report"
	"driftscope/internal/study/tune"
	"driftscope/presets"
	"driftscope/presets/catalogue"
	"driftscope/tui/internal/job"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/scene"
	"driftscope/tui/worker"
)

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
	searched presets.Identity
	metric   core.Metric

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
	lane, settings, noisy := s.Selected, s.Frame.Settings, !judge.Noiseless([]*core.Stage{s.Frame.Stage})
	t.lane, t.label, t.loaded = lane, report.Label(settings.Lanes()[lane].Label), s.Frame.Loaded
	t.searched, t.metric = t.identity(), s.Frame.Built.RankBy
	return t.job.Start(t.ctx, t.worker, func(ctx context.Context, runner grid.Runner, post func(*tune.Ranking)) error {
		if noisy && settings.Trials() < tune.UsualTrials {
			if more, err := settings.With(presets.Assignment{Key: "trials", Value: catalogue.Number(tune.UsualTrials)}); err == nil && runner.Builder.Check(more) == nil {
				settings = more
			}
		}
		search, err := tune.New(ctx, runner, settings, tune.Options{Effort: tune.UsualEffort, Lanes: []int{lane}}, nil)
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
	switch after, before := r.Winner, r.Before; {
	case len(best) == 0 && warning == "":
		t.say("%s has search = false, so it is as it was.", t.label)
	case len(best) == 0 || r.Cells[0].Failed():
		t.notify(panel.Notice{Text: fmt.Sprintf("%s is as it was: %s.", t.label, r.Warnings[0]), Bad: true})
	case !slices.Equal(t.searched, t.identity()):
		t.say("The settings changed while %s was tuned, so it is as it was. The best was %s.", t.label, r.Settings())
	case !r.Improves():
		t.say("%s is as it was: none of %d cells beat its %s of %s on other noise.", t.label, len(r.Cells), t.metric, before)
	default:
		t.applying = t.worker.Rewrite(t.restartWith(best))
		t.outcome = fmt.Sprintf("Restarted with %s tuned: %s. On other noise, %s %s → %s. u undoes.%s",
			t.label, r.Settings(), t.metric, before.Brief(), after.Brief(), warning)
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

// identity is that of the lane under the present settings.
func (t *Tuner) identity() presets.Identity {
	return t.scene.Frame.Built.IdentityOf(t.scene.Frame.Settings).OfLane(t.lane)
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
