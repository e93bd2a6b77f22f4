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

type (
	resultJSON struct {
		Format     int            `json:"format"`
		Scenario   string         `json:"scenario"`
		Noise      noiseJSON      `json:"noise"`
		Smoothness smoothnessJSON `json:"smoothness"`
		Regime     string         `json:"regime"`
		Advice     string         `json:"advice"`
		Travelled  report.Float   `json:"travelled"`
		Probed     report.Float   `json:"probed"`
		Notes      []string       `json:"notes"`
		Warnings   []string       `json:"warnings"`
	}
	noiseJSON struct {
		B         Estimate     `json:"b"`
		G         Estimate     `json:"g"`
		Grows     bool         `json:"grows"`
		Verdict   NoiseVerdict `json:"verdict"`
		Raised    report.Float `json:"raised"`
		TailIndex Estimate     `json:"tail_index"`
		HeavyTail bool         `json:"heavy_tail"`
	}
	smoothnessJSON struct {
		Alpha      Estimate          `json:"alpha"`
		L0         Estimate          `json:"L0"`
		L1         Estimate          `json:"L1"`
		Verdict    SmoothnessVerdict `json:"verdict"`
		MeanSquare MeanSquareVerdict `json:"mean_square"`
	}
)

// WriteJSON writes the diagnosis for a program.
func (r *Result) WriteJSON(w io.Writer) error {
	n, s := r.Noise, r.Smoothness
	return report.WriteJSON(w, resultJSON{
		Format: report.JSONFormat, Scenario: r.Built.Scenario.Name(),
		Noise:      noiseJSON{n.B, n.G, n.Grows, n.Verdict, report.Float(n.Raised), n.Tail, n.HeavyTail()},
		Smoothness: smoothnessJSON{s.Alpha, s.L0, s.L1, s.Verdict, r.MeanSquare.Verdict},
		Regime:     r.Advice.Regime, Advice: r.Advice.TOML(), Travelled: report.Float(r.Travelled), Probed: report.Float(r.Probed),
		Notes: r.Notes(), Warnings: append([]string{}, r.Built.Warnings...),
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
