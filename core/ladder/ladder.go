// Package ladder rounds to the numbers …, 0.1, 0.2, 0.5, 1, 2, 5, 10, …, which are its rungs. Each is
// the float that its decimal reads as, and a number within rounding error of a rung counts as it.
package ladder

import (
	"math"
	"strconv"
)

// slack is the relative rounding error that is forgiven.
const slack = 1e-9

// Floor is the highest rung at or below x. Numbers past 1e±307, and NaN, are taken as those ends.
func Floor(x float64) float64 { return rung(indexBelow(x)) }

// Ceil is the lowest rung at or above x.
func Ceil(x float64) float64 { return Above(x * (1 - 2*slack)) }

// Above is the first rung past x.
func Above(x float64) float64 { return rung(indexBelow(x) + 1) }

// Below is the last rung short of x.
func Below(x float64) float64 { return Floor(x * (1 - 2*slack)) }

// Significant rounds x to this many decimal digits.
func Significant(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return rounded
}

// rung(0) is 1.
func rung(i int) float64 {
	decade := int(math.Floor(float64(i) / 3))
	leading := [...]float64{1, 2, 5}[i-3*decade]
	switch {
	case decade > 22 || decade < -22: // 10^22 is the last power of ten that a float holds exactly
		return Significant(leading*math.Pow10(decade), 1)
	case decade < 0:
		return leading / math.Pow10(-decade)
	}
	return leading * math.Pow10(decade)
}

func indexBelow(x float64) int {
	const extreme = 1e307
	if !(x > 1/extreme) {
		x = 1 / extreme
	}
	x = min(x, extreme) * (1 + slack)
	i := 3 * (int(math.Floor(math.Log10(x))) - 1)
	for rung(i+1) <= x {
		i++
	}
	return i
}
