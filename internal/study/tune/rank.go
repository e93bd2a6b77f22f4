package tune

import (
	"fmt"
	"math"
	"slices"

	"driftscope/internal/render/text"
	"driftscope/internal/study/judge"
	"driftscope/presets"
)

const (
	leastTrials     = 4 // from which a standard error means something
	seedIsNoSetting = "a seed is not a setting to optimize, since its best value is only luck; raise trials to average over the noise"
)

// rank puts the best cell first. Of those that lost all trials, the smallest step is the most promising.
func (r *Ranking) rank() {
	slices.SortStableFunc(r.Cells, func(a, b Cell) int {
		if a.LostShare() == 1 && b.LostShare() == 1 {
			return slices.Compare(a.places, b.places)
		}
		return a.Compare(b.Outcome)
	})
}

// doubts lists the reasons not to trust a lane's best cell, which costs so many times the oracle calls
// of the lane's own settings.
func (s *Search) doubts(r *Ranking, cost float64) (doubts []string) {
	doubt := func(format string, a ...any) { doubts = append(doubts, fmt.Sprintf(format, a...)) }
	best := r.Cells[0]
	if len(best.Set) == 0 {
		return []string{"the lane declares no step, mix or main parameter to tune; name its keys with --grid"}
	}
	if best.Diverged > 0 {
		return []string{"every cell lost trials; try smaller steps"}
	}
	if best.Uphill {
		return []string{"every cell that kept its trials ends above f(x0); try smaller steps"}
	}
	for i, a := range best.Set {
		switch end := r.edgeAt(s.choosing, i); {
		case s.isSeed(a.Key):
			doubt("%s: %s", a.Key, seedIsNoSetting)
		case end == "":
		case !s.automatic() || i >= len(r.scales)-len(r.axes):
			doubt("the best %s is the %s tried, on the grid's edge; widen the grid", a.Key, end)
		case r.edge(i) != 0:
			doubt("the best %s is the %s tried, on the edge of the search; raise --effort", a.Key, end)
		}
		if s.start.SetInMidRun(a.Key) {
			doubt("an event sets %s in mid-run; only its value at the start was tuned", a.Key)
		}
	}
	switch next := r.Cells[min(1, len(r.Cells)-1)]; {
	case best.Trials < leastTrials && !judge.Noiseless(s.start.Stages):
		doubt("too few trials to tell: with %s, the best cell may only be the luckiest; try --set trials=%d", text.Plural(best.Trials, "trial"), 2*UsualTrials)
	case r.Holdout.Mean-best.Mean > max(2*math.Hypot(best.Stderr(), r.Holdout.Stderr()), math.Abs(best.Mean)/4):
		doubt("the best cell was lucky: %s in the search, but %s on other noise; more trials would choose better", text.Digits(best.Mean, 3), text.Digits(r.Holdout.Mean, 3))
	case s.automatic(): // its best cells are close by design
	case len(r.Cells) > 1 && next.Diverged == 0 && !next.Uphill && next.Mean-best.Mean < 2*math.Hypot(best.Stderr(), next.Stderr()):
		doubt("the best two cells are within two standard errors of each other; more trials would tell them apart")
	}
	if lost := r.Holdout.Diverged; lost > 0 {
		doubt("on other noise the best cell lost %d of %s, so it is near divergence; take a smaller step, or search with more trials", lost, text.Plural(r.Holdout.Trials, "trial"))
	}
	if cost > judge.FairCost && s.choosing.Budget() == 0 {
		doubt("the best cell spends %s times the oracle calls of the lane's own settings; set a budget to tune at equal cost", text.Digits(cost, 2))
	}
	return doubts
}

// tried lists the numbers that the cells give their i-th key.
func (r *Ranking) tried(i int) (numbers []float64) {
	for _, c := range r.Cells {
		if x, ok := c.Set[i].Value.Number(); ok {
			numbers = append(numbers, x)
		}
	}
	return numbers
}

// edgeAt says at which end of those tried the best cell's i-th value lies, unless no setting lies beyond it.
func (r *Ranking) edgeAt(scenario *presets.Scenario, i int) string {
	set, numbers := r.Cells[0].Set, r.tried(i)
	best, isNumber := set[i].Value.Number()
	if !isNumber || slices.Min(numbers) == slices.Max(numbers) {
		return ""
	}
	roomBeyond := func(direction float64) bool {
		return slices.ContainsFunc([]float64{1e-6 * math.Abs(best), 1}, func(by float64) bool {
			beyond := slices.Clone(set)
			beyond[i].Value = presets.Number(best + direction*by)
			_, err := scenario.With(beyond...)
			return by > 0 && err == nil
		})
	}
	switch {
	case best == slices.Min(numbers) && roomBeyond(-1):
		return "smallest"
	case best == slices.Max(numbers) && roomBeyond(1):
		return "largest"
	}
	return ""
}
