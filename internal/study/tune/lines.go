package tune

import (
	"fmt"
	"math"
	"slices"
)

// This file finds the best step for each setting of the other keys, by golden section (Kiefer 1953).
// Widths are in the units of the step's scale, which are decades as a rule.
const (
	goldenShare = 2 - math.Phi // of the wider side, at which the next step is tried
	tolerance   = 0.02         // the bracket at which a line ends, unless it is the best
	// hope is how far the metric may still fall inside a bracket, over its greater rise at the ends.
	hope = 0.5

	// A line's first stride is this share of its distance from the line that lent it its step.
	strideShare   = 0.3
	longestStride = 0.5

	choiceDistance = 0.5 // between any two listed values
	leastSettled   = 3   // cells, with which a line may lend its step
)

// A line is the cells that differ in their step alone, with the best first. The best step moves with the
// other keys, and can lie in a narrow valley, so one cell says little about its setting of them.
type line []Cell

func (l line) best() point { return l[0].point }

// linesOf groups ranked cells, with the best line first.
func (s *seeker) linesOf(ranked []Cell) (lines []line) {
	indices := map[string]int{}
	for _, c := range ranked {
		others := fmt.Sprint(c.point[s.firstOther:])
		if _, found := indices[others]; !found {
			indices[others] = len(lines)
			lines = append(lines, nil)
		}
		i := indices[others]
		lines[i] = append(lines[i], c)
	}
	return lines
}

// A side is what a line knows to one side of its best step.
type side struct {
	width float64 // to the next step that was tried: +Inf if there is none, and 0 where the scale ends
	rise  float64 // of the metric there
}

func (s side) isOpen() bool { return math.IsInf(s.width, 1) }

func (l line) side(direction float64, step scale) side {
	best := l.best()[0]
	if step.nearest(best+direction) == best {
		return side{}
	}
	next := side{width: math.Inf(1)}
	for _, c := range l[1:] {
		width := direction * (c.point[0] - best)
		if width > 0 && width < next.width {
			next = side{width, difference(l[0], c)}
		}
	}
	return next
}

// difference is how far apart two cells are in the metric, or +Inf if their numbers cannot be compared.
func difference(a, b Cell) float64 {
	if a.Failed() || b.Failed() || a.Lost != b.Lost {
		return math.Inf(1)
	}
	return math.Abs(a.Centre - b.Centre)
}

// advance tries the next step of the i-th line. It strides on until the best step is bracketed, and
// then narrows the bracket for as long as the line might overtake the best one.
func (s *seeker) advance(lines []line, i int) {
	l := lines[i]
	below, above := l.side(-1, s.scales[0]), l.side(1, s.scales[0])
	isNarrow := i > 0 && below.width+above.width < tolerance
	isHopeless := hope*max(below.rise, above.rise) < difference(l[0], lines[0][0])
	p := slices.Clone(l.best())
	switch {
	case below.isOpen():
		p[0] -= s.stride(lines, p, above)
	case above.isOpen():
		p[0] += s.stride(lines, p, below)
	case isNarrow, isHopeless:
		return
	case below.width > above.width:
		p[0] -= goldenShare * below.width
	default:
		p[0] += goldenShare * above.width
	}
	s.try(p) // in vain once the bracket is as narrow as a step's digits
}

// stride is longer than the one behind it, if there is one.
func (s *seeker) stride(lines []line, from point, behind side) float64 {
	if behind.width > 0 && !behind.isOpen() {
		return math.Phi * behind.width
	}
	_, distance := s.nearestSettled(lines, from)
	return span{tolerance, longestStride}.clamp(strideShare * distance)
}

// nearestSettled is the nearest line that knows a good step, or else the best one at a distance of +Inf.
func (s *seeker) nearestSettled(lines []line, p point) (nearest line, distance float64) {
	nearest, distance = lines[0], math.Inf(1)
	for _, l := range lines {
		d := s.distance(p, l.best())
		if d < distance && len(l) >= leastSettled && !l[0].Failed() {
			nearest, distance = l, d
		}
	}
	return nearest, distance
}

// distance is that between the lines of two points.
func (s *seeker) distance(a, b point) float64 {
	sum := 0.0
	for i := s.firstOther; i < len(a); i++ {
		apart := math.Abs(a[i] - b[i])
		if s.scales[i].spacing == listed {
			apart = min(apart, choiceDistance)
		}
		sum += apart * apart
	}
	return math.Sqrt(sum)
}
