package grid

import (
	"context"
	"math"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// Settings are those with which a built scenario starts, computed defaults included.
type Settings struct {
	Built  *presets.Built
	Fields []presets.Field
	Stages []*core.Stage
}

// SettingsOf reads a built scenario's settings.
func SettingsOf(built *presets.Built) Settings {
	return Settings{built, built.Fields(-1), built.Stages()}
}

// Start builds the scenario that a grid departs from. One that lacks what the grid supplies, such as a
// constant, is given the grid's first values. progress may be nil.
func (r Runner) Start(ctx context.Context, s *presets.Scenario, axes []Axis, progress presets.Progress) (Settings, error) {
	built, err := r.Builder.Build(ctx, s, progress)
	if err == nil && gridImpliesSampling(built, axes) {
		built, err = r.Build(ctx, s, []presets.Assignment{{Key: "noise.name", Value: presets.Text("sampling")}}, progress)
	}
	if err == nil {
		return SettingsOf(built), nil
	}
	var first []presets.Assignment
	for _, axis := range axes {
		if !strings.HasPrefix(axis.Key, everyLane) {
			first = append(first, presets.Assignment{Key: axis.Key, Value: axis.Values[0]})
		}
	}
	if len(first) > 0 {
		built, err = r.Build(ctx, s, first, progress)
	}
	if err != nil {
		return Settings{}, err
	}
	return SettingsOf(built), nil
}

// gridImpliesSampling reports whether the cells' batches will mean sampling. What they are compared with must then meet it too.
func gridImpliesSampling(built *presets.Built, axes []Axis) bool {
	isBatch := func(a Axis) bool { return OfLanes(a.Key) && strings.HasSuffix(a.Key, ".batch") }
	if built.Plan.Problem.Rows() == 0 || !slices.ContainsFunc(axes, isBatch) {
		return false
	}
	noise, _ := SettingsOf(built).Field("noise.name")
	return noise.IsDefault
}

// Lanes lists the index of every lane.
func (s Settings) Lanes() []int {
	lanes := make([]int, len(s.Built.Labels))
	for i := range lanes {
		lanes[i] = i
	}
	return lanes
}

// SetInMidRun reports whether an event sets a key, and so overrides a grid's value.
func (s Settings) SetInMidRun(key string) bool {
	return slices.ContainsFunc(s.Built.Scenario.Events(), func(e presets.Event) bool {
		return slices.ContainsFunc(e.Set, func(a presets.Assignment) bool { return a.Key == key })
	})
}

// Field finds a setting by its key.
func (s Settings) Field(key string) (presets.Field, bool) {
	return s.find(func(f presets.Field) bool { return f.Key == key })
}

// WithRole finds the first setting of a group, such as "noise", that has one of these roles.
func (s Settings) WithRole(group string, roles ...catalogue.Role) (presets.Field, bool) {
	return s.find(func(f presets.Field) bool { return f.Group == group && slices.Contains(roles, f.Role) })
}

func (s Settings) find(matches func(presets.Field) bool) (presets.Field, bool) {
	if i := slices.IndexFunc(s.Fields, matches); i >= 0 {
		return s.Fields[i], true
	}
	return presets.Field{}, false
}

// Step finds the setting to which a lane's step is proportional. Its Value is a number.
func (s Settings) Step(lane int) (presets.Field, bool) {
	// A scale that is fitted would undo a change to any other.
	if f, fitted := s.find(func(f presets.Field) bool {
		_, isWord := f.Value.Text()
		return f.Group == LaneGroup(lane) && f.Role == catalogue.RoleStep && isWord
	}); fitted {
		f.Value = catalogue.Number(s.Stages[0].Lanes[lane].StepScale)
		return f, true
	}
	return s.WithRole(LaneGroup(lane), catalogue.RoleStep)
}

// Rates gives a lane's step and mix at update k, the mix before it is capped at 1. Both are NaN for
// a method that sets its own.
func (s Settings) Rates(lane, k int) (step, mix float64) {
	course := s.Stages[0].Lanes[lane]
	if course.Method.Tuner != nil {
		return math.NaN(), math.NaN()
	}
	rates, _ := course.Schedule.Rates(course.Conditions) // checked when it was built
	step, mix = rates.At(min(k, course.Conditions.N))
	return step * course.StepScale, mix * course.MixScale
}
