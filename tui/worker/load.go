package worker

import (
	"errors"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/presets"
)

// A playing is one time that a scenario was loaded. All the branches made from it point to it.
type playing struct {
	loaded *presets.Scenario // as it was given

	// Of its latest branch; guarded by Worker.mu.
	latest     func() *presets.Scenario
	changed    bool
	looks      []look
	mostEvents int
}

func (p *playing) worthKeeping() bool { return p.changed || len(p.looks) > 0 }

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
		b.playing.loaded = from.Loaded // which its captions describe
		b.checkpoints = newCheckpoints(&built.Plan, from.Last, s.options.CheckpointMemory)
		if from.checkpoint != nil && s.options.Pool.Size() == 1 { // a snapshot suits one number of workers
			b.checkpoints.saved = []*core.Snapshot{from.checkpoint}
		}
		if err := s.open(b, from.K); err != nil {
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
	return branch{script: newScript(built, nil), original: built.Scenario, playing: &playing{loaded: built.Scenario, mostEvents: built.MaxEvents()}, asLoaded: true}
}

// open leaves the present scenario for another, and makes for iteration k.
func (s *session) open(b branch, k int) error {
	remarks, leave := slices.Clone(b.built.Warnings), s.enter
	if s.run != nil && !s.branch.asLoaded {
		remarks, leave = append(remarks, "u returns to the run that you changed"), s.switchTo
	}
	if err := leave(b, restarted, k); err != nil {
		return err
	}
	s.remark(strings.Join(remarks, "; "), false)
	return nil
}

// record makes a branch's scenario the live one.
func (w *Worker) record(b branch) {
	w.mu.Lock()
	defer w.mu.Unlock()
	b.playing.latest, b.playing.changed = b.whole, !b.asLoaded
	w.played = slices.DeleteFunc(w.played, func(p *playing) bool { return p == b.playing || !p.worthKeeping() || !w.options.Record })
	w.played = append(w.played, b.playing)
}

// Scenario is the live scenario, with every change made so far, or nil before one has loaded.
func (w *Worker) Scenario() *presets.Scenario {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.played) == 0 {
		return nil
	}
	return w.played[len(w.played)-1].scenario()
}

// Recording lists the scenarios that were changed, the one played last at the end. If none was, it
// is the live scenario alone. It needs Options.Record.
func (w *Worker) Recording() (scenarios []*presets.Scenario) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, p := range w.played {
		if p.worthKeeping() || len(w.played) == 1 {
			scenarios = append(scenarios, p.scenario())
		}
	}
	return scenarios
}
