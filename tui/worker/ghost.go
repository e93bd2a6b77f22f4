package worker

import (
	"fmt"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/presets"
)

// A target is what a change is made to, as the prefix of its keys.
type target string

const (
	everything target = ""
	theNoise   target = "noise."
)

func laneTarget(lane int) target { return target(fmt.Sprintf("lane.%d.", lane+1)) }

// targetOf is the one lane, or the noise, that a set changes, and otherwise everything.
func targetOf(set []presets.Assignment) target {
	targets := []target{theNoise}
	for lane := range core.MaxLanes {
		targets = append(targets, laneTarget(lane))
	}
	for _, t := range targets {
		if len(set) > 0 && len(t.within(set)) == len(set) {
			return t
		}
	}
	return everything
}

func (t target) has(a presets.Assignment) bool { return strings.HasPrefix(a.Key, string(t)) }

// within is the part of a set that changes the target.
func (t target) within(set []presets.Assignment) []presets.Assignment {
	return slices.DeleteFunc(slices.Clone(set), func(a presets.Assignment) bool { return !t.has(a) })
}

func (t target) affects(lane int) bool {
	return t == everything || t == theNoise || t == laneTarget(lane)
}

// A ghost is the run as it would be without the latest changes. Changes to one target, one after
// another, share a ghost, so that each is set against the same baseline. It never changes.
type ghost struct {
	baseline script
	target   target
	from     int // the iteration at which the baseline parts from the run, or restarted
}

// ghostFor is the ghost of a change to the present branch.
func (s *session) ghostFor(t target, from int) *ghost {
	g := s.branch.ghost
	if g == nil || g.target != t {
		return &ghost{s.branch.script, t, from}
	}
	if from < g.from {
		return &ghost{g.baseline, t, from}
	}
	return g
}

// ghostOfEdit is the ghost of an edit that restarts the run, if that differs in its lanes or its
// noise alone, and so can be compared trial by trial.
func (s *session) ghostOfEdit(next script) *ghost {
	present := s.branch.built
	before, after := s.branch.identity(), next.identity()
	if len(present.Plan.Lanes) != len(next.built.Plan.Lanes) || before.Fingerprint() == after.Fingerprint() ||
		before.Without(presets.IsEventKey).Fingerprint() != after.Without(presets.IsEventKey).Fingerprint() {
		return nil
	}
	var changed []int
	for lane := range present.Plan.Lanes {
		if before.OfLane(lane).Fingerprint() != after.OfLane(lane).Fingerprint() {
			changed = append(changed, lane)
		}
	}
	if len(changed) == 1 {
		return s.ghostFor(laneTarget(changed[0]), restarted)
	}
	return s.ghostFor(everything, restarted)
}

// A scripted ghost is that of one of the scenario's own events, where its view asks for ghosts.
type scripted struct {
	playing        *playing
	edition, event int
	ghost          *ghost
}

// ghost is the one that is due at the present iteration, or nil.
func (s *session) ghost() *ghost {
	b := &s.branch
	if b.ghost != nil && b.ghost.from <= s.position() {
		return b.ghost
	}
	i := countUpTo(b.events, s.position()) - 1
	for i >= 0 && len(b.events[i].Set) == 0 {
		i--
	}
	if i < 0 {
		return nil
	}
	if known := s.scripted; known.playing == b.playing && known.edition == b.edition && known.event == i {
		return known.ghost
	}
	s.scripted = scripted{playing: b.playing, edition: b.edition, event: i}
	e := b.events[i]
	if wanted, _ := b.built.Scenario.At(e.At).View().Ghost.Bool(); wanted {
		baseline, _ := b.built.WithEvents(b.events[:i]...) // they have been built
		s.scripted.ghost = &ghost{newScript(baseline, nil), targetOf(e.Set), e.At}
	}
	return s.scripted.ghost
}
