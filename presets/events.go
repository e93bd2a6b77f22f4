package presets

import (
	"cmp"
	"slices"
)

// An Event happens after v_At is formed and before update At.
type Event struct {
	At    int
	Say   string       // a caption
	Pause bool         // the explorer waits for a key
	Set   []Assignment // keys of the noise and the lanes
	View  View         // what the explorer changes about its view
	// User marks an event made in the explorer rather than read from the
	// scenario's source. It is not saved.
	User bool

	line int
}

// Events returns the events in the order in which they apply.
func (s *Scenario) Events() []Event { return cloneEvents(s.events) }

func cloneEvents(events []Event) []Event {
	events = slices.Clone(events)
	for i := range events {
		e := &events[i]
		e.Set, e.View.Charts = slices.Clone(e.Set), slices.Clone(e.View.Charts)
	}
	return events
}

// WithEvents returns the scenario with these events in place of its own. Those
// at one iteration keep their order.
func (s *Scenario) WithEvents(events ...Event) (*Scenario, error) {
	next := s.clone()
	if err := next.adopt(cloneEvents(events)); err != nil {
		return nil, inFile(s.file, err)
	}
	return next, nil
}

// adopt checks the events, puts their values in canonical form and keeps them.
func (s *Scenario) adopt(events []Event) error {
	if len(events) > maxEvents {
		return tooManyEvents(events[maxEvents].line, len(events), maxEvents)
	}
	slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.At, b.At) })
	s.events = events
	for i, e := range events {
		_, err := eventSection.apply(nil, []Assignment{{"at", Number(float64(e.At))}, {"say", Text(e.Say)}})
		if err != nil {
			return inEvent(i, e, err)
		}
		view, err := viewSection.apply(nil, e.View.table())
		if err != nil {
			return inEvent(i, e, err)
		}
		events[i].View = viewOf(view)
	}
	return s.replay(func(i int, after *Scenario) error {
		events[i].Set = after.canonical(events[i].Set)
		return nil
	})
}

func tooManyEvents(line, count, limit int) error {
	return faultf(line, "event", "there are %d events, and the limit is %d", count, limit)
}

// canonical respells a set that has just given s, with each key once.
func (s *Scenario) canonical(set []Assignment) []Assignment {
	var respelled table
	for _, a := range set {
		key, v := a.Key, Value{}
		if index, short, ok := splitLaneKey(key); ok {
			key, v = laneSection(index).prefix+short, s.lanes[index].get(short)
		} else {
			v = s.noise.get(key[len(noiseSection.prefix):])
		}
		v.line = a.Value.line
		respelled = append(respelled.keep(func(b Assignment) bool { return b.Key != key }), Assignment{key, v})
	}
	return respelled
}

// replay calls visit with the index of each event that sets something, and the
// settings after it.
func (s *Scenario) replay(visit func(i int, after *Scenario) error) error {
	now := s
	for i, e := range s.events {
		if len(e.Set) == 0 {
			continue
		}
		var err error
		if now, err = now.after(e.Set); err == nil {
			err = visit(i, now)
		}
		if err != nil {
			return inEvent(i, e, err)
		}
	}
	return nil
}

// after applies the set of an event. The result has no events.
func (s *Scenario) after(set []Assignment) (*Scenario, error) {
	for _, a := range set {
		if _, _, err := s.route(a); err != nil {
			return nil, err
		}
		if !IsEventKey(a.Key) {
			return nil, faultf(a.Value.line, a.Key, "cannot change in mid-run; an event sets keys of noise and lane.N")
		}
	}
	next, err := s.apply(set)
	if err == nil {
		next.events = nil
	}
	return next, err
}

// At returns the settings in force once the events up to and including k have
// applied, as a scenario with no events. At(-1) gives those before any event.
func (s *Scenario) At(k int) *Scenario {
	now := s.clone()
	now.events = nil
	for _, e := range s.events {
		if e.At > min(k, s.Iterations()) {
			break
		}
		now, _ = now.after(e.Set) // checked when s was made
		now.view = e.View.table().withDefaults(now.view)
	}
	return now
}
