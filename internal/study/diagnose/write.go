package diagnose

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"strconv"

	"driftscope/internal/render/chart"
	"driftscope/internal/render/text"
	"driftscope/internal/study/report"
)

// WriteTable writes the charts, the findings and the advice.
func (r *Result) WriteTable(w io.Writer, style report.Style) error {
	const chartHeight = 16
	p, look := report.NewPage(style), Look{}
	if style.Color {
		look = Look{Inks: chart.Inks{Title: report.Bold, Label: report.Faint, Axis: report.Faint}, OnPath: report.Cyan, Beyond: report.Yellow}
	}
	p.Heading(report.Title(r.Built.Scenario), "")
	p.Paragraph("", report.Setting(r.Built))
	p.Paragraph("", r.Extent())
	p.Gap()
	p.Lines(r.Charts(look, p.Width(), chartHeight)...)
	p.Lines(look.Key())
	for _, f := range r.Findings() {
		p.Heading(f.Topic, f.Question)
		p.Hanging("  ", map[bool]text.Ink{true: report.Yellow}[f.Doubtful], f.Answer)
		if f.Figures != "" {
			p.Hanging("  ", "", f.Figures)
		}
		if f.Detail != "" {
			p.Hanging("  ", report.Faint, f.Detail)
		}
	}
	p.Heading("So what?", "")
	p.Hanging("  ", "", r.Advice.Regime+". "+r.Advice.Reason)
	p.Gap()
	for _, line := range r.Advice.Lane() {
		p.Lines("  " + p.Ink(report.Cyan, line))
	}
	p.Remarks(r.Notes(), r.Built.Warnings)
	return p.Write(w)
}

// MarshalJSON implements [json.Marshaler].
func (e Estimate) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Value report.Float `json:"value"`
		Low   report.Float `json:"low"`
		High  report.Float `json:"high"`
	}{report.Float(e.Value), report.Float(e.Low), report.Float(e.High)})
}

// WriteJSON writes the diagnosis for a program.
func (r *Result) WriteJSON(w io.Writer) error {
	type smoothness struct {
		Smoothness
		MeanSquare MeanSquareVerdict `json:"mean_square"`
	}
	return report.WriteJSON(w, struct {
		report.Provenance
		Scenario   string       `json:"scenario"`
		Noise      Noise        `json:"noise"`
		Smoothness smoothness   `json:"smoothness"`
		Regime     string       `json:"regime"`
		Advice     string       `json:"advice"`
		Travelled  report.Float `json:"travelled"`
		Probed     report.Float `json:"probed"`
		Notes      []string     `json:"notes"`
		Warnings   []string     `json:"warnings"`
	}{
		report.ProvenanceOf(r.Built), r.Built.Scenario.Name(), r.Noise, smoothness{r.Smoothness, r.MeanSquare.Verdict},
		r.Advice.Regime, r.Advice.TOML(), report.Float(r.Travelled), report.Float(r.Probed),
		r.Notes(), append([]string{}, r.Built.Warnings...),
	})
}

// WriteCSV writes a row for each probe.
func (r *Result) WriteCSV(w io.Writer) error {
	rows := [][]string{{"on_path", "drift", "variance", "grad_norm", "curvature"}}
	for _, p := range r.Probes {
		rows = append(rows, []string{
			strconv.FormatBool(p.OnPath), report.CSVNumber(p.Drift), report.CSVNumber(p.Variance), report.CSVNumber(p.GradNorm), report.CSVNumber(p.Curvature),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
