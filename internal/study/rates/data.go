package rates

import (
	"cmp"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"

	"driftscope/internal/study/report"
)

type resultJSON struct {
	report.Provenance
	Trials   int          `json:"trials"`
	Axis     string       `json:"axis"`
	Series   []seriesJSON `json:"series"`
	Notes    []string     `json:"notes"`
	Warnings []string     `json:"warnings"`
}

type seriesJSON struct {
	Label       string         `json:"label"`
	Metric      string         `json:"metric"`
	Horizons    []int          `json:"horizons"`
	Iterations  []int          `json:"iterations"`
	Mean        []report.Float `json:"mean"`
	Stderr      []report.Float `json:"stderr"`
	Bound       []report.Float `json:"bound"`
	Diverged    []int          `json:"diverged"`
	Slope       report.Float   `json:"slope"`
	SlopeCI     []report.Float `json:"slope_ci"`
	LocalSlopes []report.Float `json:"local_slopes"`
	Bends       bool           `json:"bends"`
	TheorySlope report.Float   `json:"theory_slope"`
	Optimal     bool           `json:"optimal"`
	Linear      bool           `json:"linear"`
	Factor      report.Float   `json:"factor"`
	FactorCI    []report.Float `json:"factor_ci"`
	NoSlope     string         `json:"no_slope,omitempty"`
}

// WriteJSON writes a series for each lane and metric.
func (r *Result) WriteJSON(w io.Writer) error {
	document := resultJSON{Provenance: report.ProvenanceOf(r.Built, r.fingerprints...), Notes: r.Notes(), Trials: r.Trials, Axis: r.Axis.String(), Warnings: r.Warnings()}
	for _, s := range r.Series {
		out := seriesJSON{
			Label: s.Label, Metric: s.Metric.String(), Slope: report.Float(s.Slope), TheorySlope: report.Float(s.TheorySlope), NoSlope: s.NoSlope,
			LocalSlopes: []report.Float{}, Bends: s.Bends, Optimal: s.Optimal,
		}
		for _, slope := range s.Local {
			out.LocalSlopes = append(out.LocalSlopes, report.Float(slope))
		}
		out.Linear, out.Factor = s.Factor.Value > 0, report.Float(cmp.Or(s.Factor.Value, math.NaN()))
		if s.Factor.Low > 0 {
			out.FactorCI = []report.Float{report.Float(s.Factor.Low), report.Float(s.Factor.High)}
		}
		if !math.IsNaN(s.Low) {
			out.SlopeCI = []report.Float{report.Float(s.Low), report.Float(s.High)}
		}
		for _, p := range s.Points {
			out.Horizons, out.Diverged = append(out.Horizons, p.N), append(out.Diverged, p.Diverged)
			out.Mean, out.Stderr = append(out.Mean, report.Float(p.Mean)), append(out.Stderr, report.Float(p.Stderr))
			out.Bound, out.Iterations = append(out.Bound, report.Float(p.Bound)), append(out.Iterations, p.Updates)
		}
		document.Series = append(document.Series, out)
	}
	return report.WriteJSON(w, document)
}

// WriteCSV writes a header, then a row for each lane and horizon.
func (r *Result) WriteCSV(w io.Writer) error {
	header := []string{"lane", "label", "horizon", "survivors", "diverged"}
	for _, m := range r.Metrics {
		for _, statistic := range []string{"_mean", "_std", "_stderr", "_bound"} {
			header = append(header, m.String()+statistic)
		}
	}
	rows := [][]string{header}
	for lane := range slices.Chunk(r.Series, len(r.Metrics)) {
		for i, first := range lane[0].Points {
			row := []string{
				strconv.Itoa(lane[0].Lane + 1), report.CSVText(lane[0].Label),
				strconv.Itoa(first.N), strconv.Itoa(r.Trials - first.Diverged), strconv.Itoa(first.Diverged),
			}
			for _, s := range lane {
				p := s.Points[i]
				row = append(row, report.CSVNumber(p.Mean), report.CSVNumber(p.Std), report.CSVNumber(p.Stderr), report.CSVNumber(p.Bound))
			}
			rows = append(rows, row)
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
