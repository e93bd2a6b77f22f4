package swap

import (
	"slices"

	"driftscope/core/ladder"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/fit"
	"driftscope/presets/internal/literal"
	"driftscope/presets/internal/schema"
)

// batching holds the keys that stay with a lane whatever its method.
var batching = []string{"batch", "target_variance", "carry"}

func isBatching(a schema.Assignment) bool { return slices.Contains(batching, a.Key) }

// recall returns the lane's latest earlier settings that match, with its
// present batching.
func (s Swapper) recall(matches func(schema.Table) bool) schema.Table {
	for _, m := range slices.Backward(s.past) {
		if lane := m.Lanes[s.index]; matches(lane) {
			return slices.Concat(lane.Keep(func(a schema.Assignment) bool { return !isBatching(a) }), s.lane().Keep(isBatching))
		}
	}
	return nil
}

// toMethod gives the lane another method, with its own schedule and a fitted
// step. A label goes, since it would describe the old method.
func (s Swapper) toMethod(name string) (*schema.Settings, error) {
	if lane := s.recall(func(old schema.Table) bool { return s.now.MethodOf(old).Name == name }); lane != nil {
		if _, err := s.try(s.withLane(lane)); err == nil {
			return s.withLane(lane), nil
		}
	}
	m, section := s.now.Methods().Find(name), s.now.Lane(s.index)
	lane := s.lane().Keep(isBatching).With("method", catalogue.Text(name))
	schedule := m.Schedule
	if m.PickSchedule != nil {
		schedule = m.PickSchedule(s.fit.Scales(section.Args(lane)))
	}
	if schedule != "" {
		lane = lane.With("schedule", catalogue.Text(schedule))
	}
	if _, scalable := schema.Find(section.Parameters(lane), "step_scale"); scalable && fit.StepKey(s.now.ScheduleOf(lane)) == "" {
		lane = lane.With("step_scale", catalogue.Text(literal.Auto))
	}
	a, err := s.spelledOut(lane)
	return s.withLane(a.Given), err
}

// spelledOut fills in what a lane leaves to be computed, for the present noise.
func (s Swapper) spelledOut(lane schema.Table) (schema.Args, error) {
	const someMemory = 0.1
	mix := schema.KeyFor(s.now.ScheduleOf(lane).Parameters, catalogue.RoleMix)
	if mix != "" && !lane.Has(mix) && s.now.MethodOf(lane).UsesMix {
		lane = lane.With(mix, catalogue.Number(someMemory))
	}
	a, err := s.fit.Lane(s.index, lane)
	// Batching outlives the method, so a default of it must stay a default.
	return s.now.Lane(s.index).Args(a.Given.Keep(func(set schema.Assignment) bool { return !isBatching(set) || lane.Has(set.Key) })), err
}

// toSchedule gives the lane another schedule, as its paper has it unless its
// step would be far from one that suits the problem.
func (s Swapper) toSchedule(name string) (*schema.Settings, error) {
	m, entry := s.fit.MethodOf(s.lane()), catalogue.Schedules().Find(name)
	ofSchedule := func(lane schema.Table) func(schema.Assignment) bool {
		return func(a schema.Assignment) bool {
			_, own := schema.Find(s.now.ScheduleOf(lane).Parameters, a.Key)
			return own || a.Key == "schedule" || a.Key == "step_scale" || a.Key == "mix_scale"
		}
	}
	lane := s.lane().Keep(func(a schema.Assignment) bool { return !ofSchedule(s.lane())(a) })
	if old := s.recall(func(old schema.Table) bool {
		return s.now.MethodOf(old).Name == m.Name && s.now.ScheduleOf(old).Name == name
	}); old != nil {
		return s.withLane(lane.WithDefaults(old.Keep(ofSchedule(old)))), nil
	}
	if slices.ContainsFunc(entry.Parameters, func(p schema.Parameter) bool { return p.Kind == catalogue.KindFormula }) {
		return nil, nil // its formulas have to be typed
	}
	a, err := s.spelledOut(lane.With("schedule", catalogue.Text(name)))
	if err != nil {
		return nil, err
	}
	first, err := s.fit.FirstStep(a)
	if err != nil {
		return nil, err
	}
	if entry.SelfScaled && !m.IsNormalized() && s.fit.Noise.B == 0 {
		return s.withLane(a.Given), nil
	}
	suited := s.fit.Step(a)
	low, high := suited/4, suited*4
	if !m.IsNormalized() {
		high = min(high, max(suited, s.fit.Scales(a).StableStep()))
	}
	switch {
	case first > high*(1+1e-9):
		a = a.With("step_scale", catalogue.Number(ladder.Floor(high/first)))
	case first < low:
		a = a.With("step_scale", catalogue.Number(nextRound(low/first, 1)))
	}
	return s.withLane(a.Given), nil
}

// Step moves whatever scales the lane's step to the next round number, or the previous one.
func (s Swapper) Step(direction int) (*schema.Settings, string) {
	atStart, _ := s.run.Fit(s.past[0].Noise) // built once already
	a, err := atStart.Lane(s.index, s.lane())
	if err != nil {
		return nil, cause(err)
	}
	key := schema.KeyFor(a.Parameters, catalogue.RoleStep)
	if key == "" {
		return nil, s.now.MethodOf(s.lane()).Name + " has no step to change"
	}
	return s.checked(s.withLane(s.lane().With(key, catalogue.Number(nextRound(a.Number(key), direction)))), "")
}
