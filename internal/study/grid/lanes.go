package grid

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"driftscope/core/ladder"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// everyLane begins a key that stands for each lane's own.
const everyLane = "lane.*."

// The step and the mix of every lane. Where a schedule sets them, these keys mean those of the first
// update, and reach them through the lane's scale.
const (
	EveryStep = everyLane + "step"
	EveryMix  = everyLane + "mix"
)

// LaneGroup is the table of the lane with this index, from 0.
func LaneGroup(lane int) string { return "lane." + strconv.Itoa(lane+1) }

// EveryLane is the key of a setting of all lanes.
func EveryLane(name string) string { return everyLane + name }

// OfLanes reports whether a key sets one lane or every lane, and so leaves the problem and the noise alone.
func OfLanes(key string) bool { return strings.HasPrefix(key, "lane.") }

// A Target is the setting that a grid's key moves in one lane.
type Target struct {
	Key     string
	Present catalogue.Value // what the grid's key is now

	scale float64 // the setting for each unit of the grid's value, or 0 if it takes the value itself
}

// Scaled reports whether the setting is not the value asked for, but leads to it.
func (t Target) Scaled() bool { return t.scale != 0 }

// Assign gives the setting that brings the grid's key to v.
func (t Target) Assign(v catalogue.Value) presets.Assignment {
	if x, ok := v.Number(); ok && t.Scaled() && x > 0 {
		v = catalogue.Number(ladder.Significant(x*t.scale, 12))
	}
	return presets.Assignment{Key: t.Key, Value: v}
}

// Target says what a grid's key means to one lane. It reports false for the key of another lane, and
// for a lane.* key that only other lanes have.
func (s Settings) Target(lane int, key string) (Target, bool) {
	name, isEvery := strings.CutPrefix(key, everyLane)
	if !isEvery {
		var number int
		_, err := fmt.Sscanf(key, "lane.%d.", &number)
		f, _ := s.Field(key)
		return Target{Key: key, Present: f.Value}, err != nil || number == lane+1 || number < 1 || number > len(s.Built.Labels)
	}
	var (
		f         presets.Field
		found     bool
		step, mix = s.Rates(lane, 0)
		first     = step
	)
	switch key {
	case EveryStep:
		f, found = s.Step(lane)
	case EveryMix:
		f, found = s.WithRole(LaneGroup(lane), catalogue.RoleMix)
		first = mix
	}
	if now, _ := f.Value.Number(); found && f.Name != name && first > 0 && first < math.Inf(1) {
		return Target{f.Key, catalogue.Number(first), now / first}, true
	}
	own := LaneGroup(lane) + "." + name
	if !found {
		f, found = s.Field(own)
	}
	if found {
		return Target{Key: f.Key, Present: f.Value}, true
	}
	_, elsewhere := s.find(func(f presets.Field) bool { return OfLanes(f.Key) && f.Name == name })
	return Target{Key: own}, !elsewhere // if no lane has it, setting it says what is wrong
}

// For gives the axes that concern one lane.
func (s Settings) For(lane int, axes []Axis) (own []Axis, err error) {
	var keys []string
	for _, axis := range axes {
		target, concerns := s.Target(lane, axis.Key)
		if !concerns {
			continue
		}
		if slices.Contains(keys, target.Key) {
			return nil, &presets.Error{Key: target.Key, Cause: "is in the grid twice"}
		}
		own, keys = append(own, axis), append(keys, target.Key)
	}
	return own, nil
}

// Resolve spells out each set for some lanes, as a scenario takes it: a lane.* key becomes each lane's own.
func (r Runner) Resolve(ctx context.Context, s Settings, lanes []int, sets [][]presets.Assignment) ([][]presets.Assignment, error) {
	isRate := func(a presets.Assignment) bool { return a.Key == EveryStep || a.Key == EveryMix }
	under, applied := s, []presets.Assignment(nil)
	resolved := make([][]presets.Assignment, len(sets))
	for i, set := range sets {
		// The other keys may change a schedule, or what it depends on.
		var others []presets.Assignment
		for _, a := range set {
			if !isRate(a) {
				others = append(others, s.spell(lanes, a)...)
			}
		}
		if !equal(others, applied) && slices.ContainsFunc(set, isRate) {
			built, err := r.Build(ctx, s.Built.Scenario, others, nil)
			if err != nil {
				return nil, err
			}
			under, applied = SettingsOf(built), others
		}
		for _, a := range set {
			if isRate(a) {
				resolved[i] = append(resolved[i], under.spell(lanes, a)...)
			} else {
				resolved[i] = append(resolved[i], s.spell(lanes, a)...)
			}
		}
	}
	return resolved, nil
}

func (s Settings) spell(lanes []int, a presets.Assignment) (set []presets.Assignment) {
	if !strings.HasPrefix(a.Key, everyLane) {
		return []presets.Assignment{a}
	}
	for _, lane := range lanes {
		if target, concerns := s.Target(lane, a.Key); concerns {
			set = append(set, target.Assign(a.Value))
		}
	}
	return set
}
