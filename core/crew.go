package core

import (
	"math/bits"
	"sort"

	"driftscope/core/vec"
)

// A crew is some packs that one goroutine advances in step. Its groups of the same trials, one from
// each lane, share a source, which draws each batch once. Crews advance independently of each other.
type crew struct {
	packs   []*pack
	sources map[trials]*source
	stint   int // under the latest noise
}

// trials are consecutive.
type trials struct{ first, count int }

// newCrews deals the plan's replicas into packs that are as full as they can be while every worker
// has one. As far as the trials fill packs, each pack has one lane.
func newCrews(plan *Plan, workers int) (crews []*crew) {
	width := min(vec.Width, (len(plan.Lanes)*plan.Trials+workers-1)/workers)
	whole := plan.Trials / width
	for i := range whole {
		crews = append(crews, splitAmong(newPacks(plan, trials{i * width, width}, width), whole, workers)...)
	}
	rest := trials{whole * width, plan.Trials % width}
	return append(crews, splitAmong(newPacks(plan, rest, width), 1, workers)...)
}

// splitAmong makes crews of packs that have the same trials, given how many such sets there are.
// One crew draws least, but every worker needs its share of the work.
func splitAmong(packs []*pack, sets, workers int) []*crew {
	const manySets = 4 // for each worker; the last of them then hardly keeps the others waiting
	count := len(packs)
	switch {
	case sets%workers == 0 || sets >= manySets*workers:
		count = min(count, 1)
	case count > MaxLanes: // the cells of a study cost about the same
		count = min(count, workers)
	}
	crews := make([]*crew, count)
	for i := range crews {
		crews[i] = &crew{sources: map[trials]*source{}, stint: 1}
	}
	for i, p := range packs {
		p.crew = crews[i%count]
		p.crew.packs = append(p.crew.packs, p)
	}
	return crews
}

// source returns the sampler for the group's trials and stage.
func (c *crew) source(g *group) *source {
	key := trials{g.firstTrial, g.X.Width}
	if s := c.sources[key]; s == nil || s.stage != g.stage {
		c.stint = stintOf(len(c.packs), &g.stage.Model)
		c.sources[key] = newSource(g.stage, g.plan.Problem, g.X.Width, c.stint)
	}
	return c.sources[key]
}

// stintOf is how many updates a pack makes before the next takes its turn, and so how many batches a source
// keeps. A long stint keeps the pack's vectors in the nearest cache, and a short one a batch's rows, which
// are larger. There are no more samplers than packs.
func stintOf(packs int, noise *NoiseModel) int {
	const long, short = 16, 4
	most := 1 << (bits.Len(uint(packs)) - 1)
	if noise.Standalone {
		return min(most, short)
	}
	return min(most, long)
}

func (c *crew) advance(l *leg) {
	changes := l.stages[1:]
	changes = changes[sort.Search(len(changes), func(i int) bool { return changes[i].At >= l.from }):]
	for from := l.from; from < l.to; {
		due := sort.Search(len(changes), func(i int) bool { return changes[i].At > from })
		to, busy := min(l.to, from+c.stint), l.options.History
		if due < len(changes) {
			to = min(to, changes[due].At)
		}
		for _, p := range c.packs {
			if !p.advance(l, from, to, changes[:due]) {
				return
			}
			busy = busy || p.running()
		}
		if !busy {
			return
		}
		from, changes = to, changes[due:]
	}
}
