package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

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

// ghostOfEdit is the ghost of an edit that restarts the run, if the two can be compared trial by trial.
func (s *session) ghostOfEdit(next *presets.Built) *ghost {
	present := s.branch.built
	a, b := &present.Plan, &next.Plan
	if a.Problem != b.Problem || len(a.Lanes) != len(b.Lanes) || a.Trials != b.Trials || a.Seed != b.Seed || a.Iterations != b.Iterations || a.Budget != b.Budget {
		return nil
	}
	return s.ghostFor(targetOf(presets.Diff(present.Scenario.At(-1), next.Scenario.At(-1))), restarted)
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

// A shadow is a ghost's run, which is kept level with the real one.
type shadow struct {
	of          *ghost
	script      script
	run         *core.Run // nil if the ghost had to be given up
	checkpoints checkpoints
	rollback    core.Snapshot
}

// rewindGhost takes the ghost's run back to iteration k or before, or drops it to be made anew.
func (s *session) rewindGhost(k int) {
	run := s.shadow.run
	if run == nil || run.K() <= k && !run.Done() {
		return
	}
	s.shadow.checkpoints = s.shadow.checkpoints.upTo(k)
	if checkpoint := s.shadow.checkpoints.latest(k); checkpoint != nil {
		run.Restore(checkpoint)
	} else {
		s.shadow = shadow{}
	}
}

// ghostLags reports whether the ghost has yet to come as far as the run.
func (s *session) ghostLags() bool {
	g, run := s.ghost(), s.shadow.run
	if g == nil || s.failure != "" {
		return false
	}
	return g != s.shadow.of || run != nil && !run.Done() && (run.K() < s.run.K() || s.run.Done())
}

// raiseGhost makes a ghost's run, from the latest state of the real one that is true of both.
func (s *session) raiseGhost(g *ghost) error {
	s.shadow = shadow{of: g, script: s.extended(g.baseline, s.run.K())}
	built := s.shadow.script.built
	if s.options.Builder.Beside(s.memoryHeld(s.branch.built)).Check(built.Scenario) != nil {
		return errors.New("a second run of this size would pass the limit of memory")
	}
	run, err := core.NewRun(built.Plan, s.runOptions(built, s.plane, s.forkable))
	if err != nil {
		return err
	}
	start := s.branch.checkpoints.latest(g.from)
	if s.run.K() == g.from {
		start = &s.shadow.rollback
		s.run.Save(start)
	}
	if start != nil {
		run.Restore(start)
	}
	for lane := range built.Plan.Lanes {
		if !g.target.affects(lane) {
			run.Retire(lane)
		}
	}
	s.shadow.run, s.shadow.checkpoints = run, newCheckpoints(&built.Plan, run.Last(), s.options.checkpointMemory(built)/2)
	return nil
}

// advanceGhost brings the ghost level with the run, unless a command cannot wait. A ghost that fails
// is given up, and the run goes on.
func (s *session) advanceGhost() {
	for s.ghostLags() {
		var err error
		if g := s.ghost(); g != s.shadow.of {
			err = s.raiseGhost(g)
		} else {
			err = s.ghostBurst()
		}
		if err != nil && !errors.Is(err, context.Canceled) {
			s.shadow = shadow{of: s.shadow.of}
			headline, _, _ := strings.Cut(err.Error(), "\n")
			s.remark("this change has no ghost: "+headline, false)
		}
		if err != nil || s.queued(anyCommand) {
			return
		}
	}
}

// The user may have changed a setting because it was too slow. So a ghost's burst, which is at least
// one update, may take only this long, and this many times as long as the run's own.
const (
	ghostPatience = 2 * time.Second
	ghostSlowness = 20
)

func (s *session) ghostBurst() error {
	sh, k := &s.shadow, s.run.K()
	if s.run.Done() {
		k = sh.run.Last()
	}
	sh.script = s.extended(sh.script, k)
	sh.run.SetStages(sh.script.built.Stages())
	ctx, cancel := context.WithTimeout(s.ctx, ghostPatience+ghostSlowness*s.lastBurst)
	defer cancel()
	err := s.advance(ctx, sh.run, min(k, sh.checkpoints.nextAfter(sh.run.K())), &sh.rollback)
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("the unchanged run is too slow to keep up")
	}
	if err == nil {
		sh.checkpoints = sh.checkpoints.offer(sh.run)
	}
	return err
}

// describeGhost gives a frame's lanes their ghosts.
func (s *session) describeGhost(f *Frame) {
	g, run := s.ghost(), s.shadow.run
	if g == nil || g != s.shadow.of || run == nil || run.K() <= max(g.from, 0) {
		return
	}
	f.GhostFrom = max(g.from, 0)
	for i := range f.Lanes {
		if !g.target.affects(i) {
			continue
		}
		report := run.Report(i)
		history := report.History
		history = history[sort.Search(len(history), func(i int) bool { return history[i].K >= g.from }):]
		if len(history) == 0 || report.Now.K > history[len(history)-1].K {
			history = append(history, report.Now)
		}
		f.Lanes[i].Ghost = history
	}
}
