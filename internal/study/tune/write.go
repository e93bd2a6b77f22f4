package tune

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"driftscope/internal/render/text"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/judge"
	"driftscope/internal/study/report"
	"driftscope/presets"
)

// tunedRemark matches what this or an earlier search wrote at the top of a file.
var tunedRemark = regexp.MustCompile(`^(# (Tuned by .*, on the noise of seed|That noise flatters) .*\n)+`)

// WriteTOML writes the tuned scenario, for a file in the folder dir.
func (s *Search) WriteTOML(w io.Writer, dir string) error {
	tuned, err := s.Tuned()
	if err != nil {
		return err
	}
	cells := 0
	for _, r := range s.Rankings {
		cells = max(cells, len(r.Cells))
	}
	_, err = fmt.Fprintf(w, "# Tuned by %s: up to %s of %s for a lane, on the noise of seed %d.\n%s",
		text.Safe(s.ranked()), text.Plural(cells, "cell"), text.Plural(s.choosing.Trials(), "trial"), s.choosing.Seed(),
		tunedRemark.ReplaceAll(tuned.TOML(dir), nil))
	return err
}

// ranked names what orders the cells.
func (s *Search) ranked() string {
	if s.Statistic == judge.Median {
		return "median " + s.start.Built.RankBy.Name
	}
	return s.start.Built.RankBy.Name
}

// WriteTable writes the results for people: a grid's every cell, or an automatic search's winners.
func (s *Search) WriteTable(w io.Writer, style report.Style) error {
	p := report.NewPage(style)
	p.Heading(report.Title(s.holdout()), "")
	p.Paragraph("", report.Extent(s.holdout()))
	if s.automatic() {
		s.Report().AddTo(p)
	} else {
		for _, r := range s.Rankings {
			s.writeCells(p, r)
		}
	}
	p.Remarks(report.Notes(s.start.Built), s.start.Built.Warnings)
	return p.Write(w)
}

func (s *Search) writeCells(p *report.Page, r *Ranking) {
	p.Heading(fmt.Sprintf("Lane %d, %s", r.Lane+1, report.Label(r.Label)), fmt.Sprintf("the best first, on the noise of seed %d%s", s.choosing.Seed(), s.spreadNote()))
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
	p.Table(append(columns, report.Column{Title: text.Safe(s.ranked())}), rows)
	if best := s.best(r); r.Cells[0].Diverged == 0 && len(best) > 0 {
		p.Gap()
		p.Lines(p.Ink(report.Green, "best:") + " " + flags(best))
		p.Hanging("holdout: ", "", fmt.Sprintf("%s on noise that did not choose it (seed %d); report this figure", inked(p, r.Winner), s.holdout().Seed()))
		own := inked(p, r.Before) + " there, under the lane's own settings"
		if !r.Improves() {
			own += "; no cell beat them, so --write keeps them"
		}
		p.Hanging("before: ", "", own)
	}
	p.Remarks(nil, r.Warnings)
}

func (s *Search) spreadNote() string {
	if s.Statistic == judge.Median {
		return ""
	}
	return "; mean ± one standard error"
}

func (r *Ranking) short(key string) string {
	return strings.TrimPrefix(key, grid.LaneGroup(r.Lane)+".")
}

// Settings describes the best cell, as in "step = 0.01, mix = 0.1".
func (r *Ranking) Settings() string { return r.describe(r.Cells[0].Set) }

func (r *Ranking) describe(set []presets.Assignment) string {
	var values []string
	for _, a := range set {
		values = append(values, text.Safe(r.short(a.Key))+" = "+report.Label(a.Value.String()))
	}
	return strings.Join(values, ", ")
}

func inked(p *report.Page, o judge.Outcome) string {
	if o.Caveat() != "" {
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
