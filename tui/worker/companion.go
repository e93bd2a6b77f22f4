package worker

import (
	"slices"

	"driftscope/core"
)

// FollowCompanion says whether histories have [core.Companion], which costs gradients. To have it
// from the start, the run is replayed.
func (w *Worker) FollowCompanion(follow bool) Ticket {
	return w.send(command{do: func(s *session) error {
		changed := follow != s.companion
		if s.companion = follow; !changed || s.run == nil {
			return nil
		}
		k, b := s.position(), s.branch
		if !s.behind() && !s.run.Done() {
			b.checkpoints = b.checkpoints.with(s.run) // so that giving it up replays nothing
		}
		if err := s.newRun(b.built, false); err != nil {
			return err
		}
		return s.enter(b, s.run.Last()+1, k)
	}})
}

// accompanied keeps the checkpoints from which the companion can be followed.
func (c checkpoints) accompanied() checkpoints {
	c.saved = slices.DeleteFunc(slices.Clone(c.saved), func(s *core.Snapshot) bool { return !s.HasCompanion() })
	return c
}
