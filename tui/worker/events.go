package worker

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"sync"

	"driftscope/presets"
)

// lookAhead is how many of the events to come are built at once. A change alters the settings that
// every later event meets, so building them all would make a key's cost grow with their number.
const lookAhead = 16

// A script is a scenario's events, built as far as the run needs them.
type script struct {
	built  *presets.Built
	events []presets.Event          // all of them, in order; not to be changed
	later  []presets.Event          // the last of those, which built does not have and are not yet checked
	whole  func() *presets.Scenario // with the later events too; any goroutine may call it
	pauses []int
}

func newScript(built *presets.Built, later []presets.Event) script {
	events := append(built.Scenario.Events(), later...)
	sc := script{built: built, events: events, later: events[len(events)-len(later):]}
	for i := range events {
		if e := &events[i]; e.Pause {
			sc.pauses = append(sc.pauses, e.At)
		}
	}
	sc.whole = sync.OnceValue(func() *presets.Scenario {
		if len(later) > 0 {
			if all, _, err := fitEvents(built, slices.Clone(events), later[0].At); err == nil {
				return all.Scenario
			}
		}
		return built.Scenario
	})
	return sc
}

func (sc script) identity() presets.Identity { return sc.built.IdentityOf(sc.whole()) }

// sameRun reports whether two scripts give the same numbers.
func (sc script) sameRun(other script) bool {
	// The digest of a model's file does not cover the modules that it imports.
	reloaded := sc.built.Plan.Problem != other.built.Plan.Problem && readsFiles(sc.built.Scenario)
	return !reloaded && sc.identity().Fingerprint() == other.identity().Fingerprint()
}

// rescript builds a scenario with other events, which are in order, as far as a few past iteration
// k. Those from an iteration on give way to what the user has just done.
func (s *session) rescript(settings *presets.Built, events []presets.Event, from, k int) (script, error) {
	n := len(events)
	if last := countUpTo(events, k) + lookAhead; last < n && n <= settings.MaxEvents() {
		n = countUpTo(events, events[last].At)
	}
	built, remark, err := fitEvents(settings, events[:n], from)
	if err != nil {
		return script{}, err
	}
	s.remark(remark, false)
	return newScript(built, events[n:]), nil
}

func countUpTo(events []presets.Event, k int) int {
	return sort.Search(len(events), func(i int) bool { return events[i].At > k })
}

// extended has built the events up to and including iteration k.
func (s *session) extended(sc script, k int) script {
	if len(sc.later) == 0 || sc.later[0].At > k {
		return sc
	}
	longer, err := s.rescript(sc.built, slices.Clone(sc.events), sc.later[0].At, k)
	if err != nil {
		s.remark(fmt.Sprintf("the events from %d on are dropped: %v", sc.later[0].At, err), true)
		return newScript(sc.built, nil)
	}
	return longer
}

// horizon builds the events that the run is about to meet, and gives the iteration up to which it
// may go.
func (s *session) horizon() int {
	b := &s.branch
	if longer := s.extended(b.script, s.run.K()+1); longer.built != b.built || len(longer.later) != len(b.later) {
		b.script = longer
		s.setStages(b.built)
		s.record(*b)
	}
	if len(b.later) == 0 {
		return s.run.Last() + 1
	}
	return b.later[0].At - 1
}

// fitEvents builds the events. In those from an iteration on, an assignment that no longer makes
// sense is dropped, with a remark.
func fitEvents(settings *presets.Built, events []presets.Event, from int) (built *presets.Built, remark string, err error) {
	for {
		built, err = settings.WithEvents(events...)
		fault, ok := errors.AsType[*presets.Error](err)
		if !ok || fault.Event == 0 || events[fault.Event-1].At < from || len(events[fault.Event-1].Set) == 0 {
			return built, remark, err
		}
		e := &events[fault.Event-1]
		rest := slices.DeleteFunc(slices.Clone(e.Set), func(a presets.Assignment) bool { return a.Key == fault.Key })
		what := fault.Key
		if len(rest) == len(e.Set) {
			rest, what = nil, "anything"
		}
		e.Set = rest
		remark = fmt.Sprintf("the event at %d no longer sets %s, which would not fit now", e.At, what)
	}
}
