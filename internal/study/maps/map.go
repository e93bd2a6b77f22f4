// Package maps runs two settings against each other for each lane, to show where a method converges
// and where it diverges.
package maps

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"driftscope/core"
	"driftscope/core/theory"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/judge"
	"driftscope/presets"
)

// A Quantity is what a map shows: the mean of a metric, or the share of the trials that were lost.
type Quantity struct {
	Metric core.Metric
	Lost   bool
}

// Diverged is the share of lost trials.
var Diverged = Quantity{Metric: core.GradNorm, Lost: true}

func (q Quantity) String() string {
	if q.Lost {
		return "diverged"
	}
	return q.Metric.String()
}

// A Map is a grid of cells for each lane. It may be read while it runs.
type Map struct {
	X, Y       grid.Axis
	Quantities []Quantity

	start grid.Settings
	sets  [][]presets.Assignment // by row, then by column
	cells []atomic.Pointer[Cell] // by lane, then as the sets; nil until it has run

	xPasses, yPasses []int
	fingerprints     []string // of the first row and the first column
}

// A Cell is one lane's run at one place.
type Cell struct {
	Outcomes []judge.Outcome // one for each of the map's quantities
	Theorem  *Theorem        // one whose conditions hold there, or nil
}

// A Theorem is named as in [theory.Guarantee].
type Theorem struct{ ID, Name string }

// New prepares a map. It builds each value of both axes, so that no fault waits for its turn. Unless
// ctx has ended, an error is a *presets.Error.
func New(ctx context.Context, runner grid.Runner, start grid.Settings, x, y grid.Axis, quantities ...Quantity) (*Map, error) {
	m := &Map{X: x, Y: y, Quantities: quantities, start: start}
	m.xPasses, m.yPasses = passes(len(x.Values)), passes(len(y.Values))
	for _, lane := range m.Lanes() {
		if _, err := start.For(lane, []grid.Axis{x, y}); err != nil {
			return nil, err
		}
	}
	// Resolving is quick along a lane's step, so that axis goes fastest.
	byColumn := y.Key == grid.EveryStep
	axes := []grid.Axis{y, x}
	if byColumn {
		slices.Reverse(axes)
	}
	sets, err := grid.Product(axes)
	if err == nil {
		sets, err = runner.Resolve(ctx, start, m.Lanes(), sets)
	}
	if err != nil {
		return nil, err
	}
	m.sets, m.cells = slices.Clone(sets), make([]atomic.Pointer[Cell], len(sets)*len(m.Lanes()))
	for i := range m.sets {
		column, row := i%len(x.Values), i/len(x.Values)
		if byColumn {
			m.sets[i] = sets[column*len(y.Values)+row]
		}
		if column == 0 || row == 0 {
			built, err := runner.Build(ctx, m.scenario(), m.sets[i], nil)
			if err != nil {
				return nil, err
			}
			m.fingerprints = append(m.fingerprints, built.Fingerprint())
		}
	}
	return m, nil
}

func (m *Map) scenario() *presets.Scenario { return m.start.Built.Scenario }

// Lanes lists the index of every lane.
func (m *Map) Lanes() []int { return m.start.Lanes() }

// Label names a lane.
func (m *Map) Label(lane int) string { return m.start.Built.Labels[lane] }

func (m *Map) index(lane, x, y int) int { return lane*len(m.sets) + y*len(m.X.Values) + x }

// At is a lane's cell, or nil if it has not run.
func (m *Map) At(lane, x, y int) *Cell { return m.cells[m.index(lane, x, y)].Load() }

// Scenario is the one whose run gives every lane's cell at a place.
func (m *Map) Scenario(x, y int) (*presets.Scenario, error) {
	return m.scenario().With(m.sets[m.index(0, x, y)]...)
}

// Run runs those of these lanes' cells that have not run yet.
func (m *Map) Run(ctx context.Context, runner grid.Runner, lanes []int) error {
	cells, indices := m.pending(lanes)
	runner.Reads = nil
	for _, q := range m.Quantities {
		runner.Reads = append(runner.Reads, q.Metric.Name)
	}
	return runner.Run(ctx, m.scenario(), cells, func(i int, result grid.Result) {
		c, plan := new(Cell), &result.Built.Plan
		for _, q := range m.Quantities {
			c.Outcomes = append(c.Outcomes, result.Outcome(q.Metric.Name))
		}
		if main := theory.AssessAt(result.Built.Stages(), plan.Stride, result.Lane, plan.Iterations).Main; main != nil && main.Applies {
			c.Theorem = &Theorem{main.ID, main.Name}
		}
		m.cells[indices[i]].Store(c)
	})
}

// value is that of the q-th quantity in a cell, which may be nil.
func (m *Map) value(c *Cell, q int) float64 {
	switch {
	case c == nil:
		return math.NaN()
	case m.Quantities[q].Lost:
		return c.Outcomes[q].LostShare()
	}
	return c.Outcomes[q].Mean
}

// Describes reports whether some settings of a built scenario differ from the map's in nothing but
// the keys of the axes.
func (m *Map) Describes(built *presets.Built, s *presets.Scenario) bool {
	onAxis := func(key string) bool {
		return key == "stride" || slices.ContainsFunc(m.sets[0], func(a presets.Assignment) bool { return a.Key == key })
	}
	return slices.Equal(built.IdentityOf(s).Without(onAxis), m.start.Built.Identity().Without(onAxis))
}
