package plot

import (
	"math"
	"slices"
)

// Smooth returns the moving average of values, which lie at the rising positions at. It averages
// their positions on y, so that on a log axis a power law stays straight. A value that has no place
// on either axis is left as it is.
//
// A window reaches so far to each side, and never spans one of the walls: the effect of a change does
// not show before it. After the first point or a wall it opens evenly, or a steep start would be drawn
// too low. Before the last point or a wall it is cut short on one side, where a plain mean would lag,
// so the average is that of a line fitted to the window.
func Smooth(at, values []float64, y Scale, reach float64, walls []float64) []float64 {
	var samples []sample
	for i, v := range values {
		if s := (sample{index: i, x: at[i], y: y.Position(v)}); !math.IsNaN(s.x + s.y) {
			samples = append(samples, s)
		}
	}
	for i := range samples { // points lie unevenly, so each stands for the stretch around it
		samples[i].weight = samples[min(i+1, len(samples)-1)].x - samples[max(i-1, 0)].x
	}
	smoothed := slices.Clone(values)
	for i, s := range samples {
		start, end := samples[0].x, math.Inf(1)
		for _, wall := range walls {
			if wall <= s.x {
				start = max(start, wall)
			} else if wall < end {
				end = wall
			}
		}
		within, first, last := min(reach, s.x-start), i, i
		for first > 0 && s.x-samples[first-1].x <= within {
			first--
		}
		for last+1 < len(samples) && samples[last+1].x-s.x <= within && samples[last+1].x < end {
			last++
		}
		if fitted := lineAt(s.x, samples[first:last+1]); !math.IsNaN(fitted) {
			smoothed[s.index] = y.Value(fitted)
		}
	}
	return smoothed
}

type sample struct {
	index        int
	x, y, weight float64
}

// lineAt is the value at x of the window's line of weighted least squares, kept within the window's
// own values. It is NaN if the window has no width.
func lineAt(x float64, window []sample) float64 {
	var w, wu, wuu, wy, wuy float64
	low, high := math.Inf(1), math.Inf(-1)
	for _, s := range window {
		u := s.x - x
		w += s.weight
		wu += s.weight * u
		wuu += s.weight * u * u
		wy += s.weight * s.y
		wuy += s.weight * u * s.y
		low, high = min(low, s.y), max(high, s.y)
	}
	return max(low, min(high, (wuu*wy-wu*wuy)/(w*wuu-wu*wu)))
}
