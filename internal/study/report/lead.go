package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"driftscope/core"
	"driftscope/internal/render/text"
)

// falseAlarms is the chance that any lead among equal lanes is called beyond noise.
const falseAlarms = 0.05

// UnequalCost is the ratio of oracle calls from which a comparison is not like for like.
const UnequalCost = 1.5

// The verdicts on a lead.
const (
	beyondNoise  = "beyond noise"
	withinNoise  = "within noise"
	tooFewTrials = "too few trials"
)

// A sample is one lane's metric in each trial. A trial whose value is not finite was lost.
type sample struct {
	Lane   int // from 0
	Label  string
	Values []float64
}

// A comparison says whether the best lane's lead over each other lane is beyond noise. Lanes meet
// the same noise in a trial, so their trials are compared in pairs.
type comparison struct {
	Metric string `json:"metric"`
	Best   int    `json:"best"` // a lane's number, from 1
	Label  string `json:"label"`
	Leads  []lead `json:"leads"` // the nearest rival first

	trials int
}

// A lead is another lane set against the best.
type lead struct {
	Lane     int    `json:"lane"`
	Label    string `json:"label"`
	Wins     int    `json:"wins"` // the trials in which the best lane is lower
	Diverged int    `json:"diverged"`
	// Scale is "ratio" where every value is positive: Value is then the geometric mean of this lane's
	// over the best's. Otherwise it is "difference". Where either lane lost a trial, there is no Value.
	Scale   string `json:"scale"`
	Value   Float  `json:"value"`
	Low     Float  `json:"low"`
	High    Float  `json:"high"`
	Verdict string `json:"verdict"`
}

// Noiseless reports whether every gradient of a run is exact, so that one trial says all.
func Noiseless(stages []*core.Stage) bool {
	return !slices.ContainsFunc(stages, func(s *core.Stage) bool { return s.Model.B != 0 || s.Model.G != 0 })
}

// compare finds the best of some lanes: the lowest mean among those that lost the fewest trials. It
// returns nil if there are not two lanes, or no trial survived.
func compare(metric core.Metric, samples []sample, noiseless bool) *comparison {
	survivors := func(s sample) []float64 {
		return slices.DeleteFunc(slices.Clone(s.Values), func(v float64) bool { return !finite(v) })
	}
	samples = slices.SortedStableFunc(slices.Values(samples), func(a, b sample) int {
		x, y := survivors(a), survivors(b)
		return cmp.Or(len(y)-len(x), cmp.Compare(floats.Sum(x), floats.Sum(y)))
	})
	if len(samples) < 2 || len(survivors(samples[0])) == 0 {
		return nil
	}
	best := samples[0]
	c := &comparison{Metric: metric.String(), Best: best.Lane + 1, Label: best.Label, trials: len(best.Values)}
	// The best was picked after looking, so the chance is shared among all ordered pairs (Bonferroni).
	chance := falseAlarms / float64(len(samples)*(len(samples)-1))
	for _, other := range samples[1:] {
		found := leadOver(best.Values, other.Values, chance)
		found.Lane, found.Label, found.Diverged = other.Lane+1, other.Label, c.trials-len(survivors(other))
		if noiseless && found.Verdict == tooFewTrials {
			found.Verdict = verdictOf(found.Wins == c.trials)
		}
		c.Leads = append(c.Leads, found)
	}
	return c
}

func verdictOf(beyond bool) string {
	if beyond {
		return beyondNoise
	}
	return withinNoise
}

