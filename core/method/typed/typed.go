// Package typed compiles an update rule that is written as formulas into a [core.Method].
// docs/own-methods.md describes the language.
package typed

import (
	"fmt"
	"math"
	"strings"
	"sync"

	"driftscope/core"
	"driftscope/core/formula"
)

// Rule is a method as it is typed.
type Rule struct {
	Parameters []string          // their names
	State      map[string]string // each first value, as a formula; a number is one
	Move       string            // if blank, "x = x - step*v", with its prox under a constraint
	Estimate   string            // if blank, "v = g"
	First      string            // statements that run before the first move, such as "v = 0"
	// FirstBatch, if not blank, is a formula in the parameters that replaces the lane's batch size
	// for v_0, as "refresh_batch" does for SPIDER.
	FirstBatch string
}

// Error is a fault in a rule. Its fields are Piece ("move", "estimate", "first", "parameters", "state",
// "state.NAME" or "first_batch"), Line and Column (from 1 within the piece, or 0 for a fault of the
// whole piece) and Message.
type Error = formula.Error

// Compiled is a checked rule. Goroutines may share it.
type Compiled struct {
	rule               *formula.Rule
	parameters         []string
	identity, estimate string
}

// Compile checks the rule. Its error is an [*Error].
func (r Rule) Compile() (*Compiled, error) {
	rule, err := formula.CompileRule(formula.RuleText(r))
	if err != nil {
		return nil, err
	}
	return &Compiled{
		rule: rule, parameters: append([]string(nil), r.Parameters...),
		identity: fmt.Sprintf("%q %q %q %q", r.State, r.First, r.Move, r.Estimate),
		estimate: "typed " + strings.Join(strings.Fields(r.Estimate), ""),
	}, nil
}

// ReadsStep reports whether the rule depends on the lane's step. One that does not sets its own.
func (c *Compiled) ReadsStep() bool { return c.rule.ReadsStep }

// ReadsMix reports whether the rule depends on the lane's mix.
func (c *Compiled) ReadsMix() bool { return c.rule.ReadsMix }

// Method binds each parameter to its value. The method needs a schedule even if it reads no step.
// A lane that changes only the values keeps its state.
func (c *Compiled) Method(name string, value func(parameter string) float64) core.Method {
	return c.bind(name, formula.Binding{Parameters: c.valuesBy(value)}).asMethod()
}

func (c *Compiled) valuesBy(value func(parameter string) float64) []float64 {
	values := make([]float64, len(c.parameters))
	for i, parameter := range c.parameters {
		values[i] = value(parameter)
	}
	return values
}

func (c *Compiled) bind(name string, b formula.Binding) *method {
	u := c.rule.Bind(b)
	m := &method{
		Compiled: c, name: name, update: u, values: b.Parameters, varies: len(b.Varying) > 0,
		traits: core.Traits{Name: c.estimate, Memory: u.Memory, Calls: u.Calls}, spare: new(runnersByWidth),
	}
	if u.FirstBatch >= 1 {
		m.traits.FirstBatch = core.Ceil(u.FirstBatch)
	}
	return m
}

// method is both the estimator and the move.
type method struct {
	*Compiled
	name   string
	update *formula.Update
	values []float64 // of the parameters
	varies bool      // the update does not have them all as constants
	traits core.Traits
	spare  *runnersByWidth
}

// runnersByWidth lets the runners' memory grow with the goroutines at work, and not with the trials.
type runnersByWidth [len(core.Scalars{}) + 1]sync.Pool

func (m *method) asMethod() core.Method {
	return core.Method{
		Name: m.name, Identity: m.identity, Estimator: m, Move: m, Variants: m,
		Vectors: m.update.Vectors, Tallies: m.update.Numbers, Random: m.update.Random,
	}
}

