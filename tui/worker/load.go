package worker

import (
	"errors"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/presets"
)

// Load starts a scenario, in place of the present one. If that was changed, Undo returns to it.
func (w *Worker) Load(scenario *presets.Scenario) Ticket {
	return w.send(command{supersedes: true, do: func(s *session) error {
		built, err := s.build(scenario)
		if err != nil {
			return err
		}
		s.paused = s.paused && s.run == nil
		return s.open(s.firstBranch(built), 0)
	}})
}

// Reload is Load for a new version of the present scenario's file. If only its words have changed,
// the run goes on; otherwise the old run is the new one's ghost.
func (w *Worker) Reload(scenario *presets.Scenario) Ticket {
	return w.send(command{do: func(s *session) error {
		built, err := s.build(scenario)
		if err != nil {
			return err
		}
		b := s.firstBranch(built)
		if s.run == nil {
			return s.open(b, 0)
		}
		remarks := append([]string{"reloaded " + scenario.Name()}, built.Warnings...)
		if s.branch.edition != asLoaded {
			remarks = append(remarks, "u returns to the run that you changed")
		}
		s.remark(strings.Join(remarks, "; "), false)
		return s.replaceScript(b)
	}})
}

// Fork loads a copy of another worker's run, paused at its frame. A restart keeps the changes
// made there. The copy starts from that worker's last checkpoint, so little is replayed.
func (w *Worker) Fork(from *Frame) Ticket {
	return w.send(command{supersedes: true, do: func(s *session) error {
		if !from.Forkable {
			return errors.New("this run cannot be forked")
		}
		built, err := s.build(from.whole().WithoutComments())
		if err != nil {
			return err
		}
		b := s.firstBranch(built)
		b.playing.loaded, b.playing.start = from.Loaded, from.start // which its captions describe
		b.checkpoints = newCheckpoints(&built.Plan, from.Last, s.options.checkpointMemory(built))
		if from.checkpoint != nil && s.options.Pool.Size() == 1 { // a snapshot suits one number of workers
			b.checkpoints.saved = []*core.Snapshot{from.checkpoint}
		}
		k := from.K
		if from.Status == Finished {
			k++ // as in switchTo
		}
		if err := s.open(b, k); err != nil {
			return err
		}
		s.runs, s.paused, s.pacer.rate = from.Run, from.Status != Waiting, from.Pace
		if s.released = from.K; from.Status == Waiting {
			s.released--
		}
		return nil
	}})
}

func (s *session) firstBranch(built *presets.Built) branch {
	p := &playing{loaded: built.Scenario, first: built.Scenario, start: startOf(built), mostEvents: built.MaxEvents()}
	if s.Resumes(built.Scenario) {
		p.saved = neverSaved
	}
	return branch{script: newScript(built, nil), playing: p}
}

// open leaves the present scenario for another, and makes for iteration k.
func (s *session) open(b branch, k int) error {
	remarks, leave := slices.Clone(b.built.Warnings), s.enter
	if s.run != nil && s.branch.edition != asLoaded {
		remarks, leave = append(remarks, "u returns to the run that you changed"), s.switchTo
	}
	if err := leave(b, restarted, k); err != nil {
		return err
	}
	s.remark(strings.Join(remarks, "; "), false)
	return nil
}
