package theory

import (
	"math"
	"slices"
	"sort"

	"driftscope/core"
	"driftscope/core/schedule"
)

// surveyLimit is how many times one survey may evaluate schedules: a few milliseconds' worth.
const surveyLimit = 1 << 17

// extent is the range of the values seen.
type extent struct {
	least, most float64
	whole       bool // no value that was not seen lies outside
}

func (e *extent) include(v float64) { e.least, e.most = min(e.least, v), max(e.most, v) }

// span describes a schedule over some iterations.
type span struct {
	step, mix         extent
	sum, sumOfSquares float64 // of the steps
	summed            bool    // the sums are complete
}

// surveyor reads schedules within a budget of evaluations.
type surveyor struct{ left int }

func newSurveyor() *surveyor { return &surveyor{left: surveyLimit} }

// neverRise are the schedules that change with k, but whose step and mix only fall.
var neverRise = []core.Schedule{
	schedule.AverageSmooth{}, schedule.PLHarmonic{}, schedule.PLTwoPhase{},
	schedule.ConvexBlocks{}, schedule.StrongMean{}, schedule.StrongLast{},
}

// survey describes a course's schedule for k = first … last.
func (v *surveyor) survey(c *core.Course, first, last int) span {
	none := extent{least: math.Inf(1), most: math.Inf(-1)}
	s := span{step: none, mix: none}
	for _, k := range []int{first, min(first+1, last), (first + last) / 2, last} {
		s.see(c.Rates.At(k))
	}
	monotone := c.Rates.Steady || slices.ContainsFunc(neverRise, func(kind core.Schedule) bool { return sameType(c.Schedule, kind) })
	switch {
	case last-first < v.left && !(monotone && s.step.least == s.step.most):
		v.left -= last - first + 1
		for k := first; k <= last; k++ {
			step, mix := c.Rates.At(k)
			s.see(step, mix)
			s.add(step, 1)
		}
		s.summed = true
	case monotone:
		s.summed = s.sumPlateaus(c.Rates, first, last)
	}
	s.step.whole = monotone || s.summed
	s.mix.whole = s.step.whole
	return s
}

// sumPlateaus sums steps that never rise, a stretch of equal ones at a time. It gives up on a
// schedule with more such stretches than halving blocks can have.
func (s *span) sumPlateaus(rates core.Rates, first, last int) bool {
	const mostPlateaus = 32
	for range mostPlateaus {
		step, _ := rates.At(first)
		length := sort.Search(last-first+1, func(i int) bool {
			later, _ := rates.At(first + i)
			return later != step
		})
		s.add(step, float64(length))
		if first += length; first > last {
			return true
		}
	}
	return false
}

func (s *span) see(step, mix float64) {
	s.step.include(step)
	s.mix.include(mix)
}

func (s *span) add(step, times float64) {
	s.sum += times * step
	s.sumOfSquares += times * step * step
}
