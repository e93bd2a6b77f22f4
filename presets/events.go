package presets

import (
	"cmp"
	"reflect"
	"slices"
	"sort"
	"strings"

	"driftscope/presets/catalogue"
	"driftscope/presets/internal/schema"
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

	line  int
	after *eventState // nil outside a scenario
}

// Events returns the events in the order in which they apply.
func (s *Scenario) Events() []Event { return cloneEvents(s.events) }

func cloneEvents(events []Event) []Event {
	events = slices.Clone(events)
	for i := range events {
		e := &events[i]
		e.Set, e.View.Charts, e.after = slices.Clone(e.Set), slices.Clone(e.View.Charts), nil
	}
	return events
}

// WithEvents returns the scenario with these events in place of its own. Those
// at one iteration keep their order. Only those from the first that is new are checked.
func (s *Scenario) WithEvents(events ...Event) (*Scenario, error) {
	next := *s
	if err := next.adopt(slices.Clone(events)); err != nil {
		return nil, schema.InFile(s.file, err)
	}
	return &next, nil
}

// An eventState is how things stand after an event.
type eventState struct {
	start    *schema.Settings // before any event; the rest holds for these alone
	settings *schema.Settings // only the noise and the lanes count
	view     schema.Table     // what the events so far have said of the view
	bytes    int              // of the events so far, when written
}

// adopt checks the events, puts their values in canonical form and keeps them.
func (s *Scenario) adopt(events []Event) error {
	if len(events) > maxEvents {
		return tooManyEvents(events[maxEvents].line, len(events), maxEvents)
	}
	slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.At, b.At) })
	known := 0
	if len(s.events) > 0 && s.events[0].after.start == s.settings {
		known = sharedEvents(s.events, events)
	}
	for i := range known {
		events[i].Set, events[i].View, events[i].after = s.events[i].Set, s.events[i].View, s.events[i].after
	}
	s.events = events
	for i := known; i < len(events); i++ {
		state, err := events[i].apply(s.stateAfter(i))
		if err != nil {
			return s.blame(i, err)
		}
		events[i].after = &state
	}
	return s.checkWritten(s.stateAfter(len(events)).bytes)
}

// sharedEvents counts the events with which two lists begin alike.
func sharedEvents(a, b []Event) int {
	n := 0
	for n < min(len(a), len(b)) && a[n].equal(&b[n]) {
		n++
	}
	return n
}

func (e *Event) equal(f *Event) bool {
	same := func(a, b Assignment) bool { return a.Key == b.Key && a.Value.Equal(b.Value) }
	return e.At == f.At && e.Say == f.Say && e.Pause == f.Pause &&
		slices.EqualFunc(e.Set, f.Set, same) && reflect.DeepEqual(&e.View, &f.View)
}

// stateAfter is how things stand after the first n events.
func (s *Scenario) stateAfter(n int) eventState {
	if n == 0 {
		return eventState{start: s.settings, settings: s.settings}
	}
	return *s.events[n-1].after
}

// apply checks the event and makes it canonical.
func (e *Event) apply(state eventState) (eventState, error) {
	_, err := schema.Event.Apply(nil, []Assignment{{Key: "at", Value: catalogue.Number(float64(e.At))}, {Key: "say", Value: Text(e.Say)}})
	if err != nil {
		return state, err
	}
	view, err := schema.View.Apply(nil, e.View.table())
	if err != nil {
		return state, err
	}
	if e.View = viewOf(view); len(view) > 0 {
		state.view = view.WithDefaults(state.view)
	}
	if len(e.Set) > 0 {
		if state.settings, err = state.settings.After(e.Set); err != nil {
			return state, err
		}
		e.Set = canonical(state.settings, e.Set)
	}
	var written strings.Builder
	e.write(&written)
	state.bytes += written.Len()
	return state, nil
}

func tooManyEvents(line, count, limit int) error {
	return schema.Faultf(line, "event", "there are %d events, and the limit is %d", count, limit)
}

// canonical respells a set that has just given s, with each key once.
func canonical(s *schema.Settings, set []Assignment) []Assignment {
	var respelled schema.Table
	for _, a := range set {
		var v catalogue.Value
		key := a.Key
		if index, short, ok := schema.SplitLaneKey(key); ok {
			key, v = s.Lane(index).Prefix+short, s.Lanes[index].Get(short)
		} else {
			v = s.Noise.Get(key[len(schema.Noise.Prefix):])
		}
		respelled = append(respelled.Keep(func(b Assignment) bool { return b.Key != key }), Assignment{Key: key, Value: v.AtLine(a.Value.Line())})
	}
	return respelled
}

// At returns the settings in force once the events up to and including k have
// applied, as a scenario with no events. At(-1) gives those before any event.
func (s *Scenario) At(k int) *Scenario {
	state := s.stateAfter(sort.Search(len(s.events), func(i int) bool { return s.events[i].At > min(k, s.Iterations()) }))
	now := s.settings.Clone()
	now.Noise, now.Lanes, now.View = state.settings.Noise, slices.Clone(state.settings.Lanes), state.view.WithDefaults(now.View)
	return &Scenario{file: s.file, dir: s.dir, origin: s.origin, settings: now, comments: s.comments}
}

// blame makes err a fault of the event with this index.
func (s *Scenario) blame(event int, err error) error {
	return schema.InEvent(event, s.events[event].At, s.events[event].line, err)
}
