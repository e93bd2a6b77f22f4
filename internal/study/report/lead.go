package report

import (
	"cmp"
	"fmt"
	"slices"

	"driftscope/internal/render/text"
	"driftscope/internal/study/judge"
)

type comparisonJSON struct {
	Metric    string     `json:"metric"`
	Statistic string     `json:"statistic"`
	Best      *int       `json:"best"` // a lane's number, from 1
	Label     *string    `json:"label"`
	Leads     []leadJSON `json:"leads"` // the nearest rival first
}

type leadJSON struct {
	Lane     int           `json:"lane"`
	Label    string        `json:"label"`
	Wins     int           `json:"wins"`
	Diverged int           `json:"diverged"`
	Uphill   bool          `json:"uphill"`
	Cost     Float         `json:"cost"`
	Scale    string        `json:"scale"`
	Value    Float         `json:"value"`
	Low      Float         `json:"low"`
	High     Float         `json:"high"`
	Verdict  judge.Verdict `json:"verdict"`
}

// comparisonOf is nil for a single lane.
func comparisonOf(race judge.Race) *comparisonJSON {
	if len(race.Places) < 2 {
		return nil
	}
	c := &comparisonJSON{Metric: race.Metric.Name, Statistic: race.Statistic.String(), Leads: []leadJSON{}}
	best, found := race.Best()
	if !found {
		return c
	}
	c.Best, c.Label = new(best.Lane+1), &best.Label
	for _, p := range race.Places[1:] {
		l, scale := p.Behind, "difference"
		if l.Ratio {
			scale = "ratio"
		}
		c.Leads = append(c.Leads, leadJSON{
			Lane: p.Lane + 1, Label: p.Label, Wins: l.Wins, Diverged: p.Diverged, Uphill: p.Uphill, Cost: Float(l.Cost),
			Scale: scale, Value: Float(l.Value), Low: Float(l.Low), High: Float(l.High), Verdict: l.Verdict,
		})
	}
	return c
}

func (r *Run) leads(p *Page) {
	race := r.Race
	if len(race.Places) < 2 {
		return
	}
	_, found := race.Best()
	centre := text.Number
	if first, second := race.Places[0].Centre, race.Places[1].Centre; first != second && centre(first) == centre(second) {
		centre = func(v float64) string { return text.Resolving(v, second-first) }
	}
	var rows [][]string
	for i, place := range race.Places {
		lead, beaten, interval := place.Behind, "", ""
		if found && i > 0 {
			beaten, interval = fmt.Sprintf("%d of %d", lead.Wins, place.Trials), lead.Interval()
		}
		ink := Yellow
		if lead.Verdict == judge.BeyondNoise || i == 0 {
			ink = Green
		}
		behind := cmp.Or(p.Ink(Red, place.Caveat()), lead.Size())
		rows = append(rows, []string{Label(place.Label), centre(place.Centre), behind, interval, beaten, p.Ink(ink, race.Verdict(place))})
	}
	title := race.Metric.Name
	if race.Statistic == judge.Median {
		title = "median " + title
	}
	p.Heading("Lead", "of the best lane, from paired trials; 95% for all lanes at once")
	p.Table([]Column{{Title: "lane"}, {Title: title}, {Title: "behind"}, {Title: "interval"}, {Title: "beaten"}, {Title: "verdict"}}, rows)
	for _, advice := range r.advice() {
		p.Hanging(margin, "", advice)
	}
}

// advice says how to get a verdict where the race could give none.
func (r *Run) advice() (advice []string) {
	best, found := r.Race.Best()
	if !found && r.Race.Metric.Partial {
		return []string{"No lane is best: in each, every trial missed the target or diverged, or the lane ends above f(x0)."}
	}
	if !found {
		return []string{"No lane is best: each lost all its trials, or ends above f(x0)."}
	}
	rivals := r.Race.Places[1:]
	if slices.ContainsFunc(rivals, func(p judge.Place) bool { return p.Behind.Verdict == judge.TooFewTrials }) {
		advice = append(advice, text.Plural(best.Trials, "trial")+" cannot tell a lead from noise; try --set trials=16.")
	}
	if i := slices.IndexFunc(rivals, func(p judge.Place) bool { return p.Behind.Verdict == judge.UnequalCost }); i >= 0 {
		remedy := "set a budget to compare at equal cost."
		if r.Built.Plan.Budget > 0 {
			remedy = "that lane's updates ended before it had spent the budget."
		}
		advice = append(advice, fmt.Sprintf("%s spent %s times the oracle calls of %s; %s",
			Label(best.Label), text.Digits(rivals[i].Behind.Cost, 2), Label(rivals[i].Label), remedy))
	}
	return advice
}
