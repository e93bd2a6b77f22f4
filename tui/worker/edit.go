package worker

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"driftscope/core"
	"driftscope/presets"
)

// A chooser says what to set at iteration k of a scenario. An empty set changes nothing.
type chooser func(built *presets.Built, k int) []presets.Assignment

func given(set []presets.Assignment) chooser {
	return func(*presets.Built, int) []presets.Assignment { return set }
}

// change records the user's event at an iteration, or at Now, and drops their later ones.
func (s *session) change(t target, at int, choose chooser) error {
	if at == Now || at > s.position() {
		at = s.position()
	}
	if at >= s.endOf(t) {
		return s.changeFromStart(t, choose)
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
	if !s.affords(sc.built, t, at) {
		return s.changeFromStart(t, choose)
	}
	g, err := s.ghostOfChange(t, at, set, after)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(s.branch.events, func(e presets.Event) bool { return e.User && e.At > at }) {
		s.remark("what you did later in the run is dropped; u brings it back", false)
	}
	if at < s.position() {
		s.released = at
	}
	return s.switchTo(s.edited(sc, g), at, at)
}

// endOf is the iteration from which a change to a target would do nothing, since its budget is spent or the run is over.
func (s *session) endOf(t target) (end int) {
	for lane := range s.branch.built.Labels {
		if t.affects(lane) {
			end = max(end, s.run.Spent(lane))
		}
	}
	return min(end, s.run.Last())
}

// affords reports whether what is left of a budget at an iteration pays for every trial to take up a change there.
func (s *session) affords(changed *presets.Built, t target, at int) bool {
	budget, stages := changed.Plan.Budget, changed.Stages()
	i := slices.Index(stages, core.StageAt(stages, at))
	if budget == 0 || t == theNoise || t == everything || i == 0 {
		return true
	}
	for lane, course := range stages[i].Lanes {
		old := stages[i-1].Lanes[lane]
		if !t.affects(lane) || course == old {
			continue
		}
		report := s.run.Report(lane)
		points := append(slices.Clip(report.History), report.Now)
		point := points[min(len(points)-1, sort.Search(len(points), func(i int) bool { return points[i].K >= at }))]
		if point.Stat(core.Calls).Max+course.EntryCalls(old, point.Stat(core.Drift).Max) > budget {
			return false
		}
	}
	return true
}

// ghostOfChange is the ghost once a set has led to these settings at an iteration.
func (s *session) ghostOfChange(t target, at int, set []presets.Assignment, after *presets.Scenario) (*ghost, error) {
	isLater := func(e presets.Event) bool { return e.User && e.At > at && len(e.Set) > 0 }
	relabels := !slices.ContainsFunc(set, func(a presets.Assignment) bool { return !strings.HasSuffix(a.Key, ".label") })
	if relabels && !slices.ContainsFunc(s.branch.events, isLater) {
		return s.branch.ghost, nil
	}
	g := s.ghostFor(t, at)
	if g.from == at && len(presets.Diff(g.baseline.built.Scenario.At(at), after)) == 0 {
		return nil, nil // the changes cancel
	}
	if !slices.ContainsFunc(g.baseline.events, isLater) {
		return g, nil
	}
	// The run drops the user's later changes, and so must its baseline.
	baseline, err := s.rescript(g.baseline.built, slices.DeleteFunc(slices.Clone(g.baseline.events), isLater), at+1, at)
	return &ghost{baseline, t, g.from}, err
}

func (s *session) setFromStart(set []presets.Assignment) error {
	if slices.ContainsFunc(set, func(a presets.Assignment) bool { return a.Key == "problem.name" || a.Key == "problem.f" }) {
		set = s.refit(set)
	}
	return s.rewrite(func(scenario *presets.Scenario) (*presets.Scenario, error) { return scenario.With(set...) })
}

// rewrite edits the whole scenario, and starts again unless the run is still the same.
func (s *session) rewrite(edit func(*presets.Scenario) (*presets.Scenario, error)) error {
	present := s.branch.whole()
	edited, err := edit(present)
	if err != nil {
		return err
	}
	sc, err := s.buildWith(edited.At(-1), edited.Events())
	if err != nil {
		return err
	}
	err = s.replaceScript(s.edited(sc, s.branch.ghost))
	if err == nil && edited.View().Seconds != present.View().Seconds {
		s.keepTime(edited, s.run)
	}
	return err
}

// replaceScript moves to a branch that may differ in anything.
func (s *session) replaceScript(next branch) error {
	if !s.branch.sameRun(next.script) {
		next.ghost = s.ghostOfEdit(next.script)
		return s.switchTo(next, restarted, 0)
	}
	s.log.forget(0) // it holds the old settings, which may lack a method
	return s.switchTo(next, s.run.Last()+1, s.position())
}

// buildWith builds settings that have no events, with as much of these events as fits them.
func (s *session) buildWith(settings *presets.Scenario, events []presets.Event) (script, error) {
	built, err := s.build(settings)
	if err != nil {
		return script{}, err
	}
	return s.rescript(built, events, 0, math.MaxInt)
}
