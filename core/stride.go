package core

import (
	"math"
	"slices"

	"driftscope/core/ladder"
)

// leastLanePoints is how many points of each lane an adaptive stride measures at least.
const leastLanePoints = 100

// strides say at which iterations a lane's true gradient is measured.
type strides struct {
	common, own int   // at the multiples of either; the history uses those of the first
	early       []int // and at these
}

func (s *strides) include(k int) bool {
	if s.own == 1 || k%s.own == 0 || k%s.common == 0 {
		return true
	}
	return s.isEarly(k)
}

func (s *strides) isEarly(k int) bool {
	_, found := slices.BinarySearch(s.early, k)
	return found
}

// scattered picks one iteration in each stride, at a place that moves on by the golden ratio. No
// period can keep step with that.
func (s *strides) scattered(k int) bool {
	_, place := math.Modf(float64(k/s.own) * math.Phi)
	return k%s.own == int(place*float64(s.own))
}

// counted reports whether x_k enters the means along the lane's path.
func (g *group) counted() bool {
	if g.course.Periodic {
		return g.hasGradient && (g.strides.scattered(g.K) || g.strides.isEarly(g.K))
	}
	return g.strides.include(g.K)
}

// stridesOf is for a lane whose schedule has n updates.
func (p *Plan) stridesOf(n int) strides {
	s := strides{common: p.Stride, own: p.Stride}
	if !p.AdaptiveStride {
		return s
	}
	s.own = min(p.Stride, int(ladder.Floor(float64(max(1, n/leastLanePoints)))))
	for k := 0; historySpacing(k) < p.Stride; k += historySpacing(k) {
		s.early = append(s.early, k)
	}
	return s
}

// historySpacing gives round numbers, some twenty to a doubling of k.
func historySpacing(k int) int { return int(ladder.Floor(float64(max(1, k/16)))) }

// recordedIterations is where a history has its points: at round numbers, dense early on and at
// most a thousand evenly after that, and only where every lane is measured.
func recordedIterations(n int, s strides) []int {
	early, _ := slices.BinarySearch(s.early, n)
	grid := append([]int{n}, s.early[:early]...)
	for k := 0; k*s.common < n; {
		grid = append(grid, k*s.common)
		spacing := historySpacing(min(k, n/s.common/25))
		k = (k/spacing + 1) * spacing
	}
	slices.Sort(grid)
	return slices.Compact(grid)
}
