package presets

import (
	"slices"

	"driftscope/core"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/schema"
)

// Lane names what one lane runs.
type Lane struct {
	Label    string // distinct among the scenario's lanes
	Method   string
	Schedule string // "" for a method that takes none
}

// Lanes describes the lanes at the start. For a later moment, see [Scenario.At].
func (s *Scenario) Lanes() []Lane {
	lanes := make([]Lane, len(s.settings.Lanes))
	for i, label := range s.settings.Labels() {
		lanes[i] = Lane{label, s.settings.MethodOf(s.settings.Lanes[i]).Name, s.settings.ScheduleOf(s.settings.Lanes[i]).Name}
	}
	return lanes
}

// AddLane returns the scenario with a new last lane that runs this method with
// its defaults.
func (s *Scenario) AddLane(method string) (*Scenario, error) {
	lane, err := s.settings.Lane(len(s.settings.Lanes)).Apply(nil, []Assignment{{Key: "method", Value: Text(method)}})
	if err != nil {
		return nil, err
	}
	return s.relane(append(slices.Clone(s.settings.Lanes), lane), func(index int) []int { return []int{index} })
}

// DuplicateLane returns the scenario with a copy of the lane with this index,
// from 0, as its last lane. Events that change the lane change its copy too.
func (s *Scenario) DuplicateLane(index int) (*Scenario, error) {
	if err := s.checkLane(index); err != nil {
		return nil, err
	}
	return s.relane(append(slices.Clone(s.settings.Lanes), s.settings.Lanes[index].With("label", catalogue.Value{})), func(old int) []int {
		if old == index {
			return []int{old, len(s.settings.Lanes)}
		}
		return []int{old}
	})
}

// RemoveLane returns the scenario without the lane with this index, from 0,
// and without the changes that events make to it.
func (s *Scenario) RemoveLane(index int) (*Scenario, error) {
	if err := s.checkLane(index); err != nil {
		return nil, err
	}
	return s.relane(slices.Delete(slices.Clone(s.settings.Lanes), index, index+1), func(old int) []int {
		switch {
		case old < index:
			return []int{old}
		case old > index:
			return []int{old - 1}
		}
		return nil
	})
}

func (s *Scenario) checkLane(index int) error {
	if index < 0 || index >= len(s.settings.Lanes) {
		return schema.Faultf(0, "lane", "there is no lane %d", index+1)
	}
	return nil
}

func checkLaneCount(line, count int) error {
	if count < 1 {
		return schema.Faultf(line, "lane", "a scenario needs at least one [[lane]]")
	}
	if count > core.MaxLanes {
		return schema.Faultf(line, "lane", "that makes %d lanes, and the limit is %d", count, core.MaxLanes)
	}
	return nil
}

// relane replaces the lanes; moved gives the new indices of each old one.
func (s *Scenario) relane(lanes []schema.Table, moved func(old int) []int) (*Scenario, error) {
	if err := checkLaneCount(0, len(lanes)); err != nil {
		return nil, err
	}
	var events []Event
	for _, e := range s.events {
		old := e.Set
		e.Set = nil
		for _, a := range old {
			index, short, isLane := schema.SplitLaneKey(a.Key)
			if !isLane {
				e.Set = append(e.Set, a)
				continue
			}
			for _, to := range moved(index) {
				e.Set = append(e.Set, Assignment{Key: s.settings.Lane(to).Prefix + short, Value: a.Value})
			}
		}
		if len(old) == 0 || len(e.Set) > 0 || e.Say != "" || e.Pause || !e.View.IsZero() {
			events = append(events, e)
		}
	}
	next := s.clone()
	next.settings.Lanes = lanes
	next.comments = renumbered(s.comments, "lane", func(number int) int {
		if to := moved(number - 1); number != gone && len(to) > 0 {
			return to[0] + 1
		}
		return gone
	})
	return next.WithEvents(events...)
}
