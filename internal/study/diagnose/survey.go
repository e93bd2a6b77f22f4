package diagnose

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
)

const (
	pathSites    = 24 // the start included
	firstLines   = 8  // through the ends of the paths, and at random; a line is two opposite rays
	scoutedLines = 3  // where the curvature is greatest, and as many where the variance is
	beyond       = 8  // how many times farther than the lanes the rays go

	runaway  = 1e3 // times the first gradient
	steepest = 1e5 // times the paths' greatest gradient; past that, rounding would swamp added noise
)

// A site is the point x_0 + length·direction.
type site struct {
	direction []float64
	length    float64
}

func (s site) distance() float64 { return math.Abs(s.length) * floats.Norm(s.direction, 2) }

// A ray has probes at a quarter, a half and the whole of its length.
type ray [3]Probe

const quarter, half, end = 0, 1, 2

// at is the probes at one of those lengths.
func at(rays []ray, length int) []Probe {
	probes := make([]Probe, len(rays))
	for i, r := range rays {
		probes[i] = r[length]
	}
	return probes
}

// A survey holds the probes, by where they lie.
type survey struct {
	Options
	plan    core.Plan
	rows    bool // the noise is that of sampling rows
	samples int  // at each probe

	path   []Probe // the start comes first
	rays   []ray
	below  []Probe // downhill from the paths
	floors []ray   // downhill from the probes of some rays

	fenced atomic.Bool // a ray met the edge of f's domain
	kinked atomic.Bool // the gradient was seen to jump
}

func (s *survey) probes() []Probe {
	probes := slices.Concat(s.path, s.below)
	for _, r := range slices.Concat(s.rays, s.floors) {
		probes = append(probes, r[:]...)
	}
	return probes
}

// probePaths runs the first trial of each lane, and measures the start and points of the paths,
// which are denser early on.
func (s *survey) probePaths(ctx context.Context) error {
	plan := s.plan
	plan.Trials = 1
	run, err := core.NewRun(plan, core.Options{Pool: s.Pool})
	if err != nil {
		return err
	}
	sites := []site{s.siteAt(plan.Problem.Start)}
	stops := max(2, (pathSites-1)/len(plan.Lanes))
	for stop := range stops {
		k := int(math.Ceil(float64(run.Last()) * math.Pow(float64(stop+1)/float64(stops), 3)))
		if k <= run.K() {
			continue
		}
		for run.K() < k && !run.Done() {
			if err := run.AdvanceFor(ctx, k, 100*time.Millisecond); err != nil {
				return err
			}
			s.Progress("running the lanes", float64(run.K())/float64(run.Last()))
		}
		for lane := range plan.Lanes {
			if x, _ := run.Iterate(lane, 0); x != nil {
				sites = append(sites, s.siteAt(x))
			}
		}
	}
	probes, err := s.measure(ctx, "probing the paths", sites)
	if err != nil {
		return err
	}
	if !probes[0].finite() {
		return errors.New("the gradient or the noise is not finite at the start, or just beside it")
	}
	for _, p := range probes {
		if p.finite() && p.GradNorm <= runaway*max(1, probes[0].GradNorm) {
			p.OnPath = true
			s.path = append(s.path, p)
		}
	}
	return nil
}

// probeRays measures rays from the start. What the first rays find gives the directions of the rest,
// since in many dimensions a random direction is never the worst.
func (s *survey) probeRays(ctx context.Context) error {
	const spread = 0.4
	random := rand.New(rand.NewPCG(s.plan.Seed, 0))
	reach := beyond * max(1, farthest(s.path), floats.Norm(s.plan.Problem.Start, 2))
	var ends []site
	aim := func(direction []float64) {
		norm := floats.Norm(direction, 2)
		if norm > 0 {
			length := reach * (1 - spread*random.Float64()) / norm // in one dimension only the lengths can differ
			ends = append(ends, site{direction, length}, site{direction, -length})
		}
	}
	for _, p := range s.path[max(0, len(s.path)-min(len(s.plan.Lanes), firstLines/4)):] {
		aim(p.direction)
	}
	for len(ends) < 2*firstLines {
		aim(randomDirection(random, s.plan.Problem.Dim()))
	}
	if err := s.addRays(ctx, "probing beyond the paths", ends); err != nil {
		return err
	}
	if len(s.rays) < firstLines/2 {
		return errors.New("f or its gradient is not finite at most points around the start, so there is nothing to probe")
	}
	ends = nil
	err := s.each(ctx, "scouting", 1, func(_ int, interrupted func() bool) error {
		o := s.oracle(interrupted)
		for _, direction := range o.scout(scoutedLines) {
			aim(direction)
		}
		return o.err
	})
	if err != nil {
		return err
	}
	return s.addRays(ctx, "probing the worst directions", ends)
}

// addRays shortens each ray until its end is in f's domain and not too steep, and measures it.
func (s *survey) addRays(ctx context.Context, doing string, ends []site) error {
	const halvings = 30
	limit := steepest * max(1, highest(s.path, gradNormOf))
	err := s.each(ctx, "aiming the rays", len(ends), func(i int, interrupted func() bool) error {
		for range halvings {
			value, gradient, err := s.plan.Problem.Evaluate(ctx, s.locate(ends[i]))
			if err != nil || interrupted() || math.Abs(value) < math.Inf(1) && floats.Norm(gradient, 2) <= limit {
				return err
			}
			if math.IsNaN(value) {
				s.fenced.Store(true)
			}
			ends[i].length /= 2
		}
		return nil
	})
	if err != nil {
		return err
	}
	var sites []site
	for _, e := range ends {
		sites = append(sites, site{e.direction, e.length / 4}, site{e.direction, e.length / 2}, e)
	}
	probes, err := s.measure(ctx, doing, sites)
	s.rays = append(s.rays, finiteRays(probes)...)
	return err
}

// finiteRays takes probes three at a time, and leaves out a ray that could not be measured throughout.
func finiteRays(probes []Probe) (rays []ray) {
	for r := range slices.Chunk(probes, len(ray{})) {
		if r[quarter].finite() && r[half].finite() && r[end].finite() {
			rays = append(rays, ray(r))
		}
	}
	return rays
}

// randomDirection has length 1.
func randomDirection(random *rand.Rand, dim int) []float64 {
	direction := make([]float64, dim)
	for j := range direction {
		direction[j] = random.NormFloat64()
	}
	floats.Scale(1/floats.Norm(direction, 2), direction)
	return direction
}
