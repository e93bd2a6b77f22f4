// Package fit computes the defaults of a lane that depend on the problem: its step, above all.
package fit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"driftscope/core"
	"driftscope/core/ladder"
	"driftscope/core/schedule"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/literal"
	"driftscope/presets/internal/schema"
)

// A Run is what lanes are fitted to.
type Run struct {
	Settings  *schema.Settings
	Problem   func() catalogue.Scales // as Measure gives them; called only if need be
	Constants core.Constants          // the problem's, with Δ and R

	Noise        core.NoiseModel
	Measured     func() core.NoiseModel // as MeasureNoise gives it; called only if need be
	CheapBatches bool

	Optimizers map[string]catalogue.Method // the entries of those from libraries, once loaded
}

// MethodOf is the entry of a lane's method, ready to run on this problem.
func (r Run) MethodOf(lane schema.Table) catalogue.Method {
	m := r.Settings.MethodOf(lane)
	if loaded, ok := r.Optimizers[m.Name]; ok {
		return loaded
	}
	return m
}

// Scales describe what the lane with these arguments faces.
func (r Run) Scales(a schema.Args) catalogue.Scales {
	a = r.atStart(a)
	s, run := r.Problem(), schema.Run.Args(r.Settings.Run)
	s.Noise, s.CheapBatches, s.N, s.Batch = r.Measured(), r.CheapBatches, run.Number("iterations"), cmp.Or(a.Batch("batch"), 1)
	if r.Noise.Exact(s.Batch) {
		s.Noise = core.NoiseModel{}
	}
	if a.Text("batch") == literal.Dynamic {
		if s.TargetVariance = a.Number("target_variance"); s.TargetVariance == 0 {
			target, _ := schema.Find(a.Parameters, "target_variance")
			s.TargetVariance = target.Fit(s)
		}
	}
	if budget := run.Number("budget"); budget > 0 {
		batch := s.Batch
		if s.TargetVariance > 0 {
			batch = max(1, core.Ceil(s.Noise.Variance(s.Distance*s.Distance)/s.TargetVariance))
		}
		s.N = max(1, min(s.N, math.Floor(budget/r.Noise.Billed(batch))))
	}
	return s
}

// Lane gives a lane's arguments with the computed defaults, and "auto", replaced by numbers.
func (r Run) Lane(index int, lane schema.Table) (schema.Args, error) {
	a := r.Settings.Lane(index).Args(lane)
	for _, p := range a.Parameters {
		if p.Fit != nil && !a.Has(p.Name) {
			a = a.With(p.Name, catalogue.Number(p.Fit(r.Scales(a))))
		}
	}
	if key := StepKey(r.Settings.ScheduleOf(lane)); key != "" && !a.Has(key) {
		a = a.With(key, catalogue.Number(ladder.Floor(r.Step(a))))
	}
	if a.Text("step_scale") == literal.Auto {
		first, err := r.FirstStep(a)
		if err != nil {
			return a, err
		}
		a = a.With("step_scale", catalogue.Number(ladder.Floor(r.Step(a)/first)))
	}
	return a, nil
}

// StepKey names the number that is a schedule's step, or is "" if it has none.
func StepKey(s catalogue.Schedule) string { return schema.KeyFor(s.Parameters, catalogue.RoleStep) }

// Step is the step that suits a lane's method.
func (r Run) Step(a schema.Args) float64 {
	return r.MethodOf(a.Given).Step(r.Scales(a), r.atStart(a).Arguments)
}

// atStart gives the settings that are formulas their first values, to which defaults are fitted.
func (r Run) atStart(a schema.Args) schema.Args {
	run := schema.Run.Args(r.Settings.Run)
	n := min(run.Number("iterations"), cmp.Or(run.Number("budget"), core.MaxIterations))
	return a.AtStart(core.Conditions{N: int(n), Constants: r.Constants, Noise: r.Noise})
}

// FirstStep is a lane's step at k = 0 before step_scale, or 1 if the method sets its own.
func (r Run) FirstStep(a schema.Args) (float64, error) {
	entry := r.Settings.ScheduleOf(a.Given)
	if entry.Build == nil {
		return 1, nil
	}
	rule, err := entry.Build(a.Arguments)
	if err != nil {
		return 0, a.Blame("schedule", err)
	}
	rates, err := rule.Rates(core.Conditions{N: int(r.Scales(a).N), Constants: r.Constants, Noise: r.Noise})
	if err != nil {
		return 0, r.Explain(a, err)
	}
	step, _ := rates.At(0)
	return step, nil
}

// Explain blames the engine's refusal of a lane on the setting behind it.
func (r Run) Explain(a schema.Args, err error) error {
	if missing, ok := errors.AsType[*schedule.MissingError](err); ok {
		return a.Blame("schedule", fmt.Errorf("%s: %w; if you know it, declare it as problem.constants.%s",
			r.Settings.ScheduleOf(a.Given).Name, err, missing.Constant))
	}
	return schema.Blame(a.Line("schedule"), strings.TrimSuffix(a.Prefix, "."), err)
}
