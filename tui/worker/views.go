package worker

import (
	"slices"

	"driftscope/presets"
)

// A look is a change of view that the user made at an iteration. Looks are kept apart from the
// branches: a fork or an undo leaves the screen as it is, and so must leave them.
type look struct {
	at            int
	before, after presets.View
}

// Look records a change of view at an iteration, for Scenario and Recording. The run is not touched.
func (w *Worker) Look(before, after presets.View, at int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.played) == 0 || after.Since(before).IsZero() {
		return
	}
	p := w.played[len(w.played)-1]
	if p.rewind(at); len(p.looks) > 0 && p.looks[len(p.looks)-1].at == at {
		before, p.looks = p.looks[len(p.looks)-1].before, p.looks[:len(p.looks)-1]
	}
	if !after.Since(before).IsZero() && len(p.looks) < p.mostEvents {
		p.looks = append(p.looks, look{at, before, after})
	}
	signal(w.changes)
}

// rewind makes one look, at iteration k, of all those from k on.
func (p *playing) rewind(k int) {
	if i := slices.IndexFunc(p.looks, func(l look) bool { return l.at >= k }); i >= 0 {
		p.looks = append(p.looks[:i], look{k, p.looks[i].before, p.looks[len(p.looks)-1].after})
	}
}

// scenario is the latest branch's, with an event for each look if there is room for them.
func (p *playing) scenario() *presets.Scenario {
	s := p.latest()
	if len(p.looks) == 0 {
		return s
	}
	events := s.Events()
	for _, l := range p.looks {
		if view := l.after.Since(l.before); !view.IsZero() {
			events = append(events, presets.Event{At: l.at, View: view, User: true})
		}
	}
	if seen, err := s.WithEvents(events...); err == nil {
		return seen
	}
	return s
}

// returnTo takes the looks back with a run that goes to iteration k, or drops them if it starts again.
func (w *Worker) returnTo(p *playing, k int, again bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if p.rewind(k); again {
		p.looks = nil
	}
}
