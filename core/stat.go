package core

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Stat describes one metric over a lane's surviving trials. All of it is NaN when there are none,
// or when the metric was not measured.
type Stat struct {
	Mean     float64
	Std      float64 // the sample deviation; 0 for one trial
	Median   float64
	Min, Max float64
}

// summarize reorders values.
func summarize(values []float64) Stat {
	n := len(values)
	if n == 0 || floats.HasNaN(values) {
		nan := math.NaN()
		return Stat{nan, nan, nan, nan, nan}
	}
	low, high := floats.Min(values), floats.Max(values)
	if low == high {
		return Stat{Mean: low, Median: low, Min: low, Max: high}
	}
	slices.Sort(values)
	// Not stat.Mean: its vector sum depends on the slice's alignment in the last bit.
	var sum float64
	for _, v := range values {
		sum += v
	}
	mean := sum / float64(n)
	variance := stat.MomentAbout(2, values, mean, nil) * float64(n) / float64(n-1)
	return Stat{mean, math.Sqrt(variance), (values[(n-1)/2] + values[n/2]) / 2, low, high}
}
