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
	playing  *playing
	asLoaded bool // the user has changed nothing
	script
	// original is what a restart returns to: the scenario without the user's events, and with
	// any of its own that the user's had displaced.
	original    *presets.Scenario
	checkpoints checkpoints
	ghosts      [][]*core.Point
	ghostFrom   int

	// Of a branch that was left: where the run was, and from where the next branch differs.
	leftAt, partsAt int
}

// amended is the branch with a scenario that runs alike, and differs only in what it shows.
func (b branch) amended(built *presets.Built) branch {
	b.script, b.asLoaded = newScript(built, b.later), false
	return b
}

// restarted, as branch.partsAt, says that the next branch is another run altogether.
const restarted = -1

// switchTo leaves the present branch, which undo can bring back, for one that differs from
// partsAt on, and makes for iteration k.
func (s *session) switchTo(next branch, partsAt, k int) error {
	left := s.branch
	next.playing = cmp.Or(next.playing, left.playing)
	left.leftAt, left.partsAt = s.position(), partsAt
	if partsAt != restarted {
		next.checkpoints = left.checkpoints.upTo(partsAt)
	}
	if !s.seeking() && !s.run.Done() {
		left.checkpoints = left.checkpoints.with(s.run) // so that undo has nothing to replay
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
	stands := partsAt != restarted && s.run.K() <= min(partsAt, k) && (!s.run.Done() || partsAt > s.run.Last())
	if partsAt == restarted || !stands && checkpoint == nil {
		if err := s.newRun(b.built, partsAt == restarted); err != nil {
			return err
		}
	} else {
		s.run.SetStages(b.built.Stages())
	}
	if checkpoint != nil && (!stands || checkpoint.K() > s.run.K()) {
		s.run.Restore(checkpoint)
	}
	if b.checkpoints.spacing == 0 {
		b.checkpoints = newCheckpoints(&b.built.Plan, s.run.Last(), s.options.CheckpointMemory)
	}
	if b.playing != s.branch.playing {
		s.keepTime(b.built.Scenario, s.run)
	} else {
		s.returnTo(b.playing, k, partsAt == restarted)
	}
	s.branch, s.seekTo, s.steps = b, k, 0
	s.log.forget(min(partsAt, s.run.K()))
	s.record(b)
	return nil
}

func (s *session) newRun(built *presets.Built, another bool) error {
	plane, constants := s.plane, built.Plan.Problem.Constants
	if s.run == nil || built.Plan.Problem != s.branch.built.Plan.Problem {
		plane = landscape.PlaneOf(built.Plan.Problem)
	}
	forkable, workers := s.options.Forkable(built.Scenario), 0
	if forkable {
		workers = 1
	}
	last := -1
	if s.run != nil {
		last = s.run.Last()
	}
	followed := core.Metrics{core.OracleVariance}
	if s.companion {
		followed = append(followed, core.Companion)
	}
	if constants.Convex.Holds && constants.L.Known { // only there does a theorem bound them
		followed = append(followed, core.GapUniformMean, core.GapStepMean, core.GapLinearMean)
	}
	run, err := core.NewRun(built.Plan, core.Options{
		Replaces: s.run,
		Pool:     s.options.Pool, Workers: workers, Plane: plane, History: true, Follow: followed,
	})
	if err != nil {
		return err
	}
	s.rollback = core.Snapshot{}
	if run.Last() != last {
		s.keepTime(built.Scenario, run)
	}
	if another {
		s.runs++
		s.released = -1
	}
	s.run, s.plane, s.forkable, s.unstarted = run, plane, forkable, true
	return nil
}

// keepTime sets the pace at which the run takes as long as its scenario says.
func (s *session) keepTime(scenario *presets.Scenario, run *core.Run) {
	s.pacer = pacer{rate: float64(run.Last()) / scenario.View().Seconds}
}

// histories returns what each lane has recorded from iteration k on.
func (s *session) histories(k int) [][]*core.Point {
	var lanes [][]*core.Point
	for i := range s.branch.built.Plan.Lanes {
		history := s.run.Report(i).History
		lanes = append(lanes, slices.DeleteFunc(slices.Clone(history), func(p *core.Point) bool { return p.K < k }))
	}
	return lanes
}