// leadOver applies Student's t to the pairs. A lost trial has no size, and is only worse than any
// number, so with one the sign test decides. Either errs with this one-sided chance.
func leadOver(best, other []float64, chance float64) lead {
	nan := Float(math.NaN())
	found, defeats, lost := lead{Scale: "ratio", Value: nan, Low: nan, High: nan, Verdict: tooFewTrials}, 0, false
	for i, b := range best {
		o := other[i]
		switch {
		case finite(b) && (b < o || !finite(o)):
			found.Wins++
		case finite(o) && (o < b || !finite(b)):
			defeats++
		}
		if lost = lost || !finite(b) || !finite(o); b <= 0 || o <= 0 {
			found.Scale = "difference"
		}
	}
	n := float64(len(best))
	if lost {
		if math.Pow(0.5, n) <= chance {
			tosses := distuv.Binomial{N: float64(found.Wins + defeats), P: 0.5}
			found.Verdict = verdictOf(tosses.CDF(float64(defeats)) <= chance)
		}
		return found
	}
	to, from := math.Log, math.Exp
	if found.Scale != "ratio" {
		to = func(v float64) float64 { return v }
		from = to
	}
	pairs := make([]float64, len(best))
	for i := range pairs {
		pairs[i] = to(other[i]) - to(best[i])
	}
	mean, deviation := stat.MeanStdDev(pairs, nil)
	if found.Value = Float(from(mean)); n > 1 {
		margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1-chance) * deviation / math.Sqrt(n)
		found.Low, found.High, found.Verdict = Float(from(mean-margin)), Float(from(mean+margin)), verdictOf(mean > margin)
	}
	return found
}

func (r *Run) comparison() *comparison {
	samples := make([]sample, len(r.Lanes))
	for i, lane := range r.Lanes {
		samples[i] = sample{i, lane.Label, r.run.Final(i, r.Compared)}
	}
	return compare(r.Compared, samples, Noiseless(r.stages))
}

func (r *Run) leads(p *Page) {
	c := r.comparison()
	if c == nil {
		return
	}
	best := r.Lanes[c.Best-1]
	if !slices.ContainsFunc(c.Leads, func(l lead) bool { return l.Verdict != tooFewTrials }) {
		p.Heading("Lead", "")
		p.Hanging(margin, "", fmt.Sprintf("%s has the lowest %s, but %s cannot tell that from noise; try --set trials=16.",
			Label(best.Label), c.Metric, text.Plural(c.trials, "trial")))
		return
	}
	mean := func(l Lane) string { return text.Number(l.Now.Stat(r.Compared).Mean) }
	calls := func(l Lane) float64 { return l.Now.Stat(core.Calls).Mean }
	rows, cheapest := [][]string{{Label(best.Label), mean(best), "", "", "", "best"}}, best
	for _, l := range c.Leads {
		ink, lane := Yellow, r.Lanes[l.Lane-1]
		if l.Verdict == beyondNoise {
			ink = Green
		}
		if calls(lane) < calls(cheapest) {
			cheapest = lane
		}
		size, interval := l.size()
		rows = append(rows, []string{Label(l.Label), mean(lane), size, interval, fmt.Sprintf("%d of %d", l.Wins, c.trials), p.Ink(ink, l.Verdict)})
	}
	p.Heading("Lead", "of the best lane, from paired trials; 95% for all lanes at once")
	p.Table([]Column{{Title: "lane"}, {Title: c.Metric}, {Title: "behind"}, {Title: "interval"}, {Title: "beaten"}, {Title: "verdict"}}, rows)
	if cost := calls(best) / calls(cheapest); cost > UnequalCost && r.Built.Plan.Budget == 0 {
		p.Hanging(margin, "", fmt.Sprintf("%s spent %s times the oracle calls of %s; set a budget to compare at equal cost.",
			Label(best.Label), text.Digits(cost, 2), Label(cheapest.Label)))
	}
}

func (l lead) size() (size, interval string) {
	write := func(v Float) string { return text.Digits(float64(v), 3) }
	size, interval = write(l.Value), text.Unknown
	switch {
	case l.Diverged > 0:
		size = fmt.Sprintf("%d lost", l.Diverged)
	case l.Scale == "ratio" && finite(float64(l.Value)):
		size += "×"
	}
	if finite(float64(l.Low)) {
		interval = write(l.Low) + " to " + write(l.High)
	}
	return size, interval
}