// Under implements [core.Varying]. It compiles the rule for the constants and the constraint.
func (m *method) Under(c core.Conditions) (core.Series[core.Method], error) {
	bound, err := m.under(c, nil)
	if err != nil {
		return core.Series[core.Method]{}, err
	}
	return core.Steady(bound.asMethod()), nil
}

// Rebind compiles the rule once for parameters that vary, and gives the method for any values of them.
func (m *method) Rebind(c core.Conditions, varying []string) (func(value func(parameter string) float64) core.Method, error) {
	bound, err := m.under(c, varying)
	return func(value func(string) float64) core.Method {
		now := *bound
		now.values = m.valuesBy(value)
		return now.asMethod()
	}, err
}

func (m *method) under(c core.Conditions, varying []string) (*method, error) {
	if len(m.rule.Constants) == 0 && c.Constraint == nil && varying == nil {
		return m, nil
	}
	b := formula.Binding{Parameters: m.values, Varying: varying, Constants: c.Named()}
	b.Constants["batch"] = c.Batch
	for _, name := range m.rule.Constants {
		if math.IsNaN(b.Constants[name]) {
			return nil, core.Lacking("the rule of "+m.name, name)
		}
	}
	if c.Constraint != nil {
		b.L1, b.Projects = c.Constraint.Shrinkage(), c.Constraint.Set != nil
	}
	return m.bind(m.name, b), nil
}

// Serves implements [core.Proximal]. That the rule gives prox the right length is taken on trust.
func (m *method) Serves(c *core.Constraint) bool {
	return m.rule.Proximal && (c.Separable() || !m.rule.ProxByCoordinate)
}

var _ core.VariableCost = (*method)(nil)

func (m *method) Traits() core.Traits { return m.traits }

func (m *method) MeanCalls(batch float64, billed func(float64) float64) float64 {
	return m.update.MeanCalls(batch, billed)
}

// Start implements [core.Starter].
func (m *method) Start(s *core.State) { m.run(formula.FirstValues, s, s.Oracle(), s.K) }

func (m *method) Apply(s *core.State) { m.run(formula.Move, s, s.Oracle(), s.K) }

func (m *method) Update(s *core.State, o *core.Oracle) {
	if m.update.Plain { // most rules, and worth a shortcut where vectors are short
		s.V.Copy(o.Gradient())
		return
	}
	m.run(formula.Estimate, s, o, s.K-1)
}

func (m *method) run(piece formula.Piece, s *core.State, o *core.Oracle, k int) {
	spare := &m.spare[s.X.Width]
	r, ok := spare.Get().(*runner)
	if !ok || r.Dim() != s.X.Dim {
		r = &runner{Runner: m.update.NewRunner(s.X.Dim, s.X.Width)}
	}
	r.oracle = o
	frame := formula.Frame{
		X: s.X, V: s.V, Start: o.Start(), Previous: o.Previous(), K: k, N: o.Updates(),
		Step: &s.Step, Mix: &s.Mix, Vectors: s.Vectors, Numbers: s.Tallies,
	}
	if m.varies {
		frame.Parameters = m.values
	}
	r.constraint = s.Constraint()
	r.Run(piece, &frame, r)
	spare.Put(r)
}

// runner passes a running rule's questions on to the engine.
type runner struct {
	*formula.Runner
	oracle     *core.Oracle
	constraint *core.Constraint
}

func (r *runner) Gradients(q *formula.Request) {
	r.oracle.Among(core.Mask(q.Among)).Answer(&core.Request{Batch: q.Batch, Size: q.Size, Loss: q.Loss, Paid: q.Paid, Points: q.Points, Means: q.Results})
}

func (r *runner) Coin(dst *core.Scalars, number int) { r.oracle.Coin(dst, number) }

func (r *runner) Streams(dst *core.Streams, number int) { r.oracle.Streams(dst, number) }

func (r *runner) Project(x *core.Block) { r.constraint.Project(x) }

func (r *runner) Interrupted() bool { return r.oracle.Interrupted() }
