package tune

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/samplemv"

	"driftscope/presets"
)

// The efforts of an automatic search, in cells for each lane.
const (
	UsualEffort = 128
	LeastEffort = 16
)

const (
	scanDecades   = 6
	spreadDecades = 4       // of the step
	scanShare     = 1.0 / 9 // of the effort
	spreadShare   = 1.0 / 4

	// A round's cells are chosen together, and run side by side. There are about so many rounds at
	// any effort, which keeps the cost of choosing in proportion to it.
	rounds     = 32
	leastRound = 3
)

// A point is a place on each of a lane's scales.
type point []float64

// A seeker chooses one lane's cells, round by round. It scans the step, spreads quasi-random points
// over all keys around the best step, and then searches locally.
type seeker struct {
	scales []scale
	effort int
	random *rand.Rand // the same for every lane, so that none is luckier

	tried  map[string]bool // the values of each cell
	spread bool            // the quasi-random round is over
	turn   int             // of the local search
	round  []Cell          // the next, while it is chosen
}

func newSeeker(scales []scale, effort int) *seeker {
	return &seeker{scales: scales, effort: effort, random: rand.New(rand.NewPCG(1, 1)), tried: map[string]bool{}}
}

// try adds a point to the round, unless its values have been tried or the effort is spent.
func (s *seeker) try(p point) bool {
	cell := Cell{point: slices.Clone(p)}
	for i, c := range s.scales {
		cell.point[i] = c.nearest(p[i])
		cell.Set = append(cell.Set, presets.Assignment{Key: c.key, Value: c.valueAt(cell.point[i])})
	}
	values := fmt.Sprint(cell.Set)
	if s.tried[values] || len(s.tried) >= s.effort {
		return false
	}
	s.tried[values] = true
	s.round = append(s.round, cell)
	return true
}

// first gives the lane's own settings, as far as the scales allow them, and then a scan of the step.
func (s *seeker) first() []Cell {
	own := make(point, len(s.scales))
	for i, c := range s.scales {
		own[i] = c.at
	}
	s.try(own)
	if !s.scans() {
		return s.round
	}
	step := s.scales[0]
	scanned := step.allowed.around(math.Round(step.spread(0.5)), max(scanDecades, step.usual.width()))
	count := max(3, int(scanShare*float64(s.effort)))
	for i := range count {
		own[0] = scanned.low + scanned.width()*float64(i)/float64(count-1)
		s.try(own)
	}
	return s.round
}

func (s *seeker) scans() bool { return len(s.scales) > 0 && s.scales[0].spacing == byRatio }

// next gives the next round, from the cells so far with the best first. It is empty when the search is over.
func (s *seeker) next(ranked []Cell) []Cell {
	s.round = nil
	if len(s.scales) == 0 {
		return nil
	}
	if !s.spread && s.scans() {
		s.widen(ranked)
	}
	if !s.spread && s.round == nil {
		s.spreadAround(ranked[0].point)
	}
	if s.round == nil {
		s.refine(ranked, max(leastRound, s.effort/rounds))
	}
	if s.round == nil { // nothing near the best is left to try
		s.spreadAround(ranked[0].point)
	}
	return s.round
}

// widen strides on while the best step is the least or the greatest that was tried.
func (s *seeker) widen(ranked []Cell) {
	direction := edge(ranked, 0, s.scales[0])
	for _, decades := range []float64{1, 3} {
		p := slices.Clone(ranked[0].point)
		p[0] += direction * decades
		if direction != 0 && len(s.tried) < s.effort/2 {
			s.try(p)
		}
	}
}

// edge is −1 or 1 if no cell lies below or above the best on a scale that goes on there, and else 0.
func edge(ranked []Cell, i int, c scale) float64 {
	const near = 0.05
	best := ranked[0].point[i]
	switch {
	case best-c.allowed.low > near && !slices.ContainsFunc(ranked, func(c Cell) bool { return c.point[i] < best }):
		return -1
	case c.allowed.high-best > near && !slices.ContainsFunc(ranked, func(c Cell) bool { return c.point[i] > best }):
		return 1
	}
	return 0
}

// spreadAround fills the usual spans evenly, with a scrambled Halton sequence (Owen 2017).
func (s *seeker) spreadAround(best point) {
	s.spread = true
	if s.scans() {
		s.scales[0].usual = s.scales[0].allowed.around(best[0], spreadDecades)
	}
	keys := len(s.scales)
	shares := mat.NewDense(int(spreadShare*float64(s.effort)), keys, nil)
	samplemv.Halton{Kind: samplemv.Owen, Q: distmv.NewUnitUniform(keys, nil), Src: s.random}.Sample(shares)
	for row := range shares.RawMatrix().Rows {
		p := make(point, keys)
		for i, c := range s.scales {
			p[i] = c.spread(shares.At(row, i))
		}
		s.try(p)
	}
}
