// Package data makes least-squares and logistic problems of LIBSVM and CSV
// files, and supplies the noise that samples their rows.
//
// With rows a and targets y, the objective is mean loss(aᵀx, y) + ½ l2 ‖x‖².
// The rows stay sparse, also when they are standardized.
package data

import (
	"context"
	"fmt"
	"math"
	"slices"

	"driftscope/core"
	"driftscope/problems"
	"driftscope/problems/data/internal/dataset"
)

// Options say how a file becomes an objective.
type Options struct {
	Loss Loss
	// Target and Drop hold column names, or numbers from 1. The target defaults
	// to the last column that is not dropped. A LIBSVM file takes no Target, and
	// its Drop holds feature numbers.
	Target string
	Drop   []string
	// Standardize subtracts each column's mean and divides by its population
	// deviation. A constant column becomes 0.
	Standardize bool
	// Intercept appends a column of ones, which L2 penalizes like the rest.
	Intercept bool
	L2        float64
	// Progress, if not nil, is told often what Load is doing, and the share of that which is
	// done, or 0 where that cannot be known.
	Progress func(doing string, done float64)
}

// Model is a loaded data set with its objective, constants and minimum. It is
// immutable, and any number of problems and runs may share it.
type Model struct {
	objective
	constants core.Constants
	minimizer []float64
	// fourthMoment is λmax(mean ‖a‖² a aᵀ), and meanNormSq is mean ‖a‖².
	fourthMoment, meanNormSq float64

	notes, warnings []string
}

// Load reads a file, computes the objective's constants and finds its minimum.
func Load(ctx context.Context, path string, o Options) (*Model, error) {
	if !(o.L2 >= 0) || math.IsInf(o.L2, 1) {
		return nil, fmt.Errorf("l2 must be a finite number, 0 or more, not %g", o.L2)
	}
	if o.Loss != LeastSquares && o.Loss != Logistic {
		return nil, fmt.Errorf("unknown loss %d", o.Loss)
	}
	t := task{ctx, o.Progress}
	set, err := dataset.Load(ctx, path, dataset.Options{
		Target: o.Target, Drop: o.Drop, TwoClasses: o.Loss == Logistic,
		Progress: func(fraction float64) { t.tell("reading the data", fraction) },
	})
	if err != nil {
		return nil, err
	}
	return newModel(t, set, o)
}

func newModel(t task, set *dataset.Set, o Options) (*Model, error) {
	m := &Model{notes: set.Notes}
	if !o.Standardize {
		m.checkScales(set)
	}
	m.objective = objective{a: newMatrix(set, o.Standardize, o.Intercept), y: set.Target, loss: o.Loss, l2: o.L2}
	if m.Dim() > problems.MaxDim {
		return nil, fmt.Errorf("with the intercept dim is %d, over the limit of %d", m.Dim(), problems.MaxDim)
	}
	space := m.computeConstants(t)
	if t.cancelled() {
		return nil, t.ctx.Err()
	}
	m.findMinimum(t, space)
	if t.cancelled() {
		return nil, t.ctx.Err()
	}
	return m, nil
}

// checkScales warns of columns whose typical sizes differ a hundredfold, which
// makes their curvatures differ ten-thousandfold.
func (m *Model) checkScales(set *dataset.Set) {
	sizes, counts := make([]float64, len(set.Features)), make([]float64, len(set.Features))
	for k, j := range set.Column {
		sizes[j] += set.Value[k] * set.Value[k]
		counts[j]++
	}
	small, large := -1, -1
	for j := range sizes {
		if sizes[j] == 0 {
			continue
		}
		sizes[j] = math.Sqrt(sizes[j] / counts[j])
		// A rare feature may be small by chance, and matters to few rows.
		if common := 10*counts[j] >= float64(len(set.Target)); common && (small < 0 || sizes[j] < sizes[small]) {
			small = j
		}
		if large < 0 || sizes[j] > sizes[large] {
			large = j
		}
	}
	if small >= 0 && sizes[large] > 100*sizes[small] {
		m.warn("The columns are badly scaled, which will stall every method: values are near %.2g in %v and %.2g in %v. "+
			"Set standardize = true, and drop any column of IDs.", sizes[large], set.Features[large], sizes[small], set.Features[small])
	}
}

func (m *Model) note(format string, args ...any) {
	m.notes = append(m.notes, fmt.Sprintf(format, args...))
}

func (m *Model) warn(format string, args ...any) {
	m.warnings = append(m.warnings, fmt.Sprintf(format, args...))
}

// Problem returns the problem with the start that o gives. Its Dim is ignored.
func (m *Model) Problem(o problems.Options) (*core.Problem, error) {
	o.Dim = m.Dim()
	start, err := o.StartingPoint()
	if err != nil {
		return nil, err
	}
	return &core.Problem{
		Objective: &instance{model: m, start: slices.Clone(start), startVariance: m.variance(start)},
		Start:     start,
		Minimizer: slices.Clone(m.minimizer),
		Constants: m.constants,
	}, nil
}

// Rows is the number of examples.
func (m *Model) Rows() int { return len(m.y) }

// Dim is the number of features, with the intercept.
func (m *Model) Dim() int { return m.a.dim }

// Bytes is about the memory that the model holds.
func (m *Model) Bytes() int64 { return 12*int64(cap(m.a.value)) + 16*int64(m.Rows()+m.Dim()) }

// Notes states how the file was read, such as which label became +1.
func (m *Model) Notes() []string { return slices.Clone(m.notes) }

// Warnings states what may spoil a run, such as data that has no minimum.
func (m *Model) Warnings() []string { return slices.Clone(m.warnings) }

// task is a computation that can be watched and cancelled. A step that finds it
// cancelled returns at once, with a result that is never used.
type task struct {
	ctx      context.Context
	progress func(doing string, done float64)
}

func (t task) tell(doing string, done float64) {
	if t.progress != nil {
		t.progress(doing, done)
	}
}

func (t task) report(format string, args ...any) { t.tell(fmt.Sprintf(format, args...), 0) }

func (t task) cancelled() bool { return t.ctx.Err() != nil }
