package presets

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/core/schedule"
	"driftscope/core/spelling"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/literal"
	"driftscope/presets/internal/schema"
)

var anneals = map[string]schedule.Anneal{"cosine": schedule.Cosine, "linear": schedule.Linear}

// shape gives a lane what changes along its course: its formulas, its warm-up and annealing, and its own bound.
func (b *Built) shape(lane *core.Lane, a schema.Args) error {
	settings := b.Scenario.settings
	formulaOf := func(key string) core.Varying[float64] {
		p, _ := schema.Find(a.Parameters, key)
		return p.Formula(a.Value(key))
	}
	lane.Batches, lane.FirstBatches = formulaOf("batch"), formulaOf("first_batch")
	if variants := b.fit.MethodOf(a.Given).Variants(a.Arguments, a.Parameters); variants != nil {
		lane.Method.Variants = variants
	}
	own := settings.OwnKeys(a)
	if warmup, anneal := own.Whole("warmup"), anneals[own.Text("anneal")]; warmup > 0 || anneal != schedule.NoAnneal {
		lane.Schedule = schedule.Shaped{Schedule: lane.Schedule, Warmup: warmup, Anneal: anneal}
	}
	if err := b.checkServes(lane.Method, a); err != nil {
		return a.Blame("method", err)
	}
	return b.ownBound(lane, a, own)
}

func (b *Built) ownBound(lane *core.Lane, a schema.Args, own catalogue.Arguments) (err error) {
	switch {
	case own.Has("bound") && !own.Has("bound_metric"):
		return a.Blame("bound", errors.New(`needs the metric that it is on, as in bound_metric = "gap"`))
	case !own.Has("bound"):
		return nil
	}
	lane.Bound, err = catalogue.NewBound(own.Text("bound"), func() core.Metric {
		m, _ := b.Plan.Metrics.Named(own.Text("bound_metric"))
		return m
	})
	return a.Blame("bound", err)
}

// checkBounds refuses a bound on a metric that the scenario lacks.
func (b *Built) checkBounds() error {
	known := slices.DeleteFunc(b.Plan.Metrics.Summary(), func(m core.Metric) bool { return m.Partial }).Names()
	for _, m := range b.moments {
		for i, lane := range m.settings.Lanes {
			if !lane.Has("bound_metric") {
				continue
			}
			a := m.settings.Lane(i).Args(lane)
			if name := m.settings.OwnKeys(a).Text("bound_metric"); name != "" && !slices.Contains(known, name) {
				return a.Blame("bound_metric", fmt.Errorf("unknown name %s; %s", literal.Cite(name), spelling.Suggest(name, known)))
			}
		}
	}
	return nil
}

// checkServes refuses a method that would not end at the stationary points of a problem with a constraint.
func (b *Built) checkServes(m core.Method, lane schema.Args) error {
	settings, constraint := b.Scenario.settings, b.Plan.Problem.Constraint
	if m.Serves(constraint) {
		return nil
	}
	var serving []string
	for _, entry := range settings.Methods() {
		usual := settings.Lane(0).Args(schema.Table{{Key: "method", Value: Text(entry.Name)}})
		if entry.Build(usual.Arguments).Serves(constraint) {
			serving = append(serving, entry.Name)
		}
	}
	why := "has no prox, so it would not find this problem's stationary points"
	switch {
	case m.Serves(&core.Constraint{L1: 1}):
		why = "moves each coordinate by a length of its own, which a prox can follow under l1 and bounds alone"
	case settings.Rule(lane.Text("method")).Library() != "":
	case settings.Rule(lane.Text("method")) != nil:
		why = "never calls prox, which this problem needs: write x = prox(x - t*v, t), where t is the move's own length along v"
	}
	return fmt.Errorf("%s %s. These methods serve: %s", lane.Text("method"), why, strings.Join(serving, ", "))
}
