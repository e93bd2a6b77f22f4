package worker

import (
	"cmp"
	"errors"
	"slices"

	"driftscope/core"
	"driftscope/internal/study/landscape"
	"driftscope/presets"
)

// branch is one version of a run. Undo keeps the earlier ones.
type branch struct {
	playing *playing
	edition int // numbers the session's changes
	script
	ghost       *ghost // or nil
	checkpoints checkpoints

	// Of a branch that was left: where the run was, and from where the next branch differs.
	leftAt, partsAt int
}

// asLoaded is the edition in which the user has changed nothing.
const asLoaded = 0

// edited is a branch with a change of the user's.
func (s *session) edited(sc script, g *ghost) branch {
	s.editions++
	return branch{script: sc, ghost: g, edition: s.editions}
}

// In place of the iteration at which two branches part, these say that the run starts again.
const (
	restarted = -1 // as another run altogether
	replayed  = -2 // as the same one
)

// switchTo leaves the present branch, which undo can bring back, for one that differs from
// partsAt on, and makes for iteration k.
func (s *session) switchTo(next branch, partsAt, k int) error {
	left := s.branch
	next.playing = cmp.Or(next.playing, left.playing)
	left.leftAt, left.partsAt = s.position(), partsAt
	if s.run.Done() { // under a budget, the end shows only once the next update has been tried
		left.leftAt = s.run.K() + 1
	}
	if partsAt != restarted {
		next.checkpoints = left.checkpoints.upTo(partsAt)
	}
	// With checkpoints here, undo has nothing to replay.
	if !s.behind() && !s.run.Done() {
		left.checkpoints = left.checkpoints.with(s.run)
	}
	if run := s.shadow.run; run != nil && !run.Done() {
		s.shadow.checkpoints = s.shadow.checkpoints.with(run)
	}
	if err := s.enter(next, partsAt, k); err != nil {
		return err
	}
	if n := len(s.undo); n > 0 { // only the latest step back keeps checkpoints of its own
		s.undo[n-1].checkpoints.saved = nil
	}
	if left.built.Plan.Problem != next.built.Plan.Problem {
		s.undo = nil // each of those steps would keep its problem in memory
	}
	s.undo = append(slices.Delete(s.undo, 0, max(0, len(s.undo)+1-s.options.UndoDepth)), left)
	return nil
}

func (s *session) takeBack() error {
	if len(s.undo) == 0 {
		return errors.New("nothing to undo")
	}
	back := s.undo[len(s.undo)-1]
	if len(back.checkpoints.saved) == 0 && back.partsAt != restarted {
		back.checkpoints = s.branch.checkpoints.upTo(back.partsAt)
	}
	if err := s.enter(back, back.partsAt, back.leftAt); err != nil {
		return err
	}
	s.undo = slices.Delete(s.undo, len(s.undo)-1, len(s.undo))
	s.released = back.leftAt
	return nil
}

// enter puts the run on a branch that differs from the present one from partsAt on, at the latest
// point that is true of it and not past k. Replaying the rest is left to the loop.
func (s *session) enter(b branch, partsAt, k int) error {
	b.script = s.extended(b.script, k)
	if s.companion {
		b.checkpoints = b.checkpoints.accompanied()
	}
	checkpoint := b.checkpoints.latest(k)
	again := partsAt == restarted || partsAt == replayed
	stands := !again && s.run.K() <= min(partsAt, k) && (!s.run.Done() || partsAt > s.run.Last())
	if again || !stands && checkpoint == nil {
		if err := s.newRun(b.built, again); err != nil {
			return err
		}
	} else {
		s.setStages(b.built)
	}
	if checkpoint != nil && (!stands || checkpoint.K() > s.run.K()) {
		s.run.Restore(checkpoint)
	}
	if b.checkpoints.spacing == 0 {
		b.checkpoints = newCheckpoints(&b.built.Plan, s.run.Last(), s.options.checkpointMemory(b.built))
	}
	if b.playing != s.branch.playing {
		s.keepTime(b.built.Scenario, s.run)
	} else if partsAt != replayed {
		s.returnTo(b.playing, k, again)
	}
	if again {
		s.isReplay = partsAt == replayed
	}
	s.branch, s.seekTo, s.steps = b, k, 0
	if s.shadow.of == s.ghost() {
		s.rewindGhost(k)
	} else {
		s.shadow = shadow{}
	}
	s.log.forget(min(partsAt, s.run.K()))
	s.record(b)
	return nil
}

func (s *session) newRun(built *presets.Built, another bool) error {
	plane := s.plane
	if s.run == nil || built.Plan.Problem != s.branch.built.Plan.Problem {
		plane = landscape.PlaneOf(built.Plan.Problem)
	}
	last := -1
	if s.run != nil {
		last = s.run.Expected()
	}
	forkable := s.options.Forkable(built.Scenario)
	options := s.runOptions(built, plane, forkable)
	options.Replaces, s.shadow = s.run, shadow{}
	run, err := core.NewRun(built.Plan, options)
	if err != nil {
		return err
	}
	s.rollback = core.Snapshot{}
	if run.Expected() != last {
		s.keepTime(built.Scenario, run)
	}
	if another {
		s.runs++
		s.released = -1
	}
	s.run, s.plane, s.forkable, s.unstarted = run, plane, forkable, true
	return nil
}

func (s *session) runOptions(built *presets.Built, plane *core.Plane, forkable bool) core.Options {
	constants := built.Plan.Problem.Constants
	options := core.Options{Pool: s.options.Pool, Plane: plane, History: true, Follow: core.Metrics{core.OracleVariance, built.RankBy}}
	if s.companion {
		options.Follow = append(options.Follow, core.Companion)
	}
	if constants.Convex.Holds && constants.L.Known { // only there does a theorem bound them
		options.Follow = append(options.Follow, core.GapUniformMean, core.GapStepMean, core.GapLinearMean)
	}
	if forkable {
		options.Workers = 1
	}
	return options
}

// setStages gives the run other events. One that makes updates cheaper lengthens it, under a budget.
func (s *session) setStages(built *presets.Built) {
	last := s.run.Expected()
	s.run.SetStages(built.Stages())
	if s.run.Expected() != last {
		s.keepTime(built.Scenario, s.run)
	}
}

// keepTime sets the pace at which the run takes as long as its scenario says.
func (s *session) keepTime(scenario *presets.Scenario, run *core.Run) {
	s.pacer = pacer{rate: float64(run.Expected()) / scenario.View().Seconds}
}
