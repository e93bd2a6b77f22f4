package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"driftscope/core/ladder"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// scale is an axis with its range. Positions on a log axis are exponents, so
// gonum only ever sees a linear axis with a finite range.
type scale struct {
	log    bool
	lo, hi float64
}

func newScale(log bool) scale { return scale{log: log, lo: math.Inf(1), hi: math.Inf(-1)} }

// position returns where v lies on the axis, or NaN if it has no place there.
func (s scale) position(v float64) float64 {
	const largest = 1e300 // leaves room to take differences
	switch {
	case !(math.Abs(v) <= largest), s.log && v <= 0:
		return math.NaN()
	case s.log:
		return math.Log10(v)
	default:
		return v
	}
}

// value is the inverse of position.
func (s scale) value(position float64) float64 {
	if s.log {
		return math.Pow(10, position)
	}
	return position
}

func (s scale) empty() bool { return s.lo > s.hi }

func (s *scale) include(v float64) {
	if p := s.position(v); !math.IsNaN(p) {
		s.lo, s.hi = min(s.lo, p), max(s.hi, p)
	}
}

// padded gives the range some width, and a margin for the markers.
func (s scale) padded(margin float64) scale {
	size := max(math.Abs(s.lo), math.Abs(s.hi))
	switch {
	case s.empty():
		s.lo, s.hi = 0, 1
	case s.log && s.hi-s.lo < 1e-3, !s.log && size < 1e-290:
		s.lo, s.hi = s.lo-0.5, s.hi+0.5
	case s.hi-s.lo < 1e-4*size && !s.log:
		s.lo, s.hi = s.lo-size/10, s.hi+size/10
	}
	pad := margin * (s.hi - s.lo)
	s.lo, s.hi = s.lo-pad, s.hi+pad
	return s
}

// limited takes the ends that the axis gives. If the data lie wholly beyond one, it keeps its length.
func (s scale) limited(a Axis) scale {
	end := func(v *float64) float64 {
		if v == nil {
			return math.NaN()
		}
		return s.position(*v)
	}
	lo, hi, length := end(a.Min), end(a.Max), s.hi-s.lo
	if !math.IsNaN(lo) {
		s.lo = lo
	}
	if !math.IsNaN(hi) {
		s.hi = hi
	}
	switch {
	case s.lo < s.hi:
	case math.IsNaN(lo):
		s.lo = s.hi - max(length, 1e-3*math.Abs(s.hi))
	default:
		s.hi = s.lo + max(length, 1e-3*math.Abs(s.lo))
	}
	return s
}

// fraction is how far along the axis a position lies, kept near enough to clip.
func (s scale) fraction(p float64) float64 {
	return max(-1e3, min(1e3, (p-s.lo)/(s.hi-s.lo)))
}

// mostLabels is as many as an axis is given, however long it is.
const mostLabels = 8

// ticksThatFit gives the most labels that stay apart on an axis of this length.
func (s scale) ticksThatFit(length vg.Length, room func(label string) vg.Length) (ticks []plot.Tick) {
	for most := mostLabels; most >= 2; most-- {
		ticks = s.ticks(most)
		free, crowded := vg.Length(math.Inf(-1)), false
		for _, t := range ticks {
			if at := length * vg.Length(s.fraction(t.Value)); !t.IsMinor() {
				free, crowded = at+room(t.Label)/2, crowded || at-room(t.Label)/2 < free
			}
		}
		if !crowded {
			break
		}
	}
	return ticks
}

func (s scale) ticks(most int) []plot.Tick {
	switch span := s.hi - s.lo; {
	case !s.log:
		return roundTicks(s.lo, s.hi, most)
	case span < 0.8:
		ticks := roundTicks(s.value(s.lo), s.value(s.hi), most)
		for i := range ticks {
			ticks[i].Value = math.Log10(ticks[i].Value)
		}
		return ticks
	default:
		return decadeTicks(s.lo, s.hi, most)
	}
}

// roundTicks labels up to six multiples of 1, 2 or 5 times a power of ten.
func roundTicks(lo, hi float64, most int) []plot.Tick {
	step := ladder.Ceil((hi - lo) / (float64(min(most, 6)) - 0.5))
	var ticks []plot.Tick
	for i := math.Ceil(lo/step - 1e-9); i <= hi/step+1e-9; i++ {
		ticks = append(ticks, plot.Tick{Value: max(lo, min(hi, i*step)), Label: number(i * step)})
	}
	return ticks
}

// decadeTicks labels powers of ten and, where there are only two, some multiples of them.
func decadeTicks(lo, hi float64, most int) []plot.Tick {
	stride := int(max(1, ladder.Ceil((hi-lo)/float64(most))))
	var between []float64
	switch {
	case math.Floor(hi)-math.Ceil(lo) >= 2:
	case 3*(hi-lo) <= float64(most):
		between = []float64{2, 5}
	case 2*(hi-lo) <= float64(most):
		between = []float64{3}
	}
	var ticks []plot.Tick
	for e := int(math.Floor(lo)); float64(e) <= hi; e++ {
		for m := 1.0; m < 10 && (m == 1 || stride == 1); m++ {
			t := plot.Tick{Value: float64(e) + math.Log10(m)}
			switch labelled := m == 1 || slices.Contains(between, m); {
			case t.Value < lo || t.Value > hi || e%stride != 0:
				continue
			case labelled && between != nil && lo > -3.5 && hi < 4.5:
				t.Label = number(m * math.Pow10(e))
			case m == 1:
				t.Label = powerOfTen(e)
			case labelled:
				t.Label = number(m) + "×" + powerOfTen(e)
			}
			ticks = append(ticks, t)
		}
	}
	return ticks
}

var superscripts = strings.NewReplacer("-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

func powerOfTen(e int) string { return "10" + superscripts.Replace(strconv.Itoa(e)) }

// number writes a tick as a typesetter would: 0.25, 5000, −2×10⁶.
func number(v float64) string {
	if v == 0 {
		return "0"
	}
	digits, exponent, scientific := strings.Cut(strconv.FormatFloat(v, 'g', 6, 64), "e")
	digits = strings.Replace(digits, "-", "−", 1)
	if !scientific {
		return digits
	}
	e, _ := strconv.Atoi(exponent)
	return digits + "×" + powerOfTen(e)
}
