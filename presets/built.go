package presets

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/core/schedule"
)

// Built is a scenario made ready to run. Treat it as read-only.
type Built struct {
	Scenario *Scenario
	// Plan has one change for each event up to N that sets something.
	Plan     core.Plan
	Labels   []string // of the lanes, at the start
	Notes    []string // facts for a report, such as how labels were read
	Warnings []string // what is allowed but probably not meant
	// ProblemBytes estimates the problem's share of the memory limit.
	ProblemBytes int64

	instance   *instance
	limits     Limits
	startModel core.NoiseModel // computed defaults follow the first noise, so that no event moves them
	moments    []moment        // the start, then one for each of the plan's changes
}

// A moment holds the settings in force from an event on.
type moment struct {
	at       int
	event    int // its index, or −1 for the start
	settings *Scenario
}

// WithEvents is the build of the scenario with other events. It is quick, and
// keeps the very same problem.
func (b *Built) WithEvents(events ...Event) (*Built, error) {
	s, err := b.Scenario.WithEvents(events...)
	if err != nil {
		return nil, err
	}
	if err := b.limits.checkScenario(s); err != nil {
		return nil, inFile(s.file, err)
	}
	return assemble(s, b.instance, b.limits)
}

func assemble(s *Scenario, made *instance, limits Limits) (*Built, error) {
	b := &Built{
		Scenario: s, Labels: s.labels(), Notes: slices.Clone(made.notes), Warnings: slices.Clone(made.warnings), ProblemBytes: made.bytes,
		Plan:     core.Plan{Problem: made.problem, Iterations: s.Iterations(), Trials: s.Trials(), Seed: s.Seed(), Budget: s.Budget()},
		instance: made, limits: limits, moments: []moment{{event: -1, settings: s.At(-1)}},
	}
	for _, stage := range []func() error{b.planStart, b.planChanges, b.verify} {
		if err := stage(); err != nil {
			return nil, inFile(s.file, err)
		}
	}
	if made.stride != nil && b.startModel.Standalone {
		b.Plan.Stride = made.stride(int(min(float64(s.Iterations()), cmp.Or(s.Budget(), core.MaxIterations))))
	}
	b.warn()
	return b, nil
}

func (b *Built) planStart() (err error) {
	if b.Plan.Noise, b.startModel, err = b.modelled(b.Scenario.noise); err != nil {
		return err
	}
	b.Plan.Lanes = make([]core.Lane, len(b.Scenario.lanes))
	for i, lane := range b.Scenario.lanes {
		if b.Plan.Lanes[i], err = b.lane(i, lane); err != nil {
			return err
		}
	}
	return nil
}

func (b *Built) planChanges() error {
	return b.Scenario.replay(func(i int, after *Scenario) error {
		at := b.Scenario.events[i].At
		if at > b.Plan.Iterations {
			return nil
		}
		change, err := b.change(b.moments[len(b.moments)-1].settings, after)
		change.At = at
		b.Plan.Changes, b.moments = append(b.Plan.Changes, change), append(b.moments, moment{at, i, after})
		return err
	})
}

// change builds what differs between two settings. A label is not a difference.
func (b *Built) change(before, after *Scenario) (change core.Change, err error) {
	if len(before.noise.changesTo(after.noise)) > 0 {
		if change.Noise, err = b.noise(after.noise); err != nil {
			return change, err
		}
	}
	change.Lanes = map[int]core.Lane{}
	for i, lane := range after.lanes {
		if !slices.ContainsFunc(before.lanes[i].changesTo(lane), func(a Assignment) bool { return a.Key != "label" }) {
			continue
		}
		if change.Lanes[i], err = b.lane(i, lane); err != nil {
			return change, err
		}
	}
	return change, nil
}

func (b *Built) noise(t table) (core.Noise, error) {
	a := noiseSection.arguments(t)
	n, err := noiseOf(t).build(a, b.Plan.Problem)
	return n, a.blame("name", err)
}

// modelled builds a noise and describes it.
func (b *Built) modelled(t table) (core.Noise, core.NoiseModel, error) {
	n, err := b.noise(t)
	if err != nil {
		return nil, core.NoiseModel{}, err
	}
	stage, err := stageUnder(b.Plan.Problem, n)
	if err != nil {
		return nil, core.NoiseModel{}, noiseSection.arguments(t).blame("name", err)
	}
	return n, stage.Model, nil
}

func (b *Built) lane(index int, t table) (core.Lane, error) {
	if err := b.limits.check(laneSection(index).arguments(t)); err != nil {
		return core.Lane{}, err
	}
	a, err := b.fitLane(index, t, b.startModel)
	if err != nil {
		return core.Lane{}, err
	}
	lane := core.Lane{
		Method: methodOf(t).build(a), StepScale: a.number("step_scale"), MixScale: a.number("mix_scale"),
		Batch: a.number("batch"), Carry: a.flag("carry"),
	}
	if a.text("batch") == dynamicWord {
		lane.TargetVariance = a.number("target_variance")
	}
	if entry := scheduleOf(t); entry.build != nil {
		lane.Schedule, err = entry.build(a)
	}
	return lane, a.blame("schedule", err)
}

// verify evaluates every schedule, so that no fault waits for its event.
func (b *Built) verify() error {
	_, err := b.Plan.Stages()
	fault, ok := errors.AsType[*core.SettingError](err)
	if !ok {
		return blame(0, "", err)
	}
	m := b.moments[fault.Change+1]
	if fault.Lane < 0 {
		err = noiseSection.arguments(m.settings.noise).blame("name", fault.Err)
	} else {
		err = explain(laneSection(fault.Lane).arguments(m.settings.lanes[fault.Lane]), fault.Err)
	}
	if m.event >= 0 {
		return inEvent(m.event, b.Scenario.events[m.event], err)
	}
	return err
}

// explain blames the engine's refusal of a lane on the setting behind it.
func explain(a arguments, err error) error {
	if missing, ok := errors.AsType[*schedule.MissingError](err); ok {
		return a.blame("schedule", fmt.Errorf("%s: %w; if you know it, declare it as problem.constants.%s",
			scheduleOf(a.given).Name, err, missing.Constant))
	}
	return blame(a.line("schedule"), strings.TrimSuffix(a.prefix, "."), err)
}

func (b *Built) warn() {
	events, n := b.Scenario.events, b.Plan.Iterations
	switch late := slices.IndexFunc(events, func(e Event) bool { return e.At > n }); {
	case late < 0:
	case late == len(events)-1:
		b.Warnings = append(b.Warnings, fmt.Sprintf("the event at %d is past the end of the run (%d iterations), and is ignored", events[late].At, n))
	default:
		b.Warnings = append(b.Warnings, fmt.Sprintf("the %d events from %d on are past the end of the run (%d iterations), and are ignored",
			len(events)-late, events[late].At, n))
	}
	for i, lane := range b.Scenario.lanes {
		if lane.has("target_variance") && b.Plan.Lanes[i].TargetVariance == 0 && len(b.Plan.Changes) == 0 {
			b.Warnings = append(b.Warnings, fmt.Sprintf(`lane %d has a target_variance, which does nothing without batch = "dynamic"`, i+1))
		}
	}
}
