package suite

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/internal/render/figure"
	"driftscope/internal/render/plot"
	"driftscope/internal/render/text"
	"driftscope/internal/study/judge"
)

// A profile is Dolan and Moré's (2002): for each method, the share of the problems on which it is
// within a factor τ of the best.
type profile struct {
	measure string
	ratios  map[string][]float64 // by label, one for each problem; +Inf where the method failed or did not run
	leftOut []string             // the problems on which a ratio means nothing
}

func (s *Suite) profile() profile {
	byTarget := !slices.ContainsFunc(s.Problems, func(p *Problem) bool { return p.targets == nil })
	pr := profile{measure: s.ranked(), ratios: map[string][]float64{}}
	if byTarget {
		pr.measure = s.Statistic.String() + " " + core.CallsToTarget
	}
	for _, p := range s.Problems {
		race := p.race
		if byTarget {
			race = *p.targets
		}
		if slices.ContainsFunc(race.Places, func(place judge.Place) bool { return place.Centre < 0 }) {
			pr.leftOut = append(pr.leftOut, p.Name)
			continue
		}
		for _, label := range s.Labels {
			pr.ratios[label] = append(pr.ratios[label], ratioOf(race, label))
		}
	}
	return pr
}

// ratioOf is how many times worse than the best a lane is. One that lost a trial or went uphill has not solved the problem.
func ratioOf(race judge.Race, label string) float64 {
	place, found := placeOf(race, label)
	best := race.Places[0].Centre
	switch {
	case !found || place.Caveat() != "":
		return math.Inf(1)
	case place.Centre == best: // which may be 0
		return 1
	case race.Metric.Higher:
		return best / place.Centre
	}
	return place.Centre / best
}

// Figure draws the performance profile.
func (s *Suite) Figure() figure.Figure {
	const leastReach, margin = 2, 0.05
	pr, reach := s.profile(), 1.0
	for _, ratios := range pr.ratios {
		for _, ratio := range ratios {
			if ratio < plot.Huge {
				reach = max(reach, ratio)
			}
		}
	}
	reach = max(leastReach, math.Pow(reach, 1+2*margin)) // the last step is to show
	p := plot.Plot{
		X: plot.Axis{Label: `$\tau$, the ratio to the best method`, Log: true}.Between(1, reach),
		Y: plot.Axis{Label: `share of problems within $\tau$`}.Between(-margin, 1+margin),
	}
	for i, label := range s.Labels {
		p.Series = append(p.Series, plot.Series{Label: label, Role: plot.Measured, Style: i, Points: staircase(pr.ratios[label], reach)})
	}
	note := fmt.Sprintf("Performance profile of %s over %s. A lane that loses a trial, misses its target or ends above f(x0) has not solved the problem.",
		pr.measure, text.Plural(len(s.Problems)-len(pr.leftOut), "problem"))
	if pr.leftOut != nil {
		note += " Left out, since a ratio of negative values means nothing: " + strings.Join(pr.leftOut, ", ") + "."
	}
	return figure.Figure{Panels: []plot.Plot{p}, Note: note + s.tuningNote()}
}

// staircase is the share of the ratios that are at most τ, from τ = 1 to reach.
func staircase(ratios []float64, reach float64) []plot.Point {
	points := []plot.Point{{X: 1}}
	for i, ratio := range slices.Sorted(slices.Values(ratios)) {
		share := float64(i+1) / float64(len(ratios))
		switch last := &points[len(points)-1]; {
		case ratio == last.X:
			last.Y = share
		case ratio <= reach:
			points = append(points, plot.Point{X: ratio, Y: last.Y}, plot.Point{X: ratio, Y: share})
		}
	}
	return append(points, plot.Point{X: reach, Y: points[len(points)-1].Y})
}
