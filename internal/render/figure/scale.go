package figure

import (
	"math"
	"slices"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"driftscope/core/ladder"
	"driftscope/internal/render/plot"
	"driftscope/internal/render/text"
)

// A scale is an axis with its range. gonum is given positions, so it only ever sees a linear axis
// with a finite range.
type scale struct{ plot.Scale }

// padded gives the range some width, and a margin for the markers.
func (s scale) padded(margin float64) scale {
	size := max(math.Abs(s.Low), math.Abs(s.High))
	switch {
	case s.Empty():
		s.Low, s.High = 0, 1
	case s.Log && s.High-s.Low < 1e-3, !s.Log && size < 1e-290:
		s.Low, s.High = s.Low-0.5, s.High+0.5
	case s.High-s.Low < 1e-4*size && !s.Log:
		s.Low, s.High = s.Low-size/10, s.High+size/10
	}
	pad := margin * (s.High - s.Low)
	s.Low, s.High = s.Low-pad, s.High+pad
	return s
}

// limited takes the ends that the axis gives. If the data lie wholly beyond one, it keeps its length.
func (s scale) limited(a plot.Axis) scale {
	end := func(v *float64) float64 {
		if v == nil {
			return math.NaN()
		}
		return s.Position(*v)
	}
	lo, hi, length := end(a.Min), end(a.Max), s.High-s.Low
	if !math.IsNaN(lo) {
		s.Low = lo
	}
	if !math.IsNaN(hi) {
		s.High = hi
	}
	switch {
	case s.Low < s.High:
	case math.IsNaN(lo):
		s.Low = s.High - max(length, 1e-3*math.Abs(s.High))
	default:
		s.High = s.Low + max(length, 1e-3*math.Abs(s.Low))
	}
	return s
}

// mostLabels is as many as an axis is given, however long it is.
const mostLabels = 8

// ticksThatFit gives the most labels that stay apart on an axis of this length.
func (s scale) ticksThatFit(length vg.Length, room func(label string) vg.Length) (ticks []gonum.Tick) {
	for most := mostLabels; most >= 2; most-- {
		ticks = s.ticks(most)
		free, crowded := vg.Length(math.Inf(-1)), false
		for _, t := range ticks {
			if at := length * vg.Length(s.Fraction(t.Value)); !t.IsMinor() {
				free, crowded = at+room(t.Label)/2, crowded || at-room(t.Label)/2 < free
			}
		}
		if !crowded {
			break
		}
	}
	return ticks
}

func (s scale) ticks(most int) []gonum.Tick {
	switch span := s.High - s.Low; {
	case !s.Log:
		return roundTicks(s.Low, s.High, most)
	case span < 0.8:
		ticks := roundTicks(s.Value(s.Low), s.Value(s.High), most)
		for i := range ticks {
			ticks[i].Value = math.Log10(ticks[i].Value)
		}
		return ticks
	default:
		return decadeTicks(s.Low, s.High, most)
	}
}

// roundTicks labels up to six multiples of 1, 2 or 5 times a power of ten.
func roundTicks(lo, hi float64, most int) []gonum.Tick {
	step := ladder.Ceil((hi - lo) / (float64(min(most, 6)) - 0.5))
	var ticks []gonum.Tick
	for i := math.Ceil(lo/step - 1e-9); i <= hi/step+1e-9; i++ {
		ticks = append(ticks, gonum.Tick{Value: max(lo, min(hi, i*step)), Label: text.Typeset(i * step)})
	}
	return ticks
}

// decadeTicks labels powers of ten and, where there are only two, some multiples of them.
func decadeTicks(lo, hi float64, most int) []gonum.Tick {
	stride := int(max(1, ladder.Ceil((hi-lo)/float64(most))))
	var between []float64
	switch {
	case math.Floor(hi)-math.Ceil(lo) >= 2:
	case 3*(hi-lo) <= float64(most):
		between = []float64{2, 5}
	case 2*(hi-lo) <= float64(most):
		between = []float64{3}
	}
	var ticks []gonum.Tick
	for e := int(math.Floor(lo)); float64(e) <= hi; e++ {
		for m := 1.0; m < 10 && (m == 1 || stride == 1); m++ {
			t := gonum.Tick{Value: float64(e) + math.Log10(m)}
			switch labelled := m == 1 || slices.Contains(between, m); {
			case t.Value < lo || t.Value > hi || e%stride != 0:
				continue
			case labelled && between != nil && lo > -3.5 && hi < 4.5:
				t.Label = text.Typeset(m * math.Pow10(e))
			case m == 1:
				t.Label = text.PowerOfTen(e)
			case labelled:
				t.Label = text.Typeset(m) + "×" + text.PowerOfTen(e)
			}
			ticks = append(ticks, t)
		}
	}
	return ticks
}
