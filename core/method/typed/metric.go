package typed

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"driftscope/core"
	"driftscope/core/formula"
)

// A Metric is a formula in where a replica stands, the constants, and a typed method's state and
// parameters. It is unknown in a lane that lacks one of its names.
type Metric struct {
	source    string
	minimizer []float64
}

var _ core.Gauge = (*Metric)(nil)

// NewMetric checks a formula, which must have all its names in at least one of these courses.
func NewMetric(source string, p *core.Problem, courses []*core.Course) (*Metric, error) {
	m := &Metric{source, p.Minimizer}
	var faults []error
	for _, c := range courses {
		_, err := m.compile(c)
		if err == nil {
			return m, nil
		}
		faults = append(faults, err)
	}
	// The lane that gets furthest has most of the names, and so shows the real fault.
	return nil, slices.MaxFunc(faults, func(a, b error) int { return cmp.Compare(reach(a), reach(b)) })
}

func reach(err error) int {
	if fault, ok := errors.AsType[*Error](err); ok {
		return fault.Line*formula.MaxBytes + fault.Column
	}
	return math.MaxInt
}

// The names that every lane has, in the order in which Measure passes them.
var (
	siteVectors = []string{"x", "x0", "v", "gradient", "x_star"}
	siteNumbers = []string{"f", "k", "step", "mix"}
)

// A compiledMetric is the formula for one course.
type compiledMetric struct {
	*formula.Metric
	state      formula.Inputs
	fixed      []core.Scalars // the constants and the parameters
	fixedNames []string
	readsF     bool
}

// follow brings the parameters that are formulas in k up to date.
func (m *compiledMetric) follow(fixed []core.Scalars, at *core.Site) {
	if rule, isTyped := at.Course.MethodAt(at.K).Move.(*method); isTyped && rule.varies {
		for i, name := range rule.parameters {
			fixed[slices.Index(m.fixedNames, name)] = core.Splat(rule.values[i])
		}
	}
}

func (m *Metric) compile(c *core.Course) (compiled compiledMetric, err error) {
	fixed := c.Conditions.Named()
	if rule, isTyped := c.Method.Move.(*method); isTyped {
		compiled.state = rule.update.State()
		for i, name := range rule.parameters {
			fixed[name] = rule.values[i]
		}
	}
	fixedNames := slices.Sorted(maps.Keys(fixed))
	compiled.fixedNames = fixedNames
	for _, name := range fixedNames {
		compiled.fixed = append(compiled.fixed, core.Splat(fixed[name]))
	}
	own := slices.Concat(compiled.state.Vectors, compiled.state.Numbers)
	// A rule's own names hide the others, whose places stay.
	unless := func(hiding, names []string) []string {
		names = slices.Clone(names)
		for i, name := range names {
			if slices.Contains(hiding, name) {
				names[i] = ""
			}
		}
		return names
	}
	given := slices.Concat(own, fixedNames)
	compiled.Metric, err = formula.CompileMetric(m.source, formula.Inputs{
		Vectors: slices.Concat(unless(given, siteVectors), compiled.state.Vectors),
		Numbers: slices.Concat(unless(given, siteNumbers), unless(own, fixedNames), compiled.state.Numbers),
	})
	if err != nil {
		return compiled, err
	}
	compiled.readsF = slices.Contains(compiled.Reads, "f")
	for _, name := range compiled.Reads {
		switch {
		case slices.Contains(own, name):
		case name == "x_star" && m.minimizer == nil:
			return compiled, errors.New("x_star is unknown on this problem; a formula problem can declare it as problem.minimizer")
		case math.IsNaN(fixed[name]):
			return compiled, fmt.Errorf("%s is unknown on this problem; if you know it, declare it under [problem.constants]", name)
		}
	}
	return compiled, nil
}

// Meter implements [core.Gauge].
func (m *Metric) Meter(int, int) core.Meter { return &meter{metric: m} }

type meter struct {
	metric    *Metric
	course    *core.Course // that the next two are for
	compiled  compiledMetric
	evaluator *formula.MetricEvaluator // nil if the course lacks a name
	minimizer *core.Block

	vectors []*core.Block
	numbers []core.Scalars
}

func (m *meter) Measure(dst []core.Scalars, at *core.Site) error {
	if m.course != at.Course {
		m.prepare(at)
	}
	if m.evaluator == nil {
		dst[0] = core.Splat(math.NaN())
		return nil
	}
	compiled := &m.compiled
	m.vectors = append(m.vectors[:0], at.X, at.Start, at.V, at.Gradient, m.minimizer)
	m.vectors = append(m.vectors, at.Vectors[:len(compiled.state.Vectors)]...)
	var f core.Scalars
	if compiled.readsF {
		f = at.F()
	}
	fixed := m.numbers[copy(m.numbers, []core.Scalars{f, core.Splat(float64(at.K)), at.Step, at.Mix}):]
	compiled.follow(fixed, at)
	copy(fixed[len(compiled.fixed):], at.Tallies)
	m.evaluator.Value(&dst[0], m.vectors, m.numbers, at.Interrupted)
	return nil
}

func (m *meter) prepare(at *core.Site) {
	compiled, err := m.metric.compile(at.Course)
	m.course, m.compiled, m.evaluator = at.Course, compiled, nil
	if err != nil {
		return
	}
	m.evaluator = compiled.Evaluator(at.X.Dim, at.X.Width)
	m.numbers = slices.Concat(make([]core.Scalars, len(siteNumbers)), compiled.fixed, make([]core.Scalars, len(compiled.state.Numbers)))
	if m.minimizer == nil && m.metric.minimizer != nil && slices.Contains(compiled.Reads, "x_star") {
		m.minimizer = core.NewBlock(at.X.Dim, at.X.Width)
		m.minimizer.Broadcast(m.metric.minimizer)
	}
}
