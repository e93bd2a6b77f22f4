package worker

import (
	"context"
	"errors"
	"sort"
	"strings"
	"time"

	"driftscope/core"
)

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

// shownGhost is the ghost that is due, unless it has been given up.
func (s *session) shownGhost() *ghost {
	g := s.ghost()
	if g == s.shadow.of && s.shadow.run == nil {
		return nil
	}
	return g
}

// describeGhost gives a frame's lanes their ghosts, and returns the reports of those.
func (s *session) describeGhost(f *Frame) map[int]core.Report {
	g, run := s.shownGhost(), s.shadow.run
	if g == nil {
		return nil
	}
	f.GhostFrom = max(g.from, 0)
	if g != s.shadow.of || run.K() <= f.GhostFrom {
		return nil
	}
	reports := map[int]core.Report{}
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
		f.Lanes[i].Ghost, reports[i] = history, report
	}
	return reports
}
