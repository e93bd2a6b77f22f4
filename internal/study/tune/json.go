package tune

import (
	"fmt"
	"io"

	"driftscope/internal/study/judge"
	"driftscope/internal/study/report"
	"driftscope/presets"
)

// JSON is the document of one search.
type JSON struct {
	report.Provenance
	Metric      string        `json:"metric"`
	Statistic   string        `json:"statistic"`
	Seed        uint64        `json:"seed"`
	HoldoutSeed uint64        `json:"holdout_seed"`
	Lanes       []rankingJSON `json:"lanes"`
}

type rankingJSON struct {
	Lane     int         `json:"lane"`
	Label    string      `json:"label"`
	Effort   int         `json:"effort"`
	Holdout  outcomeJSON `json:"holdout"`
	Before   outcomeJSON `json:"before"`
	Winner   outcomeJSON `json:"winner"`
	Kept     bool        `json:"kept"`
	Searched []string    `json:"searched"`
	Held     []string    `json:"held"`
	Cells    []cellJSON  `json:"cells"`
	Warnings []string    `json:"warnings"`
}

type cellJSON struct {
	Set map[string]report.Value `json:"set"`
	outcomeJSON
}

type outcomeJSON struct {
	Mean     report.Float `json:"mean"`
	Stderr   report.Float `json:"stderr"`
	Median   report.Float `json:"median"`
	Trials   int          `json:"trials"`
	Diverged int          `json:"diverged"`
	Uphill   bool         `json:"uphill"`
}

func asJSON(o judge.Outcome) outcomeJSON {
	return outcomeJSON{report.Float(o.Mean), report.Float(o.Stderr()), report.Float(o.Median), o.Trials, o.Diverged, o.Uphill}
}

// JSON lists each lane's cells, the best first.
func (s *Search) JSON() JSON {
	document := JSON{
		Provenance: report.ProvenanceOf(s.start.Built, fmt.Sprint(s.Axes, s.Effort, s.Lanes, s.Statistic), s.start.Built.RankBy.Name), Metric: s.start.Built.RankBy.Name, Statistic: s.Statistic.String(),
		Seed: s.choosing.Seed(), HoldoutSeed: s.holdout().Seed(),
	}
	for _, r := range s.Rankings {
		lane := rankingJSON{
			Lane: r.Lane + 1, Label: r.Label, Effort: len(r.Cells),
			Holdout: asJSON(r.Winner), Before: asJSON(r.Before), Winner: asJSON(r.Winner), Kept: !r.Improves(),
			Searched: r.names(r.Cells[0].Set), Held: r.names(s.held(r)), Warnings: append([]string{}, r.Warnings...),
		}
		if s.automatic() { // the lane's own settings are among its candidates
			lane.Holdout = asJSON(r.Result())
		}
		for _, c := range r.Cells {
			set := map[string]report.Value{}
			for _, a := range c.Set {
				set[a.Key] = report.Value(a.Value)
			}
			lane.Cells = append(lane.Cells, cellJSON{set, asJSON(c.Outcome)})
		}
		document.Lanes = append(document.Lanes, lane)
	}
	return document
}

// WriteJSON writes the search's document.
func (s *Search) WriteJSON(w io.Writer) error { return report.WriteJSON(w, s.JSON()) }

func (r *Ranking) names(set []presets.Assignment) []string {
	names := make([]string, len(set))
	for i, a := range set {
		names[i] = r.short(a.Key)
	}
	return names
}
