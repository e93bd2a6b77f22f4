package tune

import (
	"context"
	"math"
	"regexp"
	"slices"

	"driftscope/internal/study/grid"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// This file decides which of a lane's keys an automatic search varies, and over what.

var (
	epsilonName = regexp.MustCompile(`(?i)(^|_)eps(ilon)?(_|\d*$)`)
	stepName    = regexp.MustCompile(`(?i)^(lr|learning_rate|step_?size|eta|gamma|alpha)$`)
)

// scalesOf lists what is searched of a lane, the step first: the keys of its grids, and those of its
// own `search`, or else the usual ones.
func (s *Search) scalesOf(ctx context.Context, r *Ranking) (scales []scale) {
	declared, searched := s.start.Built.Scenario.Search(r.Lane)
	if !searched {
		return nil
	}
	var settings []string // that the scales move
	add := func(c scale) {
		target, _ := s.start.Target(r.Lane, c.key)
		if !slices.Contains(settings, target.Key) {
			scales, settings = append(scales, c), append(settings, target.Key)
		}
	}
	for _, axis := range r.axes {
		target, _ := s.start.Target(r.Lane, axis.Key)
		add(listedScale(axis.Key, axis.Values, target.Present))
	}
	for _, a := range declared {
		add(s.declaredScale(r.Lane, a))
	}
	for i := range scales {
		scales[i].isNamed = true
	}
	if declared == nil {
		for _, c := range s.usualScales(ctx, r.Lane) {
			add(c)
		}
	}
	if i := slices.Index(settings, s.stepKey(r.Lane)); i > 0 {
		step := scales[i]
		scales = slices.Insert(slices.Delete(scales, i, i+1), 0, step)
	}
	return scales
}

// declaredScale reads one key of a lane's `search`. Two numbers are a range, and any other list is the values to try.
func (s *Search) declaredScale(lane int, a presets.Assignment) scale {
	target, _ := s.start.Target(lane, grid.EveryLane(a.Key)) // which reaches a schedule's step or mix through its scale
	f, _ := s.start.Field(target.Key)
	if isNumber(target.Present) {
		f.Value = target.Assign(target.Present).Value
	}
	values, isList := a.Value.List()
	if !isList {
		values = []catalogue.Value{a.Value}
	}
	settings := make([]catalogue.Value, len(values))
	for i, v := range values {
		settings[i] = target.Assign(v).Value
	}
	if low, high, isRange := presets.SearchRange(catalogue.List(settings...)); isRange {
		return rangeScale(f, low, high)
	}
	return listedScale(f.Key, settings, f.Value)
}

// usualScales are those of the step, the mix, the method's parameters and anneal.
func (s *Search) usualScales(ctx context.Context, lane int) (scales []scale) {
	group := grid.LaneGroup(lane)
	if step, found := s.stepScale(ctx, lane); found {
		scales = append(scales, step)
	}
	if mix, found := s.start.WithRole(group, catalogue.RoleMix); found && isNumber(mix.Value) {
		scales = append(scales, s.mixScale(lane, mix))
	}
	for _, f := range s.parameters(lane) {
		scales = append(scales, numberScale(f))
	}
	_, readsStep := s.start.Step(lane)
	if anneal, found := s.start.Field(group + ".anneal"); found && readsStep && anneal.Kind == catalogue.KindName {
		var choices []catalogue.Value
		for _, name := range anneal.Choices {
			choices = append(choices, presets.Text(name))
		}
		scales = append(scales, listedScale(anneal.Key, choices, anneal.Value))
	}
	return scales
}

// parameters are the method's numbers, but for batches and epsilons, and a schedule's main one.
func (s *Search) parameters(lane int) []presets.Field {
	return slices.DeleteFunc(s.fieldsOf(lane), func(f presets.Field) bool {
		isTuned := s.isOfMethod(lane, f) && f.Role == 0 && !epsilonName.MatchString(f.Name)
		return !isNumber(f.Value) || !isTuned && f.Role != catalogue.RoleMain
	})
}

func (s *Search) fieldsOf(lane int) []presets.Field {
	return slices.DeleteFunc(slices.Clone(s.start.Fields), func(f presets.Field) bool { return f.Group != grid.LaneGroup(lane) })
}

func (s *Search) isOfMethod(lane int, f presets.Field) bool {
	scenario := s.start.Built.Scenario
	methods, name := scenario.Methods(), scenario.Lanes()[lane].Method
	method := methods[slices.IndexFunc(methods, func(e catalogue.Entry) bool { return e.Name == name })]
	return slices.ContainsFunc(method.Parameters, func(p catalogue.Parameter) bool { return p.Name == f.Name })
}

// stepKey is the key of a lane's step. A rule that reads none has its own among its parameters: one
// with the name of a step, or else the first that is no rate of decay. With none it is "".
func (s *Search) stepKey(lane int) string {
	if f, found := s.start.Step(lane); found {
		return f.Key
	}
	sizes := slices.DeleteFunc(s.parameters(lane), func(f presets.Field) bool { return numberScale(f).spacing != byRatio })
	if len(sizes) == 0 {
		return ""
	}
	return sizes[max(0, slices.IndexFunc(sizes, func(f presets.Field) bool { return stepName.MatchString(f.Name) }))].Key
}

// stepScale centres on the step that is fitted to the problem, so that a lane gains nothing from a
// better first guess than another's.
func (s *Search) stepScale(ctx context.Context, lane int) (_ scale, found bool) {
	f, found := s.start.Step(lane)
	if !found {
		return scale{}, false
	}
	c, fit := numberScale(f), presets.Assignment{Key: f.Key}
	if len(f.Choices) > 0 {
		fit.Value = presets.Text(f.Choices[0])
	}
	built, err := s.runner.Build(ctx, s.choosing, []presets.Assignment{fit}, nil)
	if err == nil { // some steps have no default
		fitted, _ := grid.SettingsOf(built).Step(lane)
		x, _ := fitted.Value.Number()
		c.usual = c.allowed.around(c.place(x), usualWidth)
	}
	return c, true
}

// mixScale stops where the mix is capped at 1, and where it is so far below 1/N as to be none.
func (s *Search) mixScale(lane int, f presets.Field) scale {
	c, n := numberScale(f), s.start.Stages[0].Lanes[lane].Conditions.N
	x, _ := f.Value.Number()
	_, first := s.start.Rates(lane, 0)
	_, last := s.start.Rates(lane, n)
	if first > 0 && last > 0 {
		c.allowed.high = min(c.allowed.high, math.Log10(x/min(first, last)))
		c.allowed.low = max(c.allowed.low, math.Floor(math.Log10(x/max(first, last)/float64(n)))-1)
		c.at, c.usual = c.allowed.clamp(c.at), c.allowed.around(c.allowed.high, usualWidth)
	}
	return c
}

// held lists the settings of a lane that shape its result, and that no cell changes.
func (s *Search) held(r *Ranking) (held []presets.Assignment) {
	for _, f := range s.fieldsOf(r.Lane) {
		searched := slices.ContainsFunc(r.Cells[0].Set, func(a presets.Assignment) bool { return a.Key == f.Key })
		isRate := f.Role != 0 && (!f.IsDefault || f.Name == "batch" || !f.Value.Equal(catalogue.Number(1)))
		shapes := s.isOfMethod(r.Lane, f) || isRate || slices.Contains([]string{"schedule", "anneal", "warmup"}, f.Name)
		if shapes && !searched && !f.Value.IsZero() {
			held = append(held, presets.Assignment{Key: f.Key, Value: f.Value})
		}
	}
	return held
}

func isNumber(v catalogue.Value) bool {
	_, ok := v.Number()
	return ok
}
