// Package landscape samples an objective on a plane, to draw paths over.
package landscape

import (
	"cmp"
	"context"

	"driftscope/core"
	"driftscope/internal/render/plot"
)

// Sample evaluates f over a region of a plane, in turns of the pool. It blocks, so it
// belongs off the drawing path.
func Sample(ctx context.Context, pool *core.Pool, problem *core.Problem, plane *core.Plane, region plot.Region, columns, rows int) (*plot.Field, error) {
	s := &plot.Field{Region: region, Columns: columns, Rows: rows, F: make([]float64, columns*rows)}
	s.Edge = edgeOf(problem, plane, region)
	var failure error
	err := pool.Do(ctx, func(interrupted func() bool) {
		var values core.Scalars
		width := len(values)
		f, x := problem.Evaluator(width, interrupted), core.NewBlock(problem.Dim(), width)
		for first := 0; first < len(s.F) && failure == nil && !interrupted(); first += width {
			for i := range width {
				at := s.Node(first + i)
				for j, origin := range plane.Origin {
					x.Data[j*width+i] = origin + at[0]*plane.U[j] + at[1]*plane.V[j]
				}
			}
			failure = f.Values(&values, x)
			copy(s.F[first:], values[:])
		}
	})
	return s, cmp.Or(err, failure)
}
