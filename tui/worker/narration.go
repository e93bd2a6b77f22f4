package worker

import (
	"math"
	"slices"
	"sort"

	"driftscope/presets"
)

// A Narration is a scenario's captions, and how far they are true of the run.
type Narration struct {
	Captions []Caption
	// Until is the iteration at which the user's first change makes this another run than the one
	// that was described. It is −1 if the run differs from its start, and math.MaxInt if not at all.
	Until int

	scenario *presets.Scenario
}

// A Caption is what the events of one iteration say.
type Caption struct {
	K     int
	Say   string
	Pause bool
	User  bool // the user wrote it, and so about the present run
	// Cursor is where the events place the cursor, or Now.
	Cursor int
}

// Mutes reports whether the events at an iteration narrate a run that this no longer is.
func (n *Narration) Mutes(k int) bool {
	i := n.Latest(k)
	return k > n.Until && i >= 0 && n.Captions[i].K == k && !n.Captions[i].User
}

// Latest is the index of the last caption up to an iteration, or −1.
func (n *Narration) Latest(k int) int {
	return sort.Search(len(n.Captions), func(i int) bool { return n.Captions[i].K > k }) - 1
}

// Next is the first caption after an iteration that still holds.
func (n *Narration) Next(k int) (Caption, bool) {
	for _, c := range n.Captions[n.Latest(k)+1:] {
		if c.User || c.K <= n.Until {
			return c, true
		}
	}
	return Caption{}, false
}

// Muted counts the captions that are no longer true.
func (n *Narration) Muted() (count int) {
	for _, c := range n.Captions {
		if n.Mutes(c.K) {
			count++
		}
	}
	return count
}

// truthful leaves out of a scenario the captions that are no longer true, and the views that went with them.
func (n *Narration) truthful(s *presets.Scenario) *presets.Scenario {
	if n.Muted() == 0 {
		return s
	}
	events := s.Events()
	for i, e := range events {
		if n.Mutes(e.At) && !e.User {
			events[i].Say, events[i].View = "", presets.View{}
		}
	}
	told, _ := s.WithEvents(slices.DeleteFunc(events, isEmpty)...) // less cannot be wrong
	return told
}

func narrate(b branch, last int) *Narration {
	present, events := b.built.Scenario, b.events
	n := &Narration{Until: math.MaxInt, scenario: present}
	for _, e := range events {
		if e.User && len(e.Set) > 0 {
			n.Until = min(n.Until, e.At)
		}
		switch latest := len(n.Captions) - 1; {
		case e.Say == "" || e.At > last:
		case latest >= 0 && n.Captions[latest].K == e.At:
			n.Captions[latest].Say += " " + e.Say
		default:
			n.Captions = append(n.Captions, Caption{K: e.At, Say: e.Say, User: e.User, Cursor: Now})
		}
	}
	for _, e := range events {
		if i := n.Latest(e.At); i >= 0 && n.Captions[i].K == e.At {
			c := &n.Captions[i]
			c.Pause = c.Pause || e.Pause
			if k, ok := e.View.Cursor.Number(); ok {
				c.Cursor = int(k)
			}
		}
	}
	if len(n.Captions) > 0 && startOf(b.built) != b.playing.start {
		n.Until = -1
	}
	return n
}

// startOf is the fingerprint of a run without its events.
func startOf(built *presets.Built) string {
	return built.IdentityOf(built.Scenario.At(-1)).Fingerprint()
}

// narration is that of the present branch.
func (s *session) narration() *Narration {
	if present := s.branch.built.Scenario; s.narrated == nil || s.narrated.scenario != present {
		s.narrated = narrate(s.branch, s.run.Last())
	}
	return s.narrated
}

// NextCaption ends a scenario's pause, and hurries on to its next caption or pause, if there is a caption to come.
func (w *Worker) NextCaption() Ticket {
	return w.onRun(func(s *session) error {
		s.released = max(s.released, s.position())
		if next, ok := s.narration().Next(s.position()); ok && !s.run.Done() {
			s.seekTo = min(next.K, s.nextPause())
		}
		return nil
	})
}
