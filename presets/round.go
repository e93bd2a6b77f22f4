package presets

import (
	"math"
	"strconv"
)

// significant rounds x to this many decimal digits.
func significant(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return rounded
}

// rung is the i-th number of the ladder …, 0.5, 1, 2, 5, 10, …; rung(0) is 1.
func rung(i int) float64 {
	decade := int(math.Floor(float64(i) / 3))
	return significant([]float64{1, 2, 5}[i-3*decade]*math.Pow10(decade), 1)
}

// rungBelow is the index of the highest rung that does not exceed x, give or
// take rounding error.
func rungBelow(x float64) int {
	const extreme = 1e200
	if !(x > 1/extreme) {
		x = 1 / extreme
	}
	x = min(x, extreme) * (1 + 1e-9)
	i := 3 * (int(math.Floor(math.Log10(x))) - 1)
	for rung(i+1) <= x {
		i++
	}
	return i
}

// roundDown gives the round number at or below x.
func roundDown(x float64) float64 { return rung(rungBelow(x)) }

// nextRound gives the first round number above x (direction 1) or below it (−1).
func nextRound(x float64, direction int) float64 {
	if direction > 0 {
		return rung(rungBelow(x) + 1)
	}
	return roundDown(x * (1 - 1e-6))
}
