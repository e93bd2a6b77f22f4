package worker

import (
	"errors"
	"slices"

	"driftscope/presets"
)

// Now stands for the iteration that the run has got to. A change then on a finished run starts it
// again with the new setting.
const Now = -1

// Pause stops the run, or lets it go on, past an event that waits for a key too. Sent before the
// first Load, it makes that run start paused.
func (w *Worker) Pause(paused bool) Ticket {
	return w.send(command{do: func(s *session) error { s.pause(paused); return nil }})
}

// TogglePause stops a moving run and starts a resting one.
func (w *Worker) TogglePause() Ticket {
	return w.onRun(func(s *session) error {
		s.pause(!s.paused && !s.waiting() && !s.run.Done() && s.failure == "")
		return nil
	})
}

// Step pauses the run and makes one update.
func (w *Worker) Step() Ticket {
	return w.onRun(func(s *session) error {
		if !s.run.Done() {
			s.paused, s.released, s.failure = true, s.position(), ""
			s.steps++
		}
		if s.behind() && s.queued(anyCommand) {
			s.seekRun() // so that the next command meets the new point
		}
		return nil
	})
}

// SeekTo makes for a later iteration at full speed, paused or not. It ends a wait for a key, and
// stops at the next.
func (w *Worker) SeekTo(k int) Ticket {
	return w.onRun(func(s *session) error {
		s.released = max(s.released, s.position())
		s.seekTo = min(k, s.nextPause(), s.run.Last())
		return nil
	})
}

// Faster raises the pace, up to flat out.
func (w *Worker) Faster() Ticket {
	return w.onRun(func(s *session) error { s.pacer.faster(s.run.Expected()); return nil })
}

// Slower lowers the pace, down to one update a second.
func (w *Worker) Slower() Ticket {
	return w.onRun(func(s *session) error { s.pacer.slower(s.run.Expected()); return nil })
}

// Undo takes back the last change, fork or restart, and returns to where the run then was.
func (w *Worker) Undo() Ticket { return w.onRun((*session).takeBack) }

// Swap makes one key's change to the lane with this index, or to the noise. An iteration in the
// past forks the run there.
func (w *Worker) Swap(swap presets.Swap, lane, at int) Ticket {
	t := theNoise
	if swap == presets.RaiseStep || swap == presets.LowerStep {
		t = laneTarget(lane)
	}
	return w.onRun(func(s *session) error {
		return s.change(t, at, func(built *presets.Built, k int) []presets.Assignment {
			set, remark := built.Swap(swap, lane, k)
			s.remark(remark, false)
			return set
		})
	})
}

// Set changes settings. Those of the noise and the lanes make an event, as Swap does; the problem,
// the trials, the seed, the iterations and the budget restart the run.
func (w *Worker) Set(set []presets.Assignment, at int) Ticket {
	set = slices.Clone(set)
	return w.onRun(func(s *session) error {
		if slices.ContainsFunc(set, func(a presets.Assignment) bool { return !presets.IsEventKey(a.Key) }) {
			return s.setFromStart(set)
		}
		return s.change(targetOf(set), at, given(set))
	})
}

// Rewrite edits the whole scenario, as adding or removing a lane does, and restarts the run if that changes it.
func (w *Worker) Rewrite(edit func(*presets.Scenario) (*presets.Scenario, error)) Ticket {
	return w.onRun(func(s *session) error { return s.rewrite(edit) })
}

func (w *Worker) onRun(do func(*session) error) Ticket {
	return w.send(command{do: func(s *session) error {
		if s.run == nil {
			return errors.New("no scenario is loaded")
		}
		return do(s)
	}})
}

func (s *session) pause(paused bool) {
	if s.run != nil && s.waiting() && !paused {
		s.released = s.position()
	}
	if s.paused, s.steps = paused, 0; !paused {
		s.failure = ""
	}
}
