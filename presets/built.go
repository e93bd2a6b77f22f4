package presets

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"sort"

	"driftscope/core"
	"driftscope/presets/internal/fit"
	"driftscope/presets/internal/instance"
	"driftscope/presets/internal/literal"
	"driftscope/presets/internal/schema"
)

// Built is a scenario made ready to run. Treat it as read-only.
type Built struct {
	Scenario *Scenario
	// Plan has one change for each event up to N that sets something.
	Plan   core.Plan
	RankBy core.Metric // what ranks the lanes
	// Stationarity is 0 just at the stationary points: the gradient's norm, unless there is a constraint.
	Stationarity core.Metric
	// Targeted is the metric for which the scenario has a target, or the zero Metric.
	Targeted core.Metric
	Labels   []string // of the lanes, at the start
	Notes    []string // facts for a report, such as how labels were read
	Warnings []string // what is allowed but probably not meant
	// ProblemBytes estimates the problem's share of the memory limit.
	ProblemBytes int64

	instance   *instance.Instance
	optimizers optimizers
	limits     Limits
	fit        fit.Run       // computed defaults follow the first noise, so that no event moves them
	moments    []moment      // the start, then one for each of the plan's changes
	stages     []*core.Stage // likewise
}

// Stages are those of the plan as it was built.
func (b *Built) Stages() []*core.Stage { return b.stages }

// MaxEvents is the most events that WithEvents accepts.
func (b *Built) MaxEvents() int { return b.limits.Events }

// A moment holds the settings in force from an event on.
type moment struct {
	at       int
	event    int // its index, or −1 for the start
	settings *schema.Settings
}

// WithEvents is the build of the scenario with other events. It keeps the very same
// problem, and builds only the events from the first that is new.
func (b *Built) WithEvents(events ...Event) (*Built, error) {
	s, err := b.Scenario.WithEvents(events...)
	if err != nil {
		return nil, err
	}
	if err := b.limits.checkScenario(s); err != nil {
		return nil, schema.InFile(s.file, err)
	}
	old := b.Scenario.events // those that stand as they were share their states
	shared := sort.Search(min(len(old), len(s.events)), func(i int) bool { return old[i].after != s.events[i].after })
	kept := sort.Search(len(b.moments), func(i int) bool { return b.moments[i].event >= shared })
	next := *b
	next.Scenario = s
	next.moments, next.stages, next.Plan.Changes = slices.Clip(b.moments[:kept]), b.stages[:kept], slices.Clip(b.Plan.Changes[:kept-1])
	if err = next.planChanges(); err == nil {
		err = cmp.Or(next.verify(), next.checkBounds())
	}
	if err != nil {
		return nil, schema.InFile(s.file, err)
	}
	next.warn()
	return &next, nil
}

func assemble(s *Scenario, made *instance.Instance, loaded optimizers, limits Limits) (*Built, error) {
	b := &Built{
		Scenario: s, Labels: s.settings.Labels(), Notes: slices.Clone(made.Notes), ProblemBytes: made.Bytes,
		Plan: core.Plan{
			Problem: made.Problem, Iterations: s.Iterations(), Trials: s.Trials(), Seed: s.Seed(),
			Budget: s.Budget(),
		},
		instance: made, optimizers: loaded, limits: limits, moments: []moment{{event: -1, settings: s.settings}},
	}
	b.Plan.DivergeAt, _ = s.settings.Run.Get("diverge_at").Number()
	for _, stage := range []func() error{b.planStart, b.planChanges, b.verify, b.planMetrics, b.checkMetricNames, b.checkBounds} {
		if err := stage(); err != nil {
			return nil, schema.InFile(s.file, err)
		}
	}
	if made.Stride != nil && b.fit.Noise.Standalone && !b.needsEveryPoint() {
		b.Plan.Stride = made.Stride(int(min(float64(s.Iterations()), cmp.Or(s.Budget(), core.MaxIterations))))
		b.Plan.AdaptiveStride = !s.settings.Problem.Has("stride")
	}
	b.warn()
	return b, nil
}

func (b *Built) planStart() (err error) {
	if b.Plan.Noise, b.fit, err = b.noise(b.Scenario.settings.Noise); err != nil {
		return err
	}
	b.Plan.Lanes = make([]core.Lane, len(b.Scenario.settings.Lanes))
	for i, lane := range b.Scenario.settings.Lanes {
		if b.Plan.Lanes[i], err = b.lane(i, lane); err != nil {
			return err
		}
	}
	return nil
}

