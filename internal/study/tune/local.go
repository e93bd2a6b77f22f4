package tune

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// The local search is DYCORS (Regis and Shoemaker 2013). It perturbs some keys of the best cell at
// random, and runs the candidates that a surrogate favours, or that lie far from every cell. The
// surrogate is fitted to the cells' ranks, so a blow-up is just a bad cell.
const (
	// The deviation of a perturbation shrinks as the effort is spent.
	firstRadius, lastRadius = 1.5, 0.3
	perturbedShare          = 0.7 // of the keys
	// A move is often as long as step·x or step/x for some key x, such as 1 − momentum. So this share
	// of the perturbations change one key and the step by the same factor.
	diagonalShare = 0.5

	// For this share of the effort, several valleys are searched.
	valleyShare = 0.7
	mostValleys = 3
	valleyWidth = 1

	leastCandidates, candidatesForCell = 200, 4

	neighbours  = 64   // the most cells that the surrogate fits
	lengthScale = 1.5  // of its kernel
	nugget      = 0.02 // lets it miss a cell, since rough noise makes ranks jump
	// unexplored is its height far from any cell, where 0 is the best cell's and 1 the worst's.
	unexplored = 0.7

	stepWeight     = 2   // a metric is sharper in the step than in other keys
	choiceDistance = 0.5 // between any two listed values
)

// greed is the weight of the surrogate against the distance, for a round's cells in turn.
var greed = []float64{0.95, 0.8, 0.95, 0.5}

// refine adds up to count cells near the best, or at first near the best of each valley in turn.
func (s *seeker) refine(ranked []Cell, count int) {
	spent := float64(len(s.tried)) / float64(s.effort)
	from := ranked[0].point
	if spent < valleyShare {
		floors := s.valleys(ranked)
		from = floors[s.turn%len(floors)]
		s.turn++
	}
	model := s.fit(ranked, from)
	radius := firstRadius * math.Pow(lastRadius/firstRadius, spent)
	n := leastCandidates + candidatesForCell*count
	points, forecasts, gaps := make([]point, n), make([]float64, n), make([]float64, n)
	for i := range points {
		points[i] = s.perturb(from, radius)
		forecasts[i], gaps[i] = model.at(points[i])
	}
	normalize(forecasts)
	scores := make([]float64, n)
	for len(s.round) < count && floats.Max(gaps) > 0 {
		weight, widest := greed[len(s.round)%len(greed)], floats.Max(gaps)
		for i, gap := range gaps {
			scores[i] = weight*forecasts[i] - (1-weight)*gap/widest
			if gap == 0 {
				scores[i] = math.Inf(1)
			}
		}
		chosen := floats.MinIdx(scores)
		gaps[chosen] = 0
		if !s.try(points[chosen]) {
			continue
		}
		for i, p := range points {
			gaps[i] = min(gaps[i], s.distance(p, points[chosen]))
		}
	}
}

// valleys are the best cells that differ from each other in more than their step.
func (s *seeker) valleys(ranked []Cell) (floors []point) {
	for _, c := range ranked {
		isNear := func(floor point) bool {
			return s.distance(floor, append(point{floor[0]}, c.point[1:]...)) < valleyWidth
		}
		if len(floors) < mostValleys && !slices.ContainsFunc(floors, isNear) {
			floors = append(floors, c.point)
		}
	}
	return floors
}

func (s *seeker) perturb(from point, radius float64) point {
	p, surely := slices.Clone(from), s.random.IntN(len(from))
	if surely > 0 && s.scans() && s.scales[surely].spacing != listed && s.random.Float64() < diagonalShare {
		move, sign := radius*s.random.NormFloat64(), float64(2*s.random.IntN(2)-1)
		p[0], p[surely] = s.scales[0].nearest(p[0]+sign*move), s.scales[surely].nearest(p[surely]+move)
		return p
	}
	for i, c := range s.scales {
		switch {
		case i != surely && s.random.Float64() > perturbedShare:
		case c.spacing == listed:
			p[i] = c.spread(s.random.Float64())
		default:
			p[i] = c.nearest(p[i] + radius/weightOf(i)*s.random.NormFloat64())
		}
	}
	return p
}

func weightOf(key int) float64 {
	if key == 0 {
		return stepWeight
	}
	return 1
}

func (s *seeker) distance(a, b point) float64 {
	sum := 0.0
	for i, c := range s.scales {
		apart := weightOf(i) * math.Abs(a[i]-b[i])
		if c.spacing == listed {
			apart = min(apart, choiceDistance)
		}
		sum += apart * apart
	}
	return math.Sqrt(sum)
}

// normalize maps values onto [0, 1], in place.
func normalize(values []float64) {
	floats.AddConst(-floats.Min(values), values)
	floats.Scale(1/cmp.Or(floats.Max(values), 1), values)
}

// A surrogate is a sum of radial basis functions.
type surrogate struct {
	*seeker
	centres []point
	weights mat.VecDense
}

// matern is the Matérn kernel with ν = 3/2.
func matern(distance float64) float64 {
	r := math.Sqrt(3) * distance / lengthScale
	return (1 + r) * math.Exp(-r)
}

// fit passes a surrogate near the ranks of the cells that are nearest to a point.
func (s *seeker) fit(ranked []Cell, near point) *surrogate {
	gaps, ranks := make([]float64, len(ranked)), make([]int, len(ranked))
	for i, c := range ranked {
		gaps[i] = s.distance(c.point, near)
	}
	floats.ArgsortStable(gaps, ranks)
	ranks = ranks[:min(len(ranks), neighbours)]
	slices.Sort(ranks)
	m, n := &surrogate{seeker: s}, len(ranks)
	gram, heights := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
	for i, rank := range ranks {
		m.centres = append(m.centres, ranked[rank].point)
		heights.SetVec(i, math.Sqrt(float64(i)/float64(n))-unexplored) // the root tells the best cells further apart
		for j, other := range m.centres {
			gram.SetSym(i, j, matern(s.distance(m.centres[i], other)))
		}
		gram.SetSym(i, i, 1+nugget)
	}
	var factors mat.Cholesky
	factors.Factorize(gram)
	_ = factors.SolveVecTo(&m.weights, heights) // the nugget keeps the matrix well conditioned
	return m
}

// at gives the surrogate's height at a point, and the distance from there to the nearest cell.
func (m *surrogate) at(p point) (height, gap float64) {
	gap = math.Inf(1)
	for i, centre := range m.centres {
		distance := m.distance(p, centre)
		height += m.weights.AtVec(i) * matern(distance)
		gap = min(gap, distance)
	}
	return height, gap
}
