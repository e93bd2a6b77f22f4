package suite

import (
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"driftscope/internal/render/tex"
	"driftscope/internal/render/text"
	"driftscope/internal/study/judge"
	"driftscope/internal/study/report"
	"driftscope/internal/study/tune"
)

type suiteJSON struct {
	report.Provenance
	Problems []string         `json:"problems"` // the name of each run
	Runs     []report.RunJSON `json:"runs"`
	Methods  []Standing       `json:"methods"`
	Tuning   []tune.JSON      `json:"tuning"` // for each run, or empty
	Warnings []string         `json:"warnings"`
}

// WriteJSON writes each run as `run` does, and the methods' standings.
func (s *Suite) WriteJSON(w io.Writer) error {
	document := suiteJSON{Methods: s.Standings(), Tuning: []tune.JSON{}, Warnings: s.warnings()}
	fingerprints := sha256.New()
	for _, p := range s.Problems {
		document.Problems, document.Runs = append(document.Problems, p.Name), append(document.Runs, p.run)
		fmt.Fprintln(fingerprints, p.run.Fingerprint)
		if p.tuning != nil {
			document.Tuning = append(document.Tuning, p.tuning.JSON)
		}
	}
	first := s.Problems[0].run
	document.Provenance = report.Provenance{Format: first.Format, Version: first.Version, Fingerprint: fmt.Sprintf("%x", fingerprints.Sum(nil))}
	return report.WriteJSON(w, document)
}

// WriteCSV writes a row for each problem and lane.
func (s *Suite) WriteCSV(w io.Writer) error {
	rows := [][]string{{"problem", "label", "metric", "mean", "stderr", "median", "calls", "trials", "lost", "uphill", "rank", "verdict"}}
	for _, p := range s.Problems {
		for lane, label := range p.labels {
			place := p.race.Of(lane)
			rows = append(rows, []string{
				report.CSVText(p.Name), report.CSVText(label), report.CSVText(p.race.Metric.Name),
				report.CSVNumber(place.Mean), report.CSVNumber(place.Stderr()), report.CSVNumber(place.Median), report.CSVNumber(place.Calls),
				strconv.Itoa(place.Trials), strconv.Itoa(place.Lost), report.CSVFlag(place.Uphill),
				report.CSVNumber(sharedRank(p.race, place)), p.race.Verdict(place),
			})
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// ranked names what orders the lanes.
func (s *Suite) ranked() string {
	var names []string
	for _, p := range s.Problems {
		if !slices.Contains(names, p.race.Metric.Name) {
			names = append(names, p.race.Metric.Name)
		}
	}
	return s.Statistic.String() + " " + strings.Join(names, " or ")
}

func (s *Suite) tuningNote() string {
	if s.Effort == 0 {
		return ""
	}
	return fmt.Sprintf(" Lanes were tuned on each problem, with %d cells on other noise.", s.Effort)
}

// rows are those of the table, a method in each: an entry for each problem, the mean rank and the wins.
func (s *Suite) rows(name func(string) string, entry func(judge.Place) string) (rows [][]string) {
	for _, m := range s.Standings() {
		row := []string{name(m.Label)}
		for _, p := range s.Problems {
			cell := name(text.Unknown)
			if place, found := placeOf(p.race, m.Label); found {
				cell = entry(place)
			}
			row = append(row, cell)
		}
		rows = append(rows, append(row, strconv.FormatFloat(m.MeanRank, 'f', 2, 64), fmt.Sprintf("%d (%d)", m.Wins, m.ClearWins)))
	}
	return rows
}

const winsNote = "Wins count the problems on which a method is best, and in brackets those on which all its leads are beyond noise."

// WriteTable writes the results for people, after each problem's tuning.
func (s *Suite) WriteTable(w io.Writer, style report.Style) error {
	page := report.NewPage(style)
	columns := []report.Column{{Title: "method"}}
	var problems [][]string
	for _, p := range s.Problems {
		name := report.Label(p.Name)
		columns = append(columns, report.Column{Title: name})
		problems = append(problems, []string{name, text.Safe(p.race.Metric.Name), p.setting})
		if p.tuning != nil {
			page.Heading("Tuning on "+name, "")
			p.tuning.AddTo(page)
		}
	}
	page.Heading("Problems", "")
	page.Table([]report.Column{{Title: "problem"}, {Title: "ranked by"}, {Title: "setting", Wrap: true}}, problems)
	shown := map[judge.Statistic]string{judge.Mean: "mean ± one standard error", judge.Median: "median"}[s.Statistic]
	page.Heading("Results", shown+"; * is the best")
	page.Table(append(columns, report.Column{Title: "mean rank", Right: true}, report.Column{Title: "wins"}), s.rows(report.Label, func(place judge.Place) string {
		switch {
		case isBest(place):
			return page.Ink(report.Green, place.String()+" *")
		case place.Caveat() != "":
			return page.Ink(report.Red, place.String()+" "+markOf(place))
		}
		return place.String() + " " + markOf(place)
	}))
	page.Gap()
	for _, line := range append(s.legend(), winsNote) {
		page.Paragraph(report.Faint, line)
	}
	page.Remarks(s.remarks(func(p *Problem) []string { return p.run.Notes }), s.warnings())
	return page.Write(w)
}

// Typeset writes the table of methods by problems, with each problem's best in bold. In TeX, the
// columns that do not fit in width, in points, go on below.
func (s *Suite) Typeset(w io.Writer, m report.Markup, width float64) error {
	header, metrics := []string{"method"}, []string{""}
	remarks := []string{"Ranked by " + s.ranked() + "." + s.tuningNote(), report.Entries(s.Statistic)}
	for _, p := range s.Problems {
		header, metrics = append(header, m.Label(p.Name)), append(metrics, m.Label(p.title))
		remarks = append(remarks, p.Name+": "+p.setting+". "+p.race.String())
	}
	remarks = append(append(remarks, s.legend()...), winsNote)
	for _, warning := range s.warnings() {
		remarks = append(remarks, "Warning: "+warning+".")
	}
	sheet := report.Sheet{
		Rows: [][]string{append(header, "mean rank", "wins")}, Units: append(metrics, "", ""), Remarks: remarks, Width: width,
		Wrapped: slices.ContainsFunc(s.Labels, func(label string) bool { return text.Width(tex.Plain(label)) > report.LongestName }),
	}
	sheet.Rows = append(sheet.Rows, s.rows(m.Label, func(place judge.Place) string {
		cell := m.Outcome(place.Outcome, s.Statistic)
		switch caveat := place.Caveat(); {
		case place.Lost == place.Trials:
			cell = caveat
		case caveat != "":
			cell += " (" + caveat + ")"
		}
		if isBest(place) {
			return m.Bold(cell)
		}
		return cell + m.Mark(markOf(place))
	})...)
	return m.Write(w, sheet)
}
