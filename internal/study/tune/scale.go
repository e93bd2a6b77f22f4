package tune

import (
	"cmp"
	"math"
	"regexp"

	"driftscope/core/ladder"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// A scale lays one key's values along a line, on which equal moves matter about equally. On a log
// scale the unit is a decade.
type scale struct {
	key     string
	isNamed bool // by the user
	spacing spacing
	place   func(x float64) float64 // of a number, unless the values are listed
	values  func(u float64) catalogue.Value

	allowed span // what lies beyond is refused, or makes no difference
	usual   span // where the search begins

	own catalogue.Value // the lane's own value, if the scale has it
	at  float64         // its place, or the nearest that is allowed
}

type spacing int

const (
	byRatio      spacing = iota // log x
	byComplement                // −log(1 − x), for a rate of decay: 0, 0.9, 0.99
	evenly
	listed // the places are indices
)

const (
	digits = 3 // of a value that is tried, so that it can be typed again

	usualWidth     = 3.0 // of a scale's usual span
	allowedDecades = 30  // to either side of a value that has no bounds
	slowestDecay   = 1 - 1e-6
	// forZero stands for a value of 0, which a log scale lacks.
	forZero = 1e-3
)

type span struct{ low, high float64 }

func (s span) width() float64          { return s.high - s.low }
func (s span) clamp(u float64) float64 { return min(max(u, s.low), s.high) }

// around is the part of the span that has this width, and is most nearly centred on u.
func (s span) around(u, width float64) span {
	low := max(s.low, min(u-width/2, s.high-width))
	return span{low, min(s.high, low+width)}
}

func (s scale) valueAt(u float64) catalogue.Value {
	if u == s.at && !s.own.IsZero() {
		return s.own // with all its digits
	}
	return s.values(u)
}

// nearest is the place of the value next to u, so that equal values have equal places.
func (s scale) nearest(u float64) float64 {
	u = s.allowed.clamp(u)
	if s.spacing == listed {
		return math.Round(u)
	}
	x, _ := s.valueAt(u).Number()
	return s.allowed.clamp(s.place(x))
}

// spread turns an even draw from [0, 1) into one from the usual span.
func (s scale) spread(share float64) float64 {
	if s.spacing == listed {
		return math.Floor(share * (s.allowed.high + 1))
	}
	return s.usual.low + share*s.usual.width()
}

// listedScale has just these values.
func listedScale(key string, values []catalogue.Value, own catalogue.Value) scale {
	all := span{0, float64(len(values) - 1)}
	s := scale{key: key, spacing: listed, allowed: all, usual: all}
	s.values = func(u float64) catalogue.Value { return values[int(u)] }
	for i, v := range values {
		if v.Equal(own) {
			s.at = float64(i)
		}
	}
	return s
}

var decayName = regexp.MustCompile(`(?i)^(beta_?\d*|b\d|momentum|decay)$`)

// isDecay reports whether a parameter with no declared bounds, such as a typed method's, looks like a
// rate of decay.
func isDecay(name string, x float64) bool {
	const usualLeast = 0.8
	return x < 1 && (x >= usualLeast || x >= 0 && decayName.MatchString(name))
}

// numberScale suits a scale to the values that a setting may take, and keeps the sign of one that has no bounds.
func numberScale(f presets.Field) scale {
	x, _ := f.Value.Number()
	bounds, undeclared := f.Bounds, f.Bounds == catalogue.Interval{}
	low, high := closed(bounds)
	switch size := cmp.Or(math.Abs(x), forZero); {
	case bounds == catalogue.BelowOne, undeclared && isDecay(f.Name, x):
		s := spaced(f, byComplement, 0, slowestDecay)
		s.usual = span{0, max(usualWidth, s.at)}
		return s
	case undeclared && x < 0:
		return spaced(f, byRatio, -size/math.Pow10(allowedDecades), -size*math.Pow10(allowedDecades))
	case undeclared:
		return spaced(f, byRatio, size/math.Pow10(allowedDecades), size*math.Pow10(allowedDecades))
	case low < 0 || low == 0 && high < math.Inf(1):
		reach := usualWidth * max(1, size)
		return spaced(f, evenly, max(low, x-reach), min(high, x+reach))
	default:
		return spaced(f, byRatio, max(low, size/math.Pow10(allowedDecades)), min(high, size*math.Pow10(allowedDecades)))
	}
}

// rangeScale spans a range that the user gave.
func rangeScale(f presets.Field, low, high float64) scale {
	how := evenly
	switch {
	case numberScale(f).spacing == byComplement && low >= 0 && high < 1:
		how = byComplement
	case low > 0:
		how = byRatio
	}
	s := spaced(f, how, low, high)
	s.usual = s.allowed
	x, isNumber := f.Value.Number()
	if !isNumber || x < low || x > high {
		s.own = catalogue.Value{}
	}
	return s
}

// spaced is the scale from one value to another.
func spaced(f presets.Field, how spacing, from, to float64) scale {
	s := scale{key: f.Key, spacing: how, own: f.Value}
	var number func(u float64) float64
	switch how {
	case byRatio:
		s.place = func(x float64) float64 { return math.Log10(cmp.Or(math.Abs(x), forZero)) }
		number = func(u float64) float64 { return math.Copysign(ladder.Significant(math.Pow(10, u), digits), from) }
	case byComplement:
		s.place = func(x float64) float64 { return -math.Log10(1 - min(x, slowestDecay)) }
		number = func(u float64) float64 { return ladder.Significant(1-ladder.Significant(math.Pow(10, -u), digits), 12) }
	default:
		s.place = func(x float64) float64 { return usualWidth * (x - from) / (to - from) }
		number = func(u float64) float64 { return ladder.Significant(from+u*(to-from)/usualWidth, digits) }
	}
	ends := span{min(from, to), max(from, to)}
	s.values = func(u float64) catalogue.Value {
		x := ends.clamp(number(u))
		if f.Kind == catalogue.KindWhole {
			x = math.Round(x)
		}
		return catalogue.Number(cmp.Or(x, 0)) // −0 becomes 0
	}
	x, _ := f.Value.Number()
	s.allowed = span{s.place(from), s.place(to)}
	s.at = s.allowed.clamp(s.place(x))
	s.usual = s.allowed.around(s.at, usualWidth)
	return s
}

// closed gives ends that the interval holds. An open end at 0 stays, since no log scale reaches it.
func closed(b catalogue.Interval) (low, high float64) {
	const inward = 1e-3
	low, high = b.Low, b.High
	if b.OpenLow {
		low = max(low+inward*math.Abs(low), math.Nextafter(low, high))
	}
	if b.OpenHigh && !math.IsInf(high, 1) {
		high = min(high-inward*math.Abs(high), math.Nextafter(high, low))
	}
	return low, high
}
