package worker

import (
	"errors"
	"slices"
	"strings"

	"driftscope/presets"
)

// This file has the ways to start a run again.

// Replay starts again with all the user's changes, on the problem's files as they now are.
func (w *Worker) Replay() Ticket { return w.onRun((*session).replay) }

// Reset starts again with the scenario as it was loaded.
func (w *Worker) Reset() Ticket {
	return w.onRun(func(s *session) error {
		built, err := s.rebuild(s.branch.playing.first)
		if err != nil {
			return err
		}
		if s.branch.edition != asLoaded {
			s.remark("started again without your changes; u brings them back", false)
		}
		return s.switchTo(branch{script: newScript(built, nil)}, restarted, 0)
	})
}

// StartWith starts again with these settings of a lane in force from the start.
func (w *Worker) StartWith(set []presets.Assignment) Ticket {
	set = slices.Clone(set)
	return w.onRun(func(s *session) error { return s.changeFromStart(targetOf(set), given(set)) })
}

// RaceGhost starts again with what was changed, and its ghost, each as it now is from iteration 0.
func (w *Worker) RaceGhost() Ticket {
	return w.onRun(func(s *session) error {
		g := s.ghost()
		if g == nil {
			return errors.New("there is no change to race; m, s and n make one")
		}
		s.paused = false
		if g.from == restarted {
			return s.replay()
		}
		variant, err := s.heldFromStart(s.branch.script, g.target)
		if err != nil {
			return err
		}
		return s.race(variant, g, "racing the change against the unchanged run, both from the start")
	})
}

func (s *session) replay() error {
	b := s.branch
	if readsFiles(b.built.Scenario) {
		built, err := s.rebuild(b.whole())
		if err != nil {
			return err
		}
		if reread := newScript(built, nil); !b.sameRun(reread) {
			return s.switchTo(branch{script: reread, edition: b.edition}, restarted, 0)
		}
	}
	s.failure = ""
	return s.enter(b, replayed, 0)
}

func readsFiles(s *presets.Scenario) bool { return len(s.Inputs()) > 0 }

// rebuild builds a scenario that has run before, so that an error is the fault of the files that it reads.
func (s *session) rebuild(scenario *presets.Scenario) (*presets.Built, error) {
	built, err := s.build(scenario)
	switch {
	case errors.Is(err, errAbandoned):
		return nil, err
	case err != nil:
		s.fail(err)
		return nil, errAbandoned
	case built.Plan.Problem != s.branch.built.Plan.Problem:
		s.remark(strings.Join(append([]string{"reloaded the problem"}, built.Warnings...), "; "), false)
	}
	return built, nil
}

// changeFromStart makes a change to the target as it now is, and starts again with that.
func (s *session) changeFromStart(t target, choose chooser) error {
	held, err := s.heldFromStart(s.branch.script, t)
	if err != nil {
		return err
	}
	set := choose(held.built, 0)
	if len(set) == 0 {
		return nil
	}
	words, err := inWords(held.built, set)
	if err != nil {
		return err
	}
	start, err := held.built.Scenario.At(-1).With(set...)
	if err != nil {
		return err
	}
	variant, err := s.buildWith(start, slices.Clone(held.events))
	if err != nil {
		return err
	}
	return s.race(variant, s.ghostFor(t, restarted), "started again with "+words)
}

// race starts a variant against a ghost's baseline, which is likewise held from the start.
func (s *session) race(variant script, g *ghost, remark string) error {
	baseline, err := s.heldFromStart(g.baseline, g.target)
	if err != nil {
		return err
	}
	s.paused = false
	s.remark(remark, false)
	return s.switchTo(s.edited(variant, &ghost{baseline, g.target, restarted}), restarted, 0)
}

// heldFromStart gives the target its present settings from the start, and lets no event change them.
func (s *session) heldFromStart(sc script, t target) (script, error) {
	whole := sc.whole()
	start := whole.At(-1)
	start, err := start.With(t.within(presets.Diff(start, whole.At(s.position())))...)
	if err != nil {
		return script{}, err
	}
	events := whole.Events()
	for i := range events {
		events[i].Set = slices.DeleteFunc(events[i].Set, t.has)
	}
	return s.buildWith(start, slices.DeleteFunc(events, isEmpty))
}
