package catalogue

import (
	"cmp"
	"fmt"
	"math"

	"driftscope/core"
	"driftscope/core/schedule"
)

// customSchedule takes its step and mix from the user's formulas.
type customSchedule struct {
	step, mix *sequence
}

func newCustomSchedule(a Arguments) (core.Schedule, error) {
	step, err := newSequence("step", a.Text("step"), scheduleNames)
	if err != nil {
		return nil, Blame("step", err)
	}
	mix, err := newSequence("mix", a.Text("mix"), scheduleNames)
	if err != nil {
		return nil, Blame("mix", err)
	}
	return customSchedule{step, mix}, nil
}

// Rates implements [core.Schedule].
func (s customSchedule) Rates(c core.Conditions) (core.Rates, error) {
	step, stepErr := rateUnder(s.step, c)
	mix, mixErr := rateUnder(s.mix, c)
	if err := cmp.Or(stepErr, mixErr); err != nil {
		return core.Rates{}, err
	}
	if step.Steady && mix.Steady {
		return core.SteadyRates(step.At(0), mix.At(0)), nil
	}
	return core.Rates{At: func(k int) (float64, float64) { return step.At(k), mix.At(k) }}, nil
}

func rateUnder(s *sequence, c core.Conditions) (core.Series[float64], error) {
	if missing := s.missing(c); missing != "" && missing != "B" && missing != "G" {
		return core.Series[float64]{}, &schedule.MissingError{Constant: core.DeclaredAs(missing)}
	}
	rate, err := s.under(c, "finite and not negative", func(v float64) (float64, bool) { return v, v >= 0 && !math.IsInf(v, 1) })
	if err == nil && rate.Steady && rate.At(0) == 0 {
		err = fmt.Errorf("the formula for the %s is 0 at every k", s.key)
	}
	return rate, err
}

// isScheduleFormula reports whether a text that is no number would do as the key's formula.
func isScheduleFormula(key, text string) bool {
	_, err := newSequence(key, text, scheduleNames)
	return (key == "step" || key == "mix") && ParseValue(text).kind == textValue && err == nil
}
