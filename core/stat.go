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
	Q1, Q3   float64 // the quartiles, interpolated as NumPy does
	Q99      float64 // the 99th percentile
}

// Summarize describes some values, which it reorders.
func Summarize(values []float64) Stat {
	n := len(values)
	if n == 0 || floats.HasNaN(values) {
		nan := math.NaN()
		return Stat{nan, nan, nan, nan, nan, nan, nan, nan}
	}
	low, high := floats.Min(values), floats.Max(values)
	if low == high {
		return Stat{Mean: low, Median: low, Min: low, Max: high, Q1: low, Q3: low, Q99: low}
	}
	slices.Sort(values)
	// Not stat.Mean: its vector sum depends on the slice's alignment in the last bit.
	var sum float64
	for _, v := range values {
		sum += v
	}
	mean := sum / float64(n)
	variance := stat.MomentAbout(2, values, mean, nil) * float64(n) / float64(n-1)
	return Stat{mean, math.Sqrt(variance), (values[(n-1)/2] + values[n/2]) / 2, low, high, quantile(values, 0.25), quantile(values, 0.75), quantile(values, 0.99)}
}

func quantile(sorted []float64, p float64) float64 {
	below, share := math.Modf(p * float64(len(sorted)-1))
	return (1-share)*sorted[int(below)] + share*sorted[int(below)+1]
}
