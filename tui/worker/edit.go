package worker

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"driftscope/presets"
)

// A chooser says what to set at iteration k of a scenario. An empty set changes nothing.
type chooser func(built *presets.Built, k int) []presets.Assignment

func (s *session) restart() error {
	original := s.branch.original
	sc, err := s.rescript(s.branch.built, original.Events(), 0, 0)
	if err != nil {
		return err
	}
	next := branch{script: sc, original: original}
	next.asLoaded = original == s.branch.playing.loaded
	return s.switchTo(next, restarted, 0)
}

// change records the user's event at an iteration, or at Now, and drops their later ones.
func (s *session) change(at int, choose chooser) error {
	if at == Now || at > s.position() {
		at = s.position()
	}
	if at >= s.run.Last() {
		return s.changeFinished(choose)
	}
	present := s.branch.built
	set := choose(present, at)
	if len(set) == 0 {
		return nil
	}
	after, err := present.Scenario.At(at).With(set...)
	if err != nil {
		return err
	}
	// The user's changes at one iteration are one event: whatever leads from the settings
	// without them to the settings with them.
	events := slices.DeleteFunc(append(make([]presets.Event, 0, len(s.branch.events)+1), s.branch.events...), func(e presets.Event) bool {
		return e.User && (e.At > at || e.At == at && len(e.Set) > 0)
	})
	past, before := countUpTo(events, at), present.Scenario
	if past < countUpTo(s.branch.events, at) {
		if before, err = before.WithEvents(events[:past]...); err != nil {
			return err
		}
	}
	before = before.At(at)
	merged := presets.Diff(before, after)
	if slices.ContainsFunc(merged, func(a presets.Assignment) bool { return !before.Get(a.Key).Equal(after.Get(a.Key)) }) {
		events = slices.Insert(events, past, presets.Event{At: at, Set: merged, User: true})
	}
	sc, err := s.rescript(present, events, at+1, at)
	if fault, ok := errors.AsType[*presets.Error](err); ok { // to the user it is a key press, not an event in a file
		return &presets.Error{Key: fault.Key, Cause: strings.TrimSuffix(fault.Cause, fmt.Sprintf(" (in the event at %d)", at))}
	}
	if err != nil {
		return err
	}
	next := branch{script: sc, original: s.branch.original, ghosts: s.branch.ghosts, ghostFrom: s.branch.ghostFrom}
	if at < s.position() {
		next.ghosts, next.ghostFrom, s.released = s.histories(at), at, at
	}
	return s.switchTo(next, at, at)
}

// changeFinished starts again with the user's changes so far, and this one, in force from the start.
func (s *session) changeFinished(choose chooser) error {
	start := s.branch.built.Scenario.At(-1)
	for _, e := range s.branch.built.Scenario.Events() {
		// One that makes sense only after an event of the scenario's own is left out.
		if next, err := start.With(e.Set...); e.User && err == nil {
			start = next
		}
	}
	built, err := s.build(start)
	if err != nil {
		return err
	}
	set := choose(built, 0)
	if len(set) == 0 {
		return nil
	}
	words, err := inWords(built, set)
	if err != nil {
		return err
	}
	if start, err = start.With(set...); err != nil {
		return err
	}
	sc, err := s.buildWith(start, s.branch.original.Events())
	if err != nil {
		return err
	}
	next := branch{script: sc, original: sc.built.Scenario, ghosts: s.histories(0)}
	s.paused = false
	s.remark("started again with "+words+" (the last run is left dim)", false)
	return s.switchTo(next, restarted, 0)
}

func (s *session) setFromStart(set []presets.Assignment) error {
	if slices.ContainsFunc(set, func(a presets.Assignment) bool { return a.Key == "problem.name" || a.Key == "problem.f" }) {
		set = s.refit(set)
	}
	restarts := slices.ContainsFunc(set, func(a presets.Assignment) bool {
		return presets.Restarts(a.Key) || presets.IsEventKey(a.Key)
	})
	return s.rewrite(func(scenario *presets.Scenario) (*presets.Scenario, error) { return scenario.With(set...) }, restarts)
}

func (s *session) rewrite(edit func(*presets.Scenario) (*presets.Scenario, error), restarts bool) error {
	present := s.branch.whole()
	edited, err := edit(present)
	if err != nil {
		return err
	}
	sc, err := s.buildWith(edited.At(-1), edited.Events())
	if err != nil {
		return err
	}
	original, err := edit(s.branch.original)
	if err != nil {
		original = edited.At(-1)
	}
	next := branch{script: sc, original: original}
	if restarts || readsFiles(edited) && sc.built.Plan.Problem != s.branch.built.Plan.Problem { // they have changed
		err = s.switchTo(next, restarted, 0)
	} else {
		next.ghosts, next.ghostFrom = s.branch.ghosts, s.branch.ghostFrom
		s.log.forget(0) // it holds the old settings, which may lack a method
		err = s.switchTo(next, s.run.Last()+1, s.position())
	}
	if err == nil && edited.View().Seconds != present.View().Seconds {
		s.keepTime(edited, s.run)
	}
	return err
}

// buildWith builds settings that have no events, with as much of these events as fits them.
func (s *session) buildWith(settings *presets.Scenario, events []presets.Event) (script, error) {
	built, err := s.build(settings)
	if err != nil {
		return script{}, err
	}
	return s.rescript(built, events, 0, math.MaxInt)
}
