package data

import (
	"context"
	"math"
	"slices"

	"driftscope/problems/data/internal/dataset"
)

// Facts are what decides the loss and the scaling that suit a file.
type Facts struct {
	Rows       int
	TwoClasses bool // the target takes two values
	Scaled     bool // every value lies in [−1, 1], and the columns are of like sizes
}

// Survey reads a file as [Load] does for least squares, and solves nothing.
func Survey(ctx context.Context, path string, o Options) (Facts, error) {
	o.Labels = labelsFor[LeastSquares]
	set, err := dataset.Load(ctx, path, o.Reading)
	if err != nil {
		return Facts{}, err
	}
	var scales Model
	scales.checkSizes(set, true)
	large := slices.ContainsFunc(set.Value, func(v float64) bool { return math.Abs(v) > 1 })
	return Facts{Rows: len(set.Target), TwoClasses: twoClasses(set.Target) != nil, Scaled: !large && scales.warnings == nil}, nil
}
