package judge

import (
	"fmt"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/internal/render/text"
)

// A Race is some lanes in the judge's order.
type Race struct {
	Judge
	Places []Place // the first is the best, if there is one
}

// A Place is one lane of a race.
type Place struct {
	Lane  int // from 0
	Label string
	// Rank counts from 1. Lanes that stand exactly alike share one.
	Rank int
	Outcome
	// Behind is the best lane's lead over this one. It is zero for the best itself, and when there is none.
	Behind Lead
}

// Order ranks some lanes, and tests nothing. It is cheap enough for every frame.
func (j Judge) Order(labels []string, reports []core.Report) Race {
	race := Race{Judge: j}
	for lane, r := range reports {
		race.Places = append(race.Places, Place{Lane: lane, Label: labels[lane], Outcome: j.Outcome(r)})
	}
	slices.SortStableFunc(race.Places, func(a, b Place) int { return a.Compare(b.Outcome) })
	for i := range race.Places {
		race.Places[i].Rank = 1 + slices.IndexFunc(race.Places, func(p Place) bool { return p.Compare(race.Places[i].Outcome) == 0 })
	}
	return race
}

// Race ranks some lanes, and tests the best one's lead over each of the others.
func (j Judge) Race(labels []string, reports []core.Report) Race {
	race := j.Order(labels, reports)
	best, found := race.Best()
	// The best was picked after looking, so the chance is shared among all pairs (Bonferroni).
	pairs := len(reports) * (len(reports) - 1) / 2
	for i := 1; found && i < len(race.Places); i++ {
		race.Places[i].Behind = j.lead(best.Outcome, race.Places[i].Outcome, Miss/float64(pairs))
	}
	return race
}

// Best is the first place, unless every lane is lost or uphill.
func (r Race) Best() (Place, bool) { return r.Places[0], !r.Places[0].Failed() }

// Of is the place of the lane with this index.
func (r Race) Of(lane int) Place {
	return r.Places[slices.IndexFunc(r.Places, func(p Place) bool { return p.Lane == lane })]
}

// Verdict is what a table says of a place: "best", or what the best lane's lead over it is worth.
func (r Race) Verdict(p Place) string {
	if best, found := r.Best(); found && p.Lane == best.Lane && len(r.Places) > 1 {
		return "best"
	}
	return string(p.Behind.Verdict)
}

// String gives the race's result in a sentence, with every caveat, for a caption.
func (r Race) String() string {
	best, found := r.Best()
	var parts []string
	for i, p := range r.Places {
		var remarks []string
		if size := p.Behind.Size(); size != "" {
			remarks = append(remarks, size+" behind")
		}
		remarks = append(remarks, p.Caveat(), string(p.Behind.Verdict))
		if p.Behind.Verdict == UnequalCost {
			remarks[len(remarks)-1] += fmt.Sprintf(" (the best spent %s times its calls)", text.Digits(p.Behind.Cost, 2))
		}
		said := strings.Join(slices.DeleteFunc(remarks, func(s string) bool { return s == "" }), ", ")
		if said != "" || i > 0 {
			parts = append(parts, p.Label+": "+said)
		}
	}
	ranked := r.Statistic.String() + " " + r.Metric.Name
	switch {
	case len(r.Places) == 1:
	case found:
		parts = slices.Insert(parts, 0, best.Label+" is best by "+ranked)
	default:
		parts = slices.Insert(parts, 0, "No lane is best by "+ranked)
	}
	if len(parts) == 0 {
		return ""
	}
	return strings.Join(parts, "; ") + "."
}
