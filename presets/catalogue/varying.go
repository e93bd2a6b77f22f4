package catalogue

import (
	"errors"
	"math"
	"slices"

	"driftscope/core"
)

// isFormula reports whether v is a formula in the place of the parameter's number.
func (p Parameter) isFormula(v Value) bool {
	return p.MayVary && v.kind == textValue && !slices.Contains(p.Choices, v.text)
}

// Formula gives the setting as a formula in k, or nil if it is none.
func (p Parameter) Formula(v Value) core.Varying[float64] {
	if !p.isFormula(v) {
		return nil
	}
	s, err := newSequence(p.Name, v.text, scheduleNames)
	return &parameterFormula{p, s, err}
}

type parameterFormula struct {
	parameter Parameter
	sequence  *sequence
	err       error
}

// Under rounds a whole number up. A batch may outgrow its limit, which a budget may keep it from reaching.
func (f *parameterFormula) Under(c core.Conditions) (core.Series[float64], error) {
	p := f.parameter
	if f.err != nil {
		return core.Series[float64]{}, f.err
	}
	if p.Role == RoleBatch {
		return f.sequence.under(c, "above 0", func(v float64) (float64, bool) { return core.Ceil(v), v > 0 })
	}
	p.Choices, p.MayVary = nil, false
	return f.sequence.under(c, p.Range(), func(v float64) (float64, bool) {
		if p.Kind == KindWhole {
			v = core.Ceil(v)
		}
		return v, p.acceptsNumber(Number(v))
	})
}

// Variants gives the method for each k, if any of its parameters is a formula, and otherwise nil.
func (m Method) Variants(a Arguments, parameters []Parameter) core.Varying[core.Method] {
	v := &variants{entry: m, arguments: a}
	for _, p := range parameters {
		isOwn := slices.ContainsFunc(m.Parameters, func(own Parameter) bool { return own.Name == p.Name })
		if f := p.Formula(a(p.Name)); f != nil && isOwn && p.Name != batchSize.Name {
			v.names, v.formulas = append(v.names, p.Name), append(v.formulas, f)
		}
	}
	if v.names == nil {
		return nil
	}
	return v
}

type variants struct {
	entry     Method
	arguments Arguments
	names     []string
	formulas  []core.Varying[float64]
}

// A rebinder is the [core.Method.Variants] of a method that is too dear to build anew for each update.
type rebinder interface {
	Rebind(c core.Conditions, varying []string) (func(value func(parameter string) float64) core.Method, error)
}

func (v *variants) Under(c core.Conditions) (none core.Series[core.Method], err error) {
	var varying []string
	series := make([]core.Series[float64], len(v.formulas))
	for i, f := range v.formulas {
		series[i], err = f.Under(c)
		if err != nil {
			return none, err
		}
		if !series[i].Steady {
			varying = append(varying, v.names[i])
		}
	}
	argumentsAt := func(k int) Arguments {
		return func(name string) Value {
			if i := slices.Index(v.names, name); i >= 0 {
				return Number(series[i].At(k))
			}
			return v.arguments(name)
		}
	}
	build := v.entry.Build
	if compiled, ok := build(argumentsAt(0)).Variants.(rebinder); ok {
		rebuild, err := compiled.Rebind(c, varying)
		if err != nil {
			return none, err
		}
		build = func(a Arguments) core.Method { return rebuild(a.Batch) }
	}
	return core.Series[core.Method]{At: func(k int) core.Method { return build(argumentsAt(k)) }, Steady: varying == nil}, nil
}

// NewBound compiles the user's own bound on a metric, which is asked for only when a run is assessed.
func NewBound(source string, metric func() core.Metric) (core.Bound, error) {
	s, err := newSequence("bound", source, boundNames)
	if err != nil {
		return nil, err
	}
	return &ownBound{s, source, metric}, nil
}

type ownBound struct {
	sequence *sequence
	source   string
	metric   func() core.Metric
}

func (b *ownBound) Describe() (string, core.Metric) { return b.source, b.metric() }

func (b *ownBound) Along(c *core.Course) (func(k int) float64, error) {
	s := b.sequence
	switch {
	case c.Rates.At == nil && (s.Reads("step") || s.Reads("mix")):
		return nil, errors.New("the bound reads the step or the mix, which this method sets for each trial")
	case c.TargetVariance > 0 && s.Reads("batch"):
		return nil, errors.New("the bound reads the batch, which is dynamic")
	}
	value, err := s.bind(c.Conditions)
	return func(k int) float64 {
		step, mix := math.NaN(), math.NaN()
		if c.Rates.At != nil {
			step, mix = c.RatesAt(k)
		}
		return value(changing{float64(k), step, mix, c.Conditions.Noise.Billed(c.BatchAt(k))})
	}, err
}
