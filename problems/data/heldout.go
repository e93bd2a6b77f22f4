package data

import (
	"math"
	"slices"

	"driftscope/core"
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
	h.loss.compiled, err = formula.CompileRowLoss(o.Formula, weights, o.Extra)
	if err != nil || h.classes == nil {
		return &h, err
	}
	h.accuracy = h.loss
	h.accuracy.compiled, err = formula.CompileAccuracy(o.Formula, weights, o.Extra, h.classes[0], h.classes[1])
	return &h, err
}

// TestMetrics describes what is measured on the test rows, and returns the gauge that does it.
// Both are nil if there are no such rows.
func (m *Model) TestMetrics() (core.Gauge, []core.Descriptor) {
	if m.test == nil {
		return nil, nil
	}
	metrics := []core.Descriptor{{Name: "test_loss", Label: "loss on the test rows", Short: "test loss"}}
	if m.test.classes != nil {
		metrics = append(metrics, core.Descriptor{Name: "test_accuracy", Label: "accuracy on the test rows", Short: "test accuracy", Higher: true})
	}
	return m.test, metrics
}

// Meter implements [core.Gauge].
func (h *heldOut) Meter(_, width int) core.Meter {
	return testMeter{h.loss.evaluator(width), h.accuracy.evaluator(width)}
}

type testMeter struct{ loss, accuracy *evaluator }

// Measure implements [core.Meter].
func (m testMeter) Measure(dst []core.Scalars, at *core.Site) error {
	m.loss.SetInterrupt(at.Interrupted)
	m.loss.Values(&dst[0], at.X)
	if len(dst) == 1 {
		return nil
	}
	m.accuracy.SetInterrupt(at.Interrupted)
	m.accuracy.Values(&dst[1], at.X)
	rows := float64(len(m.accuracy.y))
	for r, share := range dst[1] {
		dst[1][r] = math.Round(share*rows) / rows // so that all rows give exactly 1
	}
	return nil
}
