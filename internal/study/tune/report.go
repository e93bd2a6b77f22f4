package tune

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"driftscope/core/ladder"
	"driftscope/internal/render/text"
	"driftscope/internal/study/report"
	"driftscope/presets/catalogue"
)

// A Report is what an automatic search varied, held and found. It keeps nothing of the problem.
type Report struct {
	JSON
	searched, held, tuned [][]string // rows, a lane in each
	warnings              []string
	choice, holdout       string // describe the two noises
}

// Report sums up an automatic search.
func (s *Search) Report() Report {
	var searched, held, tuned [][]string
	for _, r := range s.Rankings {
		label, settings := report.Label(r.Label), "kept as it was"
		if r.Improves() {
			settings = r.Settings()
		}
		searched = append(searched, []string{label, strconv.Itoa(len(r.Cells)), cmp.Or(r.ranges(), "nothing")})
		held = append(held, []string{label, cmp.Or(r.describe(s.held(r)), "nothing")})
		tuned = append(tuned, []string{label, r.Before.String(), r.Result().String(), settings})
	}
	warnings := report.MergeRemarks(s.Rankings,
		func(r *Ranking) string { return report.Label(r.Label) },
		func(r *Ranking) []string { return r.Warnings })
	return Report{
		JSON: s.JSON(), searched: searched, held: held, tuned: tuned, warnings: warnings,
		choice:  fmt.Sprintf("%s a cell, on the noise of seed %d", text.Plural(s.choosing.Trials(), "trial"), s.choosing.Seed()),
		holdout: fmt.Sprintf("%s on noise that did not choose (seed %d)%s", text.Safe(s.ranked()), s.holdout().Seed(), s.spreadNote()),
	}
}

// AddTo writes the report on a page.
func (r Report) AddTo(p *report.Page) {
	p.Heading("Searched", r.choice)
	p.Table([]report.Column{{Title: "lane"}, {Title: "cells", Right: true}, {Title: "range", Wrap: true}}, r.searched)
	p.Heading("Held", "")
	p.Table([]report.Column{{}, {Wrap: true}}, r.held)
	p.Heading("Holdout", r.holdout)
	p.Table([]report.Column{{Title: "lane"}, {Title: "before"}, {Title: "tuned"}, {Title: "settings", Wrap: true}}, r.tuned)
	p.Remarks(nil, r.warnings)
}

// ranges describes the values that were tried, as in "step 0.001 to 10, anneal cosine or none".
func (r *Ranking) ranges() string {
	var ranges []string
	for i, a := range r.Cells[0].Set {
		var tried []string
		for _, c := range r.Cells {
			if v := c.Set[i].Value; !isNumber(v) {
				tried = append(tried, report.Label(v.String()))
			}
		}
		tried = slices.Compact(slices.Sorted(slices.Values(tried)))
		if numbers := r.tried(i); numbers != nil {
			ends := []string{shown(slices.Min(numbers)), shown(slices.Max(numbers))}
			tried = append(tried, strings.Join(slices.Compact(ends), " to "))
		}
		ranges = append(ranges, text.Safe(r.short(a.Key))+" "+strings.Join(tried, " or "))
	}
	return strings.Join(ranges, ", ")
}

// shown writes an end of a range, with the digits that a rate of decay such as 0.999065 needs.
func shown(x float64) string { return catalogue.Number(ladder.Significant(x, 2*digits)).String() }
