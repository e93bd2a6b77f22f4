package fit

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/problems"
)

// wideBowl has a million rows, each 2‖x‖², and no full objective at all.
type wideBowl struct{ core.Objective }

func (wideBowl) Rows() int                                 { return 1e6 }
func (wideBowl) RowNoise([]float64) core.NoiseModel        { return core.NoiseModel{} }
func (b wideBowl) RowEvaluator(_, _ int) core.RowEvaluator { return b }

func (wideBowl) RowGradients(_ *core.RowBatch, queries []core.Query) {
	floats.ScaleTo(queries[0].Mean.Data, 4, queries[0].X.Data)
}

func (wideBowl) RowLosses(dst *core.Scalars, _ *core.RowBatch, x *core.Block) {
	dst[0] = 2 * floats.Dot(x.Data, x.Data)
}

func TestALargeModelIsMeasuredOnABatch(t *testing.T) {
	s := Measure(&core.Problem{Objective: wideBowl{}, Start: slices.Repeat([]float64{1}, problems.MaxDim+1)})
	if math.Abs(s.Curvature-4) > 1e-3 {
		t.Errorf("the curvature is %g, want 4", s.Curvature)
	}
}
