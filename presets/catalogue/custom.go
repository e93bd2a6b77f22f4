package catalogue

import (
	"cmp"
	"fmt"
	"math"
	"sync"

	"driftscope/core"
	"driftscope/core/formula"
	"driftscope/core/schedule"
)

// customSchedule takes its step and mix from the user's formulas.
type customSchedule struct {
	step, mix *rule
}

func newCustomSchedule(a Arguments) (core.Schedule, error) {
	step, err := newRule("step", a.Text("step"))
	if err != nil {
		return nil, Blame("step", err)
	}
	mix, err := newRule("mix", a.Text("mix"))
	if err != nil {
		return nil, Blame("mix", err)
	}
	return customSchedule{step, mix}, nil
}

// variables are the names in a schedule's formula: k, and then those that conditions fix.
var variables = [...]string{"k", "N", "T", "L", "mu", "lambda", "alpha", "L0", "L1", "R", "Delta", "B", "G"}

type variableValues [len(variables)]float64

// valuesUnder gives NaN for a constant that is unknown.
func valuesUnder(c core.Conditions) variableValues {
	of := func(constant core.Constant) float64 {
		if constant.Known {
			return constant.Value
		}
		return math.NaN()
	}
	return variableValues{
		0, float64(c.N), float64(c.N + 1),
		of(c.L), of(c.Mu), of(c.Lambda), of(c.Alpha), of(c.L0), of(c.L1), of(c.R), of(c.Delta), c.Noise.B, c.Noise.G,
	}
}

// Rates implements [core.Schedule].
func (s customSchedule) Rates(c core.Conditions) (core.Rates, error) {
	values := valuesUnder(c)
	for _, r := range []*rule{s.step, s.mix} {
		if err := cmp.Or(r.checkKnown(&values), r.check(c.N, &values)); err != nil {
			return core.Rates{}, err
		}
	}
	rates := core.Rates{At: func(k int) (float64, float64) { return s.step.at(k, &values), s.mix.at(k, &values) }}
	if s.step.steady && s.mix.steady {
		rates = core.SteadyRates(rates.At(0))
	}
	return rates, nil
}

// A rule is one formula in the variables. Goroutines may share it.
type rule struct {
	*formula.Function
	name    string
	steady  bool // it does not depend on k
	scratch sync.Pool
}

type ruleScratch struct {
	*formula.Evaluator
	inputs variableValues
}

func newRule(name, source string) (*rule, error) {
	f, err := formula.Scalar(source, variables[:]...)
	if err != nil {
		return nil, err
	}
	r := &rule{Function: f, name: name, steady: !f.Reads("k")}
	r.scratch.New = func() any { return &ruleScratch{Evaluator: f.NewEvaluator()} }
	return r, nil
}

// isScheduleFormula reports whether a text that is no number would do as the key's formula.
func isScheduleFormula(key, text string) bool {
	_, err := newRule(key, text)
	return (key == "step" || key == "mix") && ParseValue(text).kind == textValue && err == nil
}

func (r *rule) checkKnown(values *variableValues) error {
	for i, name := range variables {
		switch {
		case !math.IsNaN(values[i]) || !r.Reads(name):
		case name == "B" || name == "G":
			return fmt.Errorf("the formula for the %s needs the noise's %s, which is unknown", r.name, name)
		case name == "Delta":
			return &schedule.MissingError{Constant: "f_star"}
		default:
			return &schedule.MissingError{Constant: name}
		}
	}
	return nil
}

func (r *rule) value(k int, values *variableValues) float64 {
	s := r.scratch.Get().(*ruleScratch)
	defer r.scratch.Put(s)
	s.inputs = *values
	s.inputs[0] = float64(k)
	return s.Value(s.inputs[:])
}

// at is NaN for a bad value that check did not meet, so that the lane is lost and never climbs unseen.
func (r *rule) at(k int, values *variableValues) float64 {
	if v := r.value(k, values); usable(v) {
		return v
	}
	return math.NaN()
}

func usable(v float64) bool { return v >= 0 && !math.IsInf(v, 1) }

// check tries the first iterations, the last, and some hundred in between.
func (r *rule) check(n int, values *variableValues) error {
	const tries = 128
	for i := range 2*tries + 1 {
		k := min(i, n)
		if i > tries {
			k = int(int64(n) * int64(i-tries) / tries)
		}
		switch v := r.value(k, values); {
		case !usable(v):
			return fmt.Errorf("the formula for the %s gives %g at k = %d; it must be finite and not negative from k = 0 to N", r.name, v, k)
		case v == 0 && r.steady:
			return fmt.Errorf("the formula for the %s is 0 at every k", r.name)
		}
	}
	return nil
}
