package text

import (
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// Unknown stands for a number that is not known, which is never written as 0.
const Unknown = "–"

// Number writes a measured value in at most eight cells: 0.140, 12.1, 2310,
// and 5.4e-3 or 1.2e4 outside [0.01, 10000).
func Number(v float64) string {
	if s := Digits(v, 3); !strings.Contains(s, "e") {
		return s
	}
	return scientific(v, 2)
}

// Digits writes v with n significant digits, or all those before the point,
// and with an exponent outside [0.01, 10000).
func Digits(v float64, n int) string {
	switch {
	case math.IsNaN(v):
		return Unknown
	case math.IsInf(v, 1):
		return "∞"
	case math.IsInf(v, -1):
		return "-∞"
	case v == 0:
		return "0"
	}
	_, exponent := split(v, n)
	if exponent < -2 || exponent > 3 {
		return scientific(v, n)
	}
	return strconv.FormatFloat(v, 'f', max(n-1-exponent, 0), 64)
}

// Resolving writes v with three significant digits, or as many more as show a difference of this size.
func Resolving(v, difference float64) string {
	const usual, most = 3, 9
	digits := math.Floor(math.Log10(math.Abs(v))) - math.Floor(math.Log10(math.Abs(difference))) + 1
	if !(digits > usual && digits <= most) {
		return Digits(v, usual)
	}
	return Digits(v, int(digits))
}

// Short writes a setting with up to four digits and no trailing zeros: 1, 0.25, 5e-3.
func Short(v float64) string { return Trim(Digits(v, 4)) }

// Trim drops the zeros that end the fraction of a written number.
func Trim(number string) string {
	mantissa, exponent, found := strings.Cut(number, "e")
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	if found {
		return mantissa + "e" + exponent
	}
	return mantissa
}

// PlusMinus writes a mean and its deviation, as in 12.1 ± 0.1, the second no
// finer than the first. A deviation that is zero or unknown is left out.
func PlusMinus(mean, deviation float64) string {
	m := Number(mean)
	if !(deviation > 0) || math.IsNaN(mean) || math.IsInf(mean, 0) {
		return m
	}
	_, fraction, _ := strings.Cut(m, ".")
	if len(fraction) > 3 || strings.Contains(m, "e") || deviation < math.Pow10(-len(fraction)) || deviation >= 1e4 {
		return m + " ± " + Trim(Digits(deviation, 1))
	}
	return m + " ± " + strconv.FormatFloat(deviation, 'f', len(fraction), 64)
}

// Count writes a number of things in about four cells: 7, 674, 9.6k, 84M.
func Count(v float64) string {
	if !(math.Abs(v) < mostCounted) {
		return Number(v)
	}
	v, unit := inThousands(v)
	switch {
	case math.Abs(v) >= 9.95:
		return strconv.FormatFloat(v, 'f', 0, 64) + unit
	case unit == "":
		return Trim(Digits(v, 2))
	}
	return strconv.FormatFloat(v, 'f', 1, 64) + unit
}

// Tick writes a round number on a terminal's axis. A count reads 2.5k from a thousand up.
func Tick(v float64, count bool) string {
	if count && v >= 1000 && v < mostCounted {
		v, unit := inThousands(v)
		return Short(v) + unit
	}
	return Short(v)
}

// mostCounted is the least number that rounds to a thousand of the largest unit.
const mostCounted = 999.5e12

// inThousands divides v until it rounds to less than a thousand.
func inThousands(v float64) (scaled float64, unit string) {
	for _, next := range []string{"k", "M", "G", "T"} {
		if math.Abs(v) < 999.5 {
			break
		}
		v, unit = v/1000, next
	}
	return v, unit
}

// Typeset writes a round number as a typesetter would: 0.25, 5000, −2×10⁶.
func Typeset(v float64) string {
	const digits = 6
	if v == 0 {
		return "0"
	}
	mantissa, exponent := split(v, digits)
	written := Trim(mantissa) + "×" + PowerOfTen(exponent)
	if exponent >= -4 && exponent < digits {
		written = Trim(strconv.FormatFloat(v, 'f', digits-1-exponent, 64))
	}
	return strings.Replace(written, "-", "−", 1)
}

var superscripts = strings.NewReplacer("-", "⁻", "−", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

// Superscript raises the digits and the minus signs of s.
func Superscript(s string) string { return superscripts.Replace(s) }

// PowerOfTen writes 10⁻³.
func PowerOfTen(exponent int) string { return "10" + Superscript(strconv.Itoa(exponent)) }

// Int writes n in full, with commas: 4,812.
func Int[T ~int | ~int64](n T) string { return humanize.Comma(int64(n)) }

// Plural writes a count with its noun: "1 trial", "3 trials".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Int(n) + " " + noun
}

func scientific(v float64, digits int) string {
	mantissa, exponent := split(v, digits)
	return mantissa + "e" + strconv.Itoa(exponent)
}

// split rounds the finite v to that many digits, as mantissa × 10^exponent.
func split(v float64, digits int) (mantissa string, exponent int) {
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(v, 'e', digits-1, 64), "e")
	exponent, _ = strconv.Atoi(power) // FormatFloat wrote it
	return mantissa, exponent
}