// planChanges plans the events after the last moment.
func (b *Built) planChanges() error {
	s := b.Scenario
	for i := b.moments[len(b.moments)-1].event + 1; i < len(s.events) && s.events[i].At <= b.Plan.Iterations; i++ {
		if len(s.events[i].Set) == 0 {
			continue
		}
		after := s.stateAfter(i + 1).settings
		change, err := b.change(b.moments[len(b.moments)-1].settings, after)
		if err != nil {
			return s.blame(i, err)
		}
		change.At = s.events[i].At
		b.Plan.Changes, b.moments = append(b.Plan.Changes, change), append(b.moments, moment{change.At, i, after})
	}
	return nil
}

// change builds what differs between two settings. A label is not a difference.
func (b *Built) change(before, after *schema.Settings) (change core.Change, err error) {
	if len(before.Noise.ChangesTo(after.Noise)) > 0 {
		if change.Noise, _, err = b.noise(after.Noise); err != nil {
			return change, err
		}
	}
	change.Lanes = map[int]core.Lane{}
	for i, lane := range after.Lanes {
		if !slices.ContainsFunc(before.Lanes[i].ChangesTo(lane), func(a Assignment) bool { return a.Key != "label" }) {
			continue
		}
		if change.Lanes[i], err = b.lane(i, lane); err != nil {
			return change, err
		}
	}
	return change, nil
}

// noise builds a noise, and gives what lanes are fitted to under it.
func (b *Built) noise(t schema.Table) (core.Noise, fit.Run, error) {
	entry, a := schema.NoiseOf(t), schema.Noise.Args(t)
	n, err := entry.Build(a.Arguments, b.Plan.Problem)
	if err != nil {
		return nil, fit.Run{}, a.Blame("name", err)
	}
	n = withOwnDraws(b.Plan.Problem, n)
	stage, err := instance.StageUnder(b.Plan.Problem, n)
	if err != nil {
		return nil, fit.Run{}, a.Blame("name", err)
	}
	return n, fit.Run{
		Settings: b.Scenario.settings, Problem: b.instance.Scales, Constants: b.instance.Constants,
		Noise: stage.Model, CheapBatches: entry.CheapBatches, Optimizers: b.optimizers.methods,
		Measured: func() core.NoiseModel { return b.instance.MeasureNoise(a, n, stage.Model) },
	}, nil
}

func (b *Built) lane(index int, t schema.Table) (core.Lane, error) {
	settings := b.Scenario.settings
	if err := b.limits.check(settings.Lane(index).Args(t)); err != nil {
		return core.Lane{}, err
	}
	if fault := b.optimizers.faults[settings.MethodOf(t).Name]; fault != nil {
		return core.Lane{}, fault
	}
	a, err := b.fit.Lane(index, t)
	if err != nil {
		return core.Lane{}, err
	}
	lane := core.Lane{
		Method: b.fit.MethodOf(t).Build(a.Arguments), StepScale: a.Number("step_scale"), MixScale: a.Number("mix_scale"),
		Batch: a.Batch("batch"), FirstBatch: a.Batch("first_batch"), Carry: a.Flag("carry"),
		Periodic: isPeriodic(settings, a),
	}
	if a.Text("batch") == literal.Dynamic {
		lane.TargetVariance = a.Number("target_variance")
	}
	if entry := settings.ScheduleOf(t); entry.Build != nil {
		lane.Schedule, err = entry.Build(a.Arguments)
	}
	if err != nil {
		return lane, a.Blame("schedule", err)
	}
	err = b.shape(&lane, a)
	return lane, err
}

var remainder = regexp.MustCompile(`%|\bmod\(`)

// isPeriodic reports whether a lane has a period, or a formula that takes a remainder.
func isPeriodic(s *schema.Settings, lane schema.Args) bool {
	cycles := func(a Assignment) bool { return a.Key != "label" && remainder.MatchString(a.Value.String()) }
	own := s.Rule(lane.Text("method"))
	return lane.Has("period") || slices.ContainsFunc(lane.Given, cycles) || own != nil && remainder.MatchString(s.MethodOf(lane.Given).Formula)
}

// verify evaluates every schedule, so that no fault waits for its event.
func (b *Built) verify() (err error) {
	run, snapshot := b.Plan.Memory() // only now is it known what the methods keep
	if err := b.limits.checkMemory(b.Scenario, b.ProblemBytes, run, snapshot); err != nil {
		return err
	}
	b.stages, err = b.Plan.StagesAfter(b.stages)
	if err == nil {
		err = checkBatches(b.Plan.Problem, b.stages)
	}
	fault, ok := errors.AsType[*core.SettingError](err)
	if !ok {
		return schema.Blame(0, "", err)
	}
	m := b.moments[fault.Change+1]
	if fault.Lane < 0 {
		err = schema.Noise.Args(m.settings.Noise).Blame("name", fault.Err)
	} else {
		err = b.fit.Explain(m.settings.Lane(fault.Lane).Args(m.settings.Lanes[fault.Lane]), fault.Err)
	}
	if m.event >= 0 {
		return b.Scenario.blame(m.event, err)
	}
	return err
}
