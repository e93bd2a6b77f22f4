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
	UsualEffort = 256
	LeastEffort = 16
)

const (
	scanDecades = 6
	scanShare   = 1.0 / 4 // the most of the effort
	spreadShare = 1.0 / 3 // of the effort, until which new lines are quasi-random
	// The spread overhangs each usual span, so that where a scale ends, as at a momentum of 0, the end is tried.
	overhang = 0.5

	// Later lines perturb the best one, by a deviation that shrinks as the effort is spent.
	firstRadius, lastRadius = 1.0, 0.3
	perturbedShare          = 0.5 // of the keys, beside one that always moves

	// A round's cells are chosen together, and run side by side. There are about so many rounds at
	// any great effort, which keeps the cost of choosing in proportion to it.
	rounds     = 64
	leastRound = 4
	attempts   = 50 // at each new cell, after which none is taken to be left
	mostTried  = 4  // times the effort, if the scenario refuses nearly every cell
)

// A point is a place on each of a lane's scales.
type point []float64

// A seeker chooses one lane's cells, round by round. Each round advances the lines that still have hope,
// and fills up with new ones: quasi-random at first, and then near the best.
type seeker struct {
	scales []scale
	// firstOther is the first key that tells lines apart. If the steps are listed it is the step, and each cell is a line.
	firstOther int
	effort     int
	random     *rand.Rand // the same for every lane, so that none is luckier

	tried  map[string]bool // the values of each cell
	spent  int             // the cells that were not refused
	halton [][]float64     // the shares of the quasi-random points to come
	round  []Cell          // the next, while it is chosen
}

func newSeeker(scales []scale, effort int) *seeker {
	s := &seeker{scales: scales, effort: effort, random: rand.New(rand.NewPCG(1, 1)), tried: map[string]bool{}}
	if len(scales) > 0 && scales[0].spacing != listed {
		s.firstOther = 1
	}
	return s
}

// try adds a point to the round, unless its values have been tried or the effort is spent.
func (s *seeker) try(p point) {
	cell := Cell{point: s.nearest(p)}
	for i, c := range s.scales {
		cell.Set = append(cell.Set, presets.Assignment{Key: c.key, Value: c.valueAt(cell.point[i])})
	}
	values := fmt.Sprint(cell.Set)
	if !s.tried[values] && s.spent < s.effort {
		s.tried[values] = true
		s.spent++
		s.round = append(s.round, cell)
	}
}

func (s *seeker) nearest(p point) point {
	nearest := make(point, len(p))
	for i, c := range s.scales {
		nearest[i] = c.nearest(p[i])
	}
	return nearest
}

// first gives the lane's own settings, as far as the scales allow them, and then a scan of the step.
func (s *seeker) first() []Cell {
	own := make(point, len(s.scales))
	for i, c := range s.scales {
		own[i] = c.at
	}
	s.try(own)
	if len(s.scales) == 0 || s.scales[0].spacing != byRatio {
		return s.round
	}
	step := s.scales[0]
	scanned := step.allowed.around(math.Round(step.spread(0.5)), max(scanDecades, step.usual.width()))
	count := min(scanDecades+1, int(scanShare*float64(s.effort)))
	for i := range count {
		own[0] = scanned.low + scanned.width()*float64(i)/float64(count-1)
		s.try(own)
	}
	return s.round
}

// next gives the next round, from the cells so far with the best first. It is empty when the search is over.
func (s *seeker) next(ranked []Cell) []Cell {
	s.round, s.spent = nil, len(ranked)
	if len(s.scales) == 0 || s.spent == s.effort || len(s.tried) > mostTried*s.effort {
		return nil
	}
	lines := s.linesOf(ranked)
	if s.firstOther > 0 {
		for i := range lines {
			s.advance(lines, i)
		}
	}
	if len(lines) == 1 && s.round != nil && s.isOnEdge(ranked) {
		return s.round // the first line has no step to lend yet
	}
	count := max(leastRound, s.effort/rounds)
	for attempt := 0; attempt < attempts*count && len(s.round) < count; attempt++ {
		s.open(lines)
	}
	return s.round
}

// open starts a line, at the best step of one near it. If the line is not new, it tries a random step there.
func (s *seeker) open(lines []line) {
	spent := float64(s.spent) / float64(s.effort)
	var p point
	if spent < spreadShare {
		p = s.spread(lines)
	} else {
		p = s.perturb(lines[0].best(), (spent-spreadShare)/(1-spreadShare))
	}
	p = s.nearest(p)
	isThere := func(l line) bool { return s.distance(p, l.best()) == 0 }
	if s.firstOther > 0 && slices.ContainsFunc(lines, isThere) {
		p[0] += s.random.NormFloat64()
	}
	s.try(p)
}

// spread takes the other keys from a scrambled Halton sequence (Owen 2017).
func (s *seeker) spread(lines []line) point {
	keys := len(s.scales)
	if len(s.halton) == 0 {
		shares := mat.NewDense(s.effort, keys, nil)
		samplemv.Halton{Kind: samplemv.Owen, Q: distmv.NewUnitUniform(keys, nil), Src: s.random}.Sample(shares)
		s.halton = slices.Collect(slices.Chunk(shares.RawMatrix().Data, keys))
	}
	p := make(point, keys)
	for i := s.firstOther; i < keys; i++ {
		c, share := s.scales[i], s.halton[0][i-s.firstOther]
		p[i] = c.spread(share)
		if c.spacing != listed {
			p[i] += overhang * (2*share - 1)
		}
	}
	s.halton = s.halton[1:]
	lender, _ := s.nearestSettled(lines, p)
	copy(p[:s.firstOther], lender.best())
	return p
}

// perturb moves some of the other keys at random, as dynamically dimensioned search does (Tolson and Shoemaker 2007).
func (s *seeker) perturb(from point, progress float64) point {
	p := slices.Clone(from)
	radius := firstRadius * math.Pow(lastRadius/firstRadius, progress)
	surely := s.firstOther + s.random.IntN(max(1, len(p)-s.firstOther))
	for i := s.firstOther; i < len(p); i++ {
		switch c := s.scales[i]; {
		case i != surely && s.random.Float64() > perturbedShare:
		case c.spacing == listed:
			p[i] = c.spread(s.random.Float64())
		default:
			p[i] += radius * s.random.NormFloat64()
		}
	}
	return p
}

// isOnEdge reports whether no cell lies beyond the best one's step, on a side where the scale goes on.
func (s *seeker) isOnEdge(ranked []Cell) bool {
	const near = 0.05
	best, allowed := ranked[0].point[0], s.scales[0].allowed
	isLeast := !slices.ContainsFunc(ranked, func(c Cell) bool { return c.point[0] < best })
	isGreatest := !slices.ContainsFunc(ranked, func(c Cell) bool { return c.point[0] > best })
	return isLeast && best-allowed.low > near || isGreatest && allowed.high-best > near
}
