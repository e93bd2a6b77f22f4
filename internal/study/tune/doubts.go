package tune

import (
	"fmt"
	"math"
	"slices"

	"driftscope/internal/render/text"
	"driftscope/internal/study/judge"
	"driftscope/presets/catalogue"
)

const (
	leastTrials     = 4    // from which a standard error means something
	luck            = 0.25 // the share by which a holdout may fall short of its cell with no remark
	seedIsNoSetting = "a seed is not a setting to optimize, since its best value is only luck; raise trials to average over the noise"
)

// doubts lists the reasons not to trust a lane's best cell.
func (s *Search) doubts(r *Ranking) (doubts []string) {
	doubt := func(format string, a ...any) { doubts = append(doubts, fmt.Sprintf(format, a...)) }
	best := r.Cells[0]
	_, searched := s.holdout().Search(r.Lane)
	switch {
	case s.automatic() && !searched:
		return nil
	case len(best.Set) == 0:
		return []string{"the lane has no step, mix or parameter to tune; name its keys in its search"}
	case best.Diverged > 0:
		return []string{"every cell lost trials; try smaller steps"}
	case best.Uphill:
		return []string{"every cell that kept its trials ends above f(x0); try smaller steps"}
	case best.Lost > 0:
		return []string{"no cell has a value in every trial; the best: " + best.Caveat()}
	}
	for i, a := range best.Set {
		if s.isSeed(a.Key) {
			doubt("%s: %s", a.Key, seedIsNoSetting)
		} else if end, remedy := s.edgeAt(r, i); end != "" {
			doubt("the best %s is the %s tried, on %s", a.Key, end, remedy)
		}
		if s.start.SetInMidRun(a.Key) {
			doubt("an event sets %s in mid-run; only its value at the start was tuned", a.Key)
		}
	}
	switch next := r.Cells[min(1, len(r.Cells)-1)]; {
	case best.Trials < leastTrials && !judge.Noiseless(s.start.Stages):
		doubt("too few trials to tell: with %s, the best cell may only be the luckiest; try --set trials=%d", text.Plural(best.Trials, "trial"), 2*UsualTrials)
	case r.Winner.Compare(best.Outcome) > 0 && differ(best.Outcome, r.Winner) && math.Abs(r.Winner.Centre-best.Centre) > luck*math.Abs(best.Centre):
		doubt("the best cell was lucky: %s in the search, but %s on other noise; more trials would choose better", best.Brief(), r.Winner.Brief())
	case s.automatic(): // its best cells are close by design
	case len(r.Cells) > 1 && next.Caveat() == "" && best.Trials > 1 && !differ(best.Outcome, next.Outcome):
		doubt("the best two cells are within two standard errors of each other; more trials would tell them apart")
	}
	if lost := r.Winner.Diverged; lost > 0 {
		doubt("on other noise the best cell lost %d of %s, so it is near divergence; take a smaller step, or search with more trials", lost, text.Plural(r.Winner.Trials, "trial"))
	}
	if cost := r.Winner.Calls / r.Before.Calls; cost > judge.FairCost && r.Before.Diverged == 0 && s.choosing.Budget() == 0 {
		doubt("the best cell spends %s times the oracle calls of the lane's own settings; set a budget to tune at equal cost", text.Digits(cost, 2))
	}
	return doubts
}

// differ reports whether two outcomes are at least two standard errors apart.
func differ(a, b judge.Outcome) bool {
	return math.Abs(a.Centre-b.Centre) >= 2*math.Hypot(a.Stderr(), b.Stderr())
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

// edgeAt says at which end of those tried the best cell's i-th value lies, and what to do about it,
// unless no setting lies beyond it. An automatic search minds only the step and the user's own ranges,
// since a key that hardly matters lands anywhere.
func (s *Search) edgeAt(r *Ranking, i int) (end, remedy string) {
	declared, _ := s.holdout().Search(r.Lane)
	switch {
	case declared != nil && s.automatic():
		remedy = "the edge of its range; widen the lane's search"
	case !s.automatic(), r.seeker.scales[i].spacing == listed:
		remedy = "the grid's edge; widen the grid"
	case i == 0 && r.seeker.isOnEdge(r.Cells):
		remedy = "the edge of the search; raise --effort"
	default:
		return "", ""
	}
	set, numbers := r.Cells[0].Set, r.tried(i)
	best, isNumber := set[i].Value.Number()
	if !isNumber || slices.Min(numbers) == slices.Max(numbers) {
		return "", ""
	}
	roomBeyond := func(direction float64) bool {
		return slices.ContainsFunc([]float64{1e-6 * math.Abs(best), 1}, func(by float64) bool {
			beyond := slices.Clone(set)
			beyond[i].Value = catalogue.Number(best + direction*by)
			_, err := s.choosing.With(beyond...)
			return by > 0 && err == nil
		})
	}
	switch {
	case best == slices.Min(numbers) && roomBeyond(-1):
		return "smallest", remedy
	case best == slices.Max(numbers) && roomBeyond(1):
		return "largest", remedy
	}
	return "", ""
}
