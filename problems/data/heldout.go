package data

import (
	"fmt"
	"math"
	"slices"

	"driftscope/core/formula"
	"driftscope/problems/data/internal/dataset"
)

// heldOut holds the test rows. Each measure of them is a mean over the rows, as an objective is.
type heldOut struct {
	loss, accuracy objective
	classes        []float64 // the two targets in order, or nil if there are more
}

// takeTestRows returns nil if o asks for none.
func takeTestRows(t task, set *dataset.Set, o Options) (*dataset.Set, error) {
	switch {
	case o.TestData != "":
		test, err := set.LoadTest(t.ctx, o.TestData, o.Reading)
		return test, blame("test_data", err)
	case o.TestShare > 0:
		test, err := set.Split(o.TestShare, o.Seed)
		return test, blame("test_share", err)
	}
	return nil, nil
}

// twoClasses returns the targets in order if there are just two.
func twoClasses(parts ...[]float64) []float64 {
	var classes []float64
	for _, targets := range parts {
		for _, y := range targets {
			if !slices.Contains(classes, y) {
				classes = append(classes, y)
			}
			if len(classes) > 2 {
				return nil
			}
		}
	}
	if len(classes) < 2 {
		return nil
	}
	slices.Sort(classes)
	return classes
}

// compile gives the test rows the loss of o.
func (h heldOut) compile(o Options) (*heldOut, error) {
	var err error
	weights := h.loss.a.Cols
	h.loss.extra = len(o.Extra)
	h.loss.compiled, err = formula.CompileLoss(o.Formula, weights, o.Extra)
	if err != nil || h.classes == nil {
		return &h, err
	}
	h.accuracy = h.loss
	middle := (h.classes[0] + h.classes[1]) / 2
	h.accuracy.compiled, err = formula.CompileLoss(fmt.Sprintf("(z > %v) == (y > %[1]v)", middle), weights, nil)
	return &h, err
}

// exactShare undoes the rounding of a mean of zeros and ones, so that all rows give 1.
func exactShare(mean float64, rows int) float64 {
	return math.Round(mean*float64(rows)) / float64(rows)
}
