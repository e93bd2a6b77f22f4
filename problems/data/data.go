// Package data makes problems of LIBSVM files and tables.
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

// Reading says how a file becomes rows. Its Labels follow from the loss.
type Reading = dataset.Options

// Column refers to a column of a file.
type Column = dataset.Column

// Options say how a file becomes an objective.
type Options struct {
	Reading
	Loss Loss
	// Formula is a Typed loss, in the score z, the target y, the weights x[i] and the scalar
	// unknowns that Extra names. These follow the weights in x, and L2 leaves them alone.
	Formula string
	Extra   []string

	// Standardize subtracts each column's mean and divides by its population deviation, both over
	// the training rows. A constant column stays as it is, or becomes 0 beside an intercept.
	Standardize bool
	// Intercept appends a column of ones, which L2 penalizes like the rest.
	Intercept bool
	L2        float64
	// SkipMinimum spares finding f*, for a caller that adds a constraint or a penalty.
	SkipMinimum bool

	// TestData is a file of test rows. Without one, TestShare of the rows are held out, drawn by Seed.
	TestData  string
	TestShare float64
	Seed      uint64
}

// KeyError is a fault that lies not in the data file, but in the scenario's key of this name.
type KeyError struct {
	Key string
	Err error
}

func (e *KeyError) Error() string { return e.Err.Error() }

func (e *KeyError) Unwrap() error { return e.Err }

func blame(key string, err error) error {
	if err == nil {
		return nil
	}
	return &KeyError{key, err}
}

// Model is a loaded data set with its objective, constants and minimum. It is
// immutable, and any number of problems and runs may share it.
type Model struct {
	objective
	spectrum
	constants core.Constants
	minimizer []float64
	test      *heldOut // may be nil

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
	o.Labels = labels
	set, err := dataset.Load(ctx, path, o.Reading)
	if err != nil {
		return nil, err
	}
	dataset.Release(len(set.Value))
	test, err := takeTestRows(t, set, o)
	if err != nil {
		return nil, err
	}
	m := &Model{objective: objective{y: set.Target, loss: o.Loss}, notes: set.Notes, warnings: set.Warnings}
	scales := m.chooseScales(set, o)
	m.a, err = newMatrix(set, scales, o.Intercept)
	if err != nil {
		return nil, err
	}
	if test != nil {
		a, err := newMatrix(test, scales, o.Intercept)
		if err != nil {
			return nil, err
		}
		m.test = &heldOut{loss: objective{a: a, y: test.Target}, classes: twoClasses(m.y, test.Target)}
	}
	m.ofData = m
	if o.Loss != Typed {
		m.findSpectrum(t)
	}
	return m.With(ctx, o)
}

// With returns the model of the same data, which the two share, for the L2, Formula and Extra of o.
// Of the other options it heeds SkipMinimum and Progress alone.
func (m *Model) With(ctx context.Context, o Options) (_ *Model, err error) {
	if !(o.L2 >= 0) || math.IsInf(o.L2, 1) {
		return nil, fmt.Errorf("l2 must be a finite number, 0 or more, not %g", o.L2)
	}
	m = new(*m.ofData)
	m.notes, m.warnings = slices.Clone(m.notes), slices.Clone(m.warnings)
	if m.loss != Typed {
		o.Formula, o.Extra = lossFormulas[m.loss], nil
	}
	m.l2, m.extra = o.L2, len(o.Extra)
	if m.dim() > problems.MaxDim {
		return nil, fmt.Errorf("with the intercept and any extra unknowns dim is %d, over the limit of %d", m.dim(), problems.MaxDim)
	}
	m.compiled, err = formula.CompileLoss(o.Formula, m.a.Cols, o.Extra)
	if err == nil && m.loss == Typed {
		err = m.checkClasses()
	}
	if err == nil && m.test != nil {
		m.test, err = m.test.compile(o)
	}
	if err != nil {
		return nil, blame("loss", err)
	}
	if m.loss == Typed {
		m.notes = append(append(m.notes, "loss = "+o.Formula), m.compiled.Notes()...)
	} else if ctx.Err() == nil {
		dataset.Release(len(m.a.Value))
		m.setConstants()
		if !o.SkipMinimum {
			m.findMinimum(task{ctx, o.Progress})
		}
		dataset.Release(len(m.a.Value))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return m, nil
}

// checkClasses refuses a loss that is written for labels of ±1 where the file has two others.
func (m *Model) checkClasses() error {
	classes := twoClasses(m.y)
	if classes == nil || slices.Equal(classes, []float64{-1, 1}) {
		return nil
	}
	low, high := classes[0], classes[1]
	lowUp, lowDown := m.compiled.Pulls(low)
	highUp, highDown := m.compiled.Pulls(high)
	lowIsIdle, highIsIdle := !lowUp && !lowDown, !highUp && !highDown
	var fault string
	switch {
	case lowIsIdle && !highIsIdle:
		fault = fmt.Sprintf("has no gradient for the class y = %g", low)
	case highIsIdle && !lowIsIdle:
		fault = fmt.Sprintf("has no gradient for the class y = %g", high)
	case lowUp == highUp && lowDown == highDown && lowUp != lowDown:
		fault = fmt.Sprintf("pushes the classes %g and %g the same way", low, high)
	default:
		return nil
	}
	return fmt.Errorf("it %s; to make the labels +1 and −1, set positive = %g", fault, high)
}

func (m *Model) note(format string, args ...any) {
	m.notes = append(m.notes, fmt.Sprintf(format, args...))
}

func (m *Model) warn(format string, args ...any) {
	m.warnings = append(m.warnings, fmt.Sprintf(format, args...))
}

// Problem returns the problem with the start that o gives. Its Dim is ignored.
func (m *Model) Problem(o problems.Options) (*core.Problem, error) {
	o.Dim = m.dim()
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

// rows is the number of examples.
func (m *Model) rows() int { return len(m.y) }

// dim is the number of features, with the intercept and any extra unknowns.
func (m *Model) dim() int { return m.a.Cols + m.extra }

// Bytes is about the memory that the model holds.
func (m *Model) Bytes() int64 {
	if m.test != nil {
		return m.bytes() + m.test.loss.bytes()
	}
	return m.bytes()
}

func (o *objective) bytes() int64 { return 12*int64(cap(o.a.Value)) + 16*int64(len(o.y)+o.a.Cols) }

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
