// Package data makes problems of LIBSVM files and tables, and supplies the noise that samples
// their rows.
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
	"driftscope/core/formula"
	"driftscope/problems"
	"driftscope/problems/data/internal/dataset"
)

// Options say how a file becomes an objective.
type Options struct {
	Loss Loss
	// Formula is a Typed loss, in the score z, the target y, the weights x[i] and the scalar
	// unknowns that Extra names. These follow the weights in x, and L2 leaves them alone.
	Formula string
	Extra   []string

	// Target, Drop and Categorical hold column names or, where no column has that name, numbers
	// from 1; see also [Position]. The target defaults to the last column that is not dropped. A
	// LIBSVM file takes no Target, and its Drop holds feature numbers.
	Target string
	Drop   []string
	// Categorical columns become a 0/1 column for each level, in alphabetical order.
	// AutoCategorical takes every column of text for one.
	Categorical     []string
	AutoCategorical bool
	// Header, if not nil, says whether a table has one.
	Header *bool
	// SkipMissing leaves out the rows that lack a feature or the target, which are otherwise refused.
	SkipMissing bool
	// Positive, if not empty, is the label that becomes +1. All others become −1.
	Positive string
	// Decimal is the decimal mark, "." or ",", or empty to go by the file's numbers.
	Decimal string
	// Encoding is a name from the WHATWG Encoding Standard. Empty means UTF-8.
	Encoding string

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

// Position refers to the column with this number from 1, whatever the columns are named.
func Position(number int) string { return dataset.Position(number) }

// Model is a loaded data set with its objective, constants and minimum. It is
// immutable, and any number of problems and runs may share it.
type Model struct {
	objective
	spectrum
	constants core.Constants
	minimizer []float64

	notes, warnings []string
	ofData          *Model // the model before it had an objective
}

var labelsFor = map[Loss]dataset.Labels{LeastSquares: dataset.NumbersOrTwoWords, Logistic: dataset.TwoClasses, Typed: dataset.Numbers}

// Load reads a file, computes the objective's constants and finds its minimum.
func Load(ctx context.Context, path string, o Options) (*Model, error) {
	labels, known := labelsFor[o.Loss]
	if !known {
		return nil, fmt.Errorf("unknown loss %d", o.Loss)
	}
	t := task{ctx, o.Progress}
	set, err := dataset.Load(ctx, path, dataset.Options{
		Target: o.Target, Drop: o.Drop, Categorical: o.Categorical, AutoCategorical: o.AutoCategorical, Header: o.Header,
		SkipMissing: o.SkipMissing, Positive: o.Positive, Labels: labels, Decimal: o.Decimal, Encoding: o.Encoding,
		Progress: func(fraction float64) { t.tell("reading the data", fraction) },
	})
	if err != nil {
		return nil, err
	}
	dataset.Release(len(set.Value))
	m := &Model{objective: objective{y: set.Target, loss: o.Loss}, notes: set.Notes, warnings: set.Warnings}
	if !o.Standardize {
		m.checkScales(set)
	}
	if m.a, err = newMatrix(set, o.Standardize, o.Intercept); err != nil {
		return nil, err
	}
	if m.ofData = m; o.Loss != Typed {
		m.findSpectrum(t)
	}
	return m.With(ctx, o)
}

// With returns the model of the same data, which the two share, for the L2, Formula and Extra of o.
// Of the other options it heeds Progress alone.
func (m *Model) With(ctx context.Context, o Options) (_ *Model, err error) {
	if !(o.L2 >= 0) || math.IsInf(o.L2, 1) {
		return nil, fmt.Errorf("l2 must be a finite number, 0 or more, not %g", o.L2)
	}
	m = new(*m.ofData)
	m.notes, m.warnings = slices.Clone(m.notes), slices.Clone(m.warnings)
	if m.loss != Typed {
		o.Formula, o.Extra = lossFormulas[m.loss], nil
	}
	if m.l2, m.extra = o.L2, len(o.Extra); m.Dim() > problems.MaxDim {
		return nil, fmt.Errorf("with the intercept and any extra unknowns dim is %d, over the limit of %d", m.Dim(), problems.MaxDim)
	}
	if m.compiled, err = formula.CompileLoss(o.Formula, m.a.Cols, o.Extra); err != nil {
		return nil, err
	}
	if m.loss == Typed {
		m.notes = append(append(m.notes, "loss = "+o.Formula), m.compiled.Notes()...)
	} else if ctx.Err() == nil {
		dataset.Release(len(m.a.Value))
		m.setConstants()
		m.findMinimum(task{ctx, o.Progress})
		dataset.Release(len(m.a.Value))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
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
	in := &instance{model: m, start: slices.Clone(start)}
	if m.loss == LeastSquares {
		in.startVariance = m.residualVariance(start)
	}
	return &core.Problem{Objective: in, Start: start, Minimizer: slices.Clone(m.minimizer), Constants: m.constants}, nil
}

// Rows is the number of examples.
func (m *Model) Rows() int { return len(m.y) }

// Dim is the number of features, with the intercept and any extra unknowns.
func (m *Model) Dim() int { return m.a.Cols + m.extra }

// Bytes is about the memory that the model holds.
func (m *Model) Bytes() int64 { return 12*int64(cap(m.a.Value)) + 16*int64(m.Rows()+m.Dim()) }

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
