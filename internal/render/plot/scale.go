package plot

import "math"

// Huge is the largest value that an axis shows. It leaves room to take sums and differences.
const Huge = 1e300

// A Scale is the range of an axis. Positions on a logarithmic one are powers of ten.
type Scale struct {
	Log       bool
	Low, High float64 // positions
}

// NewScale returns a scale that is empty.
func NewScale(log bool) Scale { return Scale{Log: log, Low: math.Inf(1), High: math.Inf(-1)} }

// Position returns where v lies on the axis, or NaN if it has no place there.
func (s Scale) Position(v float64) float64 {
	switch {
	case !(math.Abs(v) <= Huge), s.Log && v <= 0:
		return math.NaN()
	case s.Log:
		return math.Log10(v)
	}
	return v
}

// Value is the inverse of Position.
func (s Scale) Value(position float64) float64 {
	if s.Log {
		return math.Pow(10, position)
	}
	return position
}

// Empty reports whether the scale holds no value yet.
func (s Scale) Empty() bool { return s.Low > s.High }

// Include widens the scale to hold v, if v has a place on it.
func (s *Scale) Include(v float64) {
	if p := s.Position(v); !math.IsNaN(p) {
		s.Low, s.High = min(s.Low, p), max(s.High, p)
	}
}

// Fraction is how far along the axis a position lies, kept near enough to clip.
func (s Scale) Fraction(position float64) float64 {
	const farthest = 1e3
	return max(-farthest, min(farthest, (position-s.Low)/(s.High-s.Low)))
}
