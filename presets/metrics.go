package presets

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/core/method/typed"
	"driftscope/core/spelling"
	"driftscope/presets/internal/literal"
	"driftscope/presets/internal/schema"
)

// planMetrics gives the plan the problem's metrics, the typed ones and the target, in that order.
func (b *Built) planMetrics() error {
	settings := b.Scenario.settings
	tables := schema.Metrics.Args(settings.Metrics)
	typedNames := slices.DeleteFunc(schema.MetricsIn(settings.Metrics), func(name string) bool { return !tables.Has(name + ".value") })
	dress := func(d core.Descriptor) core.Descriptor {
		if label := tables.Text(d.Name + ".label"); label != "" {
			d.Label, d.Short = label, label
		}
		if better := tables.Text(d.Name + ".better"); better != "" {
			d.Higher = better == "higher"
		}
		return d
	}

	offered := slices.Clone(b.instance.Metrics)
	for i, d := range offered {
		if err := schema.CheckMetricName(d.Name); err != nil {
			return schema.Problem.Args(settings.Problem).Blame("metrics", err)
		}
		offered[i] = dress(d)
		if slices.Contains(typedNames, d.Name) {
			offered[i].Name = "" // the file's own hides it
		}
	}
	metrics := core.BuiltIn().WithGauge(b.instance.Gauge, offered...)
	if constraint := b.Plan.Problem.Constraint; constraint != nil {
		_, taken := metrics.Named(core.Stationarity)
		if !taken && !slices.Contains(typedNames, core.Stationarity) {
			metrics = metrics.WithStationarity(constraint)
		}
	}
	for _, name := range typedNames {
		gauge, err := b.typedGauge(tables.Text(name + ".value"))
		if err != nil {
			return tables.Blame(name+".value", err)
		}
		metrics = metrics.WithGauge(gauge, dress(core.Descriptor{Name: name}))
	}
	for _, a := range settings.Metrics {
		name, _, _ := strings.Cut(a.Key, ".")
		if _, found := metrics.Named(name); !found {
			offers := cmp.Or(strings.Join(metrics.Own().Names(), ", "), "none")
			return schema.Faultf(a.Value.Line(), tables.Prefix+name, "has no value, and the problem gives no metric of that name; the scenario has %s", offers)
		}
	}
	for _, a := range settings.Target {
		reachable := slices.DeleteFunc(metrics.Summary(), func(m core.Metric) bool { return !m.Of.IsZero() })
		of, found := reachable.Named(a.Key)
		if !found {
			return schema.Faultf(a.Value.Line(), schema.Target.Prefix+a.Key, "is no metric that a run can reach; %s", spelling.Suggest(a.Key, reachable.Names()))
		}
		level, _ := a.Value.Number()
		metrics, b.Targeted = metrics.WithTarget(of, level), of
	}
	b.Plan.Metrics, b.Stationarity = metrics, core.GradNorm
	if b.Plan.Problem.Constraint != nil {
		b.Stationarity, _ = metrics.Named(core.Stationarity)
	}
	return b.chooseRanking()
}

func (b *Built) chooseRanking() error {
	run := b.Scenario.run()
	if err := b.checkNames(run); err != nil {
		return err
	}
	var given bool
	b.RankBy, given = b.Plan.Metrics.Named(run.Text("rank_by"))
	switch {
	case given:
	case schema.ProblemOf(b.Scenario.settings.Problem).IsBuiltIn() && b.Plan.Problem.Constraint == nil:
		b.RankBy = core.TailGradNorm // the papers' criterion
	default:
		b.RankBy = core.TailGap // a small gradient may be that of a plateau
	}
	return nil
}

// checkMetricNames refuses a table or an event that names a metric which the scenario lacks.
func (b *Built) checkMetricNames() error {
	s := b.Scenario.settings
	tables := []schema.Args{schema.Rates.Args(s.Rates), schema.View.Args(s.View), schema.Figure.Args(s.Figure)}
	for _, a := range tables {
		if err := b.checkNames(a); err != nil {
			return err
		}
	}
	for i, e := range b.Scenario.events {
		if e.User { // the explorer shows only what there is
			continue
		}
		if err := b.checkNames(schema.View.Args(e.View.table())); err != nil {
			return b.Scenario.blame(i, err)
		}
	}
	return nil
}

func (b *Built) checkNames(a schema.Args) error {
	for _, p := range a.Parameters {
		if !p.Open {
			continue
		}
		known := slices.Concat(p.Choices, b.Plan.Metrics.Own().Names())
		for _, name := range a.Texts(p.Name) {
			switch {
			case slices.Contains(known, name):
			case name == core.CallsToTarget:
				return a.Blame(p.Name, errors.New(name+" needs a target, as in target = { grad_norm = 0.01 }"))
			default:
				return a.Blame(p.Name, fmt.Errorf("unknown name %s; %s", literal.Cite(name), spelling.Suggest(name, known)))
			}
		}
	}
	return nil
}

// needsEveryPoint reports whether the scenario asks for a metric that a stride would leave unknown.
func (b *Built) needsEveryPoint() bool {
	asked := slices.Concat([]string{b.RankBy.Name, core.CallsToTarget}, b.Scenario.Figure().Panels, b.Scenario.Rates().Metrics)
	return slices.ContainsFunc(b.Plan.Metrics, func(m core.Metric) bool { return m.Unstrided && slices.Contains(asked, m.Name) })
}

func (b *Built) typedGauge(source string) (core.Gauge, error) {
	var courses []*core.Course
	for _, stage := range b.stages {
		courses = append(courses, stage.Lanes...)
	}
	return typed.NewMetric(source, b.Plan.Problem, courses)
}
