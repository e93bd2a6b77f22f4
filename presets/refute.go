package presets

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/presets/internal/instance"
	"driftscope/presets/internal/schema"
)

// minimizerSlack is the share of the way down from f(x0) by which f may fall below its value at a
// declared minimizer, whose coordinates are often rounded.
const minimizerSlack = 1e-3

// AtStart gives f − f*, or f while f* is unknown, and ‖∇f‖ at x_0.
func (b *Built) AtStart() (gap, gradNorm float64) {
	return b.instance.AtStart - b.fStar(), b.instance.StartGradNorm
}

// FStart is f(x_0).
func (b *Built) FStart() float64 { return b.instance.AtStart }

// StartNorm is ‖x_0‖.
func (b *Built) StartNorm() float64 { return b.instance.StartNorm }

// fStar is what the gaps are measured from.
func (b *Built) fStar() float64 {
	if fStar := b.Plan.Problem.Constants.FStar; fStar.Known {
		return fStar.Value
	}
	return 0
}

// A Refutation says that f fell below a declared f*, or below its value at a declared minimizer. A
// result that rests on either is wrong, so whoever meets this error starts again from [Refutation.Drop].
type Refutation struct {
	keys  []string
	notes []string
}

func (r *Refutation) Error() string { return strings.Join(r.notes, "; ") }

// Drop returns the scenario without the refuted keys. Its builds say so among their warnings.
func (r *Refutation) Drop(s *Scenario) (*Scenario, error) {
	var set []Assignment
	for _, key := range r.keys {
		if s.settings.Problem.Has(key) {
			set = append(set, Assignment{Key: schema.Problem.Prefix + key})
		}
	}
	if set == nil { // a grid's value, which would come back
		return nil, &Error{Cause: r.Error() + "; leave it out of the grid"}
	}
	dropsFStar := slices.ContainsFunc(r.keys, func(key string) bool { return strings.HasSuffix(key, "f_star") })
	for _, a := range s.settings.Target {
		if m, found := core.BuiltIn().Named(a.Key); found && m.IsGap() && dropsFStar {
			return nil, &Error{File: s.file, Line: a.Value.Line(), Key: schema.Target.Prefix + a.Key, Cause: r.Error() + "; the target is measured from it, so correct f_star"}
		}
	}
	next, err := s.With(set...)
	if err != nil {
		return nil, err
	}
	next.dropped = slices.Concat(s.dropped, r.notes)
	return next, nil
}

// Refuted returns a [*Refutation] if a lane's report contradicts what the scenario declares, or else nil.
func (b *Built) Refuted(r core.Report) error {
	return refute(b.Scenario, b.instance, r.LeastGap+b.fStar())
}

func refute(s *Scenario, made *instance.Instance, lowest float64) error {
	var r Refutation
	declared, p := s.settings.Problem, made.Problem
	fStar := p.Constants.FStar
	rounding := p.Rounding() * (math.Abs(fStar.Value) + math.Abs(made.AtStart-fStar.Value))
	if fStar.Declared && lowest < fStar.Value-rounding {
		r.keys = slices.DeleteFunc([]string{"f_star", schema.ConstantsPrefix + "f_star"}, func(key string) bool { return !declared.Has(key) })
	}
	if len(r.keys) > 0 {
		r.notes = append(r.notes, fmt.Sprintf("f falls to %.10g, so the declared f* = %.10g is dropped", lowest, fStar.Value))
	}
	if slack := rounding + minimizerSlack*(made.AtStart-lowest); declared.Has("minimizer") && lowest < math.Inf(1) && !(made.AtMinimizer <= lowest+max(0, slack)) {
		r.keys = append(r.keys, "minimizer")
		note := fmt.Sprintf("f falls to %.6g, so the declared minimizer, where f = %.6g, is dropped", lowest, made.AtMinimizer)
		if p.Constraint != nil && math.IsInf(made.AtMinimizer, 1) {
			note = "the declared minimizer lies outside the set, and is dropped"
		}
		r.notes = append(r.notes, note)
		if p.Constraint != nil && declared.Has("f_star") && !slices.Contains(r.keys, "f_star") {
			r.keys = append(r.keys, "f_star")
			r.notes = append(r.notes, "so is f*, which is likely that of the problem without its constraint")
		}
	}
	if len(r.keys) == 0 {
		return nil
	}
	return &r
}

// Settle does some work on a scenario, and again without what the work refutes, until it refutes nothing.
func Settle[T any](s *Scenario, work func(*Scenario) (T, error)) (T, error) {
	for {
		result, err := work(s)
		refutation, refuted := errors.AsType[*Refutation](err)
		if !refuted {
			return result, s.explain(err)
		}
		if s, err = refutation.Drop(s); err != nil {
			return result, err
		}
	}
}

// explain adds to a fault what has been dropped from the scenario, which may be its cause.
func (s *Scenario) explain(err error) error {
	fault, ok := errors.AsType[*Error](err)
	if !ok || len(s.dropped) == 0 || strings.HasPrefix(fault.Cause, s.dropped[0]) {
		return err
	}
	explained := *fault
	explained.Cause = strings.Join(s.dropped, "; ") + "; then " + fault.Cause
	return &explained
}
