package tune

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"driftscope/internal/render/text"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/judge"
	"driftscope/internal/study/report"
	"driftscope/presets"
)

type searchJSON struct {
	Format      int           `json:"format"`
	Metric      string        `json:"metric"`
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
	Trials   int          `json:"trials"`
	Diverged int          `json:"diverged"`
	Uphill   bool         `json:"uphill"`
}

func asJSON(o judge.Outcome) outcomeJSON {
	return outcomeJSON{report.Float(o.Mean), report.Float(o.Stderr()), o.Trials, o.Diverged, o.Uphill}
}

// WriteJSON writes each lane's cells, the best first.
func (s *Search) WriteJSON(w io.Writer) error {
	document := searchJSON{Format: report.JSONFormat, Metric: s.Metric.String(), Seed: s.choosing.Seed(), HoldoutSeed: s.holdout.Seed()}
	for _, r := range s.Rankings {
		lane := rankingJSON{
			Lane: r.Lane + 1, Label: r.Label, Effort: len(r.Cells), Holdout: asJSON(r.Holdout), Before: asJSON(r.Before),
			Warnings: append([]string{}, r.Warnings...),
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
	return report.WriteJSON(w, document)
}

// WriteTOML writes the scenario with each lane's best settings, for a file in the folder dir. A lane
// that lost every trial of every cell stays as it was.
func (s *Search) WriteTOML(w io.Writer, dir string) error {
	var set []presets.Assignment
	cells := 0
	for _, r := range s.Rankings {
		if cells = max(cells, len(r.Cells)); r.Found() {
			set = append(set, s.best(r)...)
		}
	}
	tuned, err := s.start.Built.Scenario.With(set...)
	if err != nil {
		return err
	}
	method := fmt.Sprintf("# Tuned by %s: up to %s of %s for a lane, on the noise of seed %d.\n",
		s.Metric, text.Plural(cells, "cell"), text.Plural(s.choosing.Trials(), "trial"), s.choosing.Seed())
	if !s.automatic() {
		method += fmt.Sprintf("# That noise flatters these settings; report a run with --set seed=%d.\n", s.holdout.Seed())
	}
	_, err = io.WriteString(w, method+string(tuned.TOML(dir)))
	return err
}

// WriteTable writes the results for people: a grid's every cell, or an automatic search's winners.
func (s *Search) WriteTable(w io.Writer, style report.Style) error {
	p := report.NewPage(style)
	p.Heading(report.Title(s.holdout), "")
	p.Paragraph("", report.Extent(s.start.Built.Scenario))
	if s.automatic() {
		s.writeWinners(p)
	} else {
		for _, r := range s.Rankings {
			s.writeCells(p, r)
		}
	}
	p.Remarks(report.Notes(s.start.Built), s.start.Built.Warnings)
	return p.Write(w)
}

func (s *Search) writeCells(p *report.Page, r *Ranking) {
	p.Heading(fmt.Sprintf("Lane %d, %s", r.Lane+1, report.Label(r.Label)), "lowest first; mean ± one standard error")
	columns := []report.Column{{Title: "rank", Right: true}}
	for _, a := range r.Cells[0].Set {
		columns = append(columns, report.Column{Title: text.Safe(a.Key)})
	}
	rows := make([][]string, len(r.Cells))
	for i, c := range r.Cells {
		if rows[i] = []string{strconv.Itoa(i + 1)}; c.LostShare() == 1 {
			rows[i][0] = text.Unknown
		}
		for _, a := range c.Set {
			rows[i] = append(rows[i], report.Label(a.Value.String()))
		}
		rows[i] = append(rows[i], inked(p, c.Outcome))
	}
	p.Table(append(columns, report.Column{Title: s.Metric.String()}), rows)
	if best := s.best(r); r.Cells[0].Diverged == 0 && len(best) > 0 {
		p.Gap()
		p.Lines(p.Ink(report.Green, "best:") + " " + flags(best))
		p.Hanging("holdout: ", "", fmt.Sprintf("%s on noise that did not choose it (seed %d); report this figure", inked(p, r.Holdout), s.holdout.Seed()))
	}
	p.Remarks(nil, r.Warnings)
}

func (s *Search) writeWinners(p *report.Page) {
	var searched, tuned [][]string
	var warnings []string
	for _, r := range s.Rankings {
		var ranges []string
		for i, a := range r.Cells[0].Set {
			name := r.short(a.Key)
			if tried := r.tried(i); len(tried) > 0 {
				ranges = append(ranges, fmt.Sprintf("%s %s to %s", name, presets.Number(slices.Min(tried)), presets.Number(slices.Max(tried))))
			} else {
				ranges = append(ranges, name)
			}
		}
		label := report.Label(r.Label)
		searched = append(searched, []string{label, strconv.Itoa(len(r.Cells)), strings.Join(ranges, ", ")})
		tuned = append(tuned, []string{label, inked(p, r.Before), inked(p, r.Holdout), r.Settings()})
		for _, warning := range r.Warnings {
			if slices.ContainsFunc(s.Rankings, func(r *Ranking) bool { return !slices.Contains(r.Warnings, warning) }) {
				warning = label + ": " + warning
			}
			if !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	p.Heading("Searched", fmt.Sprintf("%s a cell, on the noise of seed %d", text.Plural(s.choosing.Trials(), "trial"), s.choosing.Seed()))
	p.Table([]report.Column{{Title: "lane"}, {Title: "cells", Right: true}, {Title: "range", Wrap: true}}, searched)
	p.Heading("Holdout", fmt.Sprintf("%s on noise that did not choose (seed %d); mean ± one standard error", s.Metric, s.holdout.Seed()))
	p.Table([]report.Column{{Title: "lane"}, {Title: "before"}, {Title: "tuned"}, {Title: "settings", Wrap: true}}, tuned)
	p.Remarks(nil, warnings)
}

func (r *Ranking) short(key string) string {
	return text.Safe(strings.TrimPrefix(key, grid.LaneGroup(r.Lane)+"."))
}

// Settings describes the best cell, as in "step = 0.01, mix = 0.1".
func (r *Ranking) Settings() string {
	if !r.Found() {
		return "as it was"
	}
	var values []string
	for _, a := range r.Cells[0].Set {
		values = append(values, r.short(a.Key)+" = "+report.Label(a.Value.String()))
	}
	return strings.Join(values, ", ")
}

func inked(p *report.Page, o judge.Outcome) string {
	if o.Diverged > 0 || o.Uphill {
		return p.Ink(report.Red, o.String())
	}
	return o.String()
}

// flags writes settings as the flags of another command.
func flags(set []presets.Assignment) string {
	var flags []string
	for _, a := range set {
		setting := text.Safe(a.Key + "=" + a.Value.String())
		if _, isNumber := a.Value.Number(); !isNumber {
			setting = "'" + strings.ReplaceAll(setting, "'", `'\''`) + "'"
		}
		flags = append(flags, "--set "+setting)
	}
	return strings.Join(flags, " ")
}
