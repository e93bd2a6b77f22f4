package worker

import (
	"slices"
	"sync"

	"driftscope/presets"
)

// A playing is one time that a scenario was loaded. All the branches made from it point to it.
type playing struct {
	loaded *presets.Scenario // as it was given; its captions describe this
	start  string            // the fingerprint of that, before any event
	first  *presets.Scenario // what Reset returns to: the same, unless the run is a fork of another's

	// Of its latest branch. The session writes these under Worker.mu.
	latest         func() *presets.Scenario
	edition, saved int
	looks          []look
	mostEvents     int
}

// neverSaved is no edition at all.
const neverSaved = -1

func (p *playing) unsaved() bool { return p.edition != p.saved }
func (p *playing) changed() bool { return p.edition != asLoaded || p.unsaved() }

func (p *playing) worthRecording() bool { return p.changed() || len(p.looks) > 0 }

// record makes a branch's scenario the live one.
func (s *session) record(b branch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	live, last := b.playing, s.run.Last()
	live.edition = b.edition
	live.latest = sync.OnceValue(func() *presets.Scenario { return narrate(b, last).truthful(b.whole()) })
	s.played = slices.DeleteFunc(s.played, func(p *playing) bool {
		kept := p.changed() || s.options.Record && p.worthRecording()
		return p == live || !kept
	})
	if !s.options.Record { // the draft needs only the latest
		s.played = s.played[max(len(s.played)-1, 0):]
	}
	for _, p := range s.played {
		p.latest() // which then lets go of its problem
	}
	s.played = append(s.played, live)
	signal(s.changes)
}

// Changes is signalled when Scenario, Draft or Recording may have changed. It serves one listener.
func (w *Worker) Changes() <-chan struct{} { return w.changes }

// Scenario is the live scenario, with every change made so far, or nil before one has loaded.
func (w *Worker) Scenario() *presets.Scenario {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.played) == 0 {
		return nil
	}
	return w.played[len(w.played)-1].scenario()
}

// Save gives the live scenario to write, and counts it as saved unless that fails.
func (w *Worker) Save(write func(*presets.Scenario) error) error {
	w.mu.Lock()
	live := w.played[len(w.played)-1]
	scenario, edition := live.scenario(), live.edition
	w.mu.Unlock()
	if err := write(scenario); err != nil {
		return err
	}
	w.send(command{do: func(*session) error {
		w.mu.Lock()
		defer w.mu.Unlock()
		live.saved = edition
		return nil
	}})
	return nil
}

// Draft is the last scenario played that has changes, or nil if none has.
func (w *Worker) Draft() (scenario *presets.Scenario, unsaved bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, p := range slices.Backward(w.played) {
		if p.changed() {
			return p.scenario(), p.unsaved()
		}
	}
	return nil, false
}

// Recording lists the scenarios that were changed, the one played last at the end. If none was, it
// is the live scenario alone. It needs Options.Record.
func (w *Worker) Recording() (scenarios []*presets.Scenario) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, p := range w.played {
		if p.worthRecording() || len(w.played) == 1 {
			scenarios = append(scenarios, p.scenario())
		}
	}
	return scenarios
}

// Resumes reports whether a scenario is [Options.Resumed], whose file is not the user's.
func (w *Worker) Resumes(s *presets.Scenario) bool { return s == w.options.Resumed }
