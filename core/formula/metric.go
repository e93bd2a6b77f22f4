package formula

import (
	"maps"
	"slices"

	"driftscope/core/vec"
)

// Inputs are the names in a metric's formula. Its values are later passed in the same order.
type Inputs struct{ Vectors, Numbers []string }

// Metric is a compiled formula that gives one number for each replica.
type Metric struct {
	program *program
	inputs  Inputs
	// Reads lists the inputs on which the value depends.
	Reads []string
}

// The slots of a metric. Those of its inputs follow: the vectors, then the numbers.
const (
	slotMetricResult = iota + slotX + 1
	slotMetricDim
	slotMetricIndex
	metricSlots
)

// CompileMetric compiles a formula in d, i and some inputs. One with no name cannot be read.
func CompileMetric(source string, inputs Inputs) (*Metric, error) {
	tree, err := parse(source)
	if err != nil {
		return nil, err
	}
	c := newCompiler(newGraph(), source)
	d := c.number(slotMetricDim, 0)
	names := map[string]*node{"d": d, "i": c.vector(slotMetricIndex)}
	for i, name := range inputs.Vectors {
		names[name] = c.vector(metricSlots + i)
	}
	for i, name := range inputs.Numbers {
		names[name] = c.number(metricSlots+len(inputs.Vectors)+i, 0)
	}
	delete(names, "")
	c.withNames(names).addVectorFunctions(d)
	value := c.scalar(tree, "a metric")
	if c.err != nil {
		return nil, c.err
	}
	m := &Metric{program: c.compile([]output{{slot: slotMetricResult, value: value}}, nil), inputs: inputs}
	used := reachable(value)
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if slices.Contains(used, names[name]) {
			m.Reads = append(m.Reads, name)
		}
	}
	return m, nil
}

// MetricEvaluator evaluates a metric on blocks of one shape, for one goroutine.
type MetricEvaluator struct {
	m   *machine
	dim int
}

// Evaluator returns an evaluator for blocks of this shape.
func (m *Metric) Evaluator(dim, width int) *MetricEvaluator {
	e := &MetricEvaluator{newMachine(m.program, metricSlots+len(m.inputs.Vectors)+len(m.inputs.Numbers), dim, width, dim), dim}
	d := vec.Splat(float64(dim))
	e.m.slots[slotMetricDim] = d[:]
	if slices.Contains(m.Reads, "i") {
		e.m.slots[slotMetricIndex] = indexBlock(dim, width).Data
	}
	return e
}

// Value writes the metric. An input that it does not read may be nil.
func (e *MetricEvaluator) Value(dst *vec.Scalars, vectors []*vec.Block, numbers []vec.Scalars, interrupted func() bool) {
	slots := e.m.slots
	slots[slotMetricResult], e.m.interrupted = dst[:], interrupted
	for i, b := range vectors {
		if b != nil {
			slots[metricSlots+i] = b.Data
		}
	}
	for i := range numbers {
		slots[metricSlots+len(vectors)+i] = numbers[i][:]
	}
	e.m.run(e.dim)
}

// State names what a rule keeps, in the order of a [Frame]'s Vectors and Numbers.
func (u *Update) State() (state Inputs) {
	for _, v := range u.variables {
		if v.vector {
			state.Vectors = append(state.Vectors, v.name)
		} else {
			state.Numbers = append(state.Numbers, v.name)
		}
	}
	return state
}
