package reproduce

import (
	"fmt"
	"io"
	"slices"

	"driftscope/internal/render/text"
	"driftscope/internal/study/report"
	"driftscope/internal/version"
)

func (r *Result) claims() []Claim {
	var claims []Claim
	for _, o := range r.Outcomes {
		claims = append(claims, o.Claims...)
	}
	return claims
}

func ofKind(claims []Claim, kind Kind) []Claim {
	return slices.DeleteFunc(slices.Clone(claims), func(c Claim) bool { return c.Kind != kind })
}

// WriteJSON writes the claims.
func (r *Result) WriteJSON(w io.Writer) error {
	return report.WriteJSON(w, struct {
		report.Provenance
		Claims []Claim `json:"claims"`
	}{report.Provenance{Format: report.JSONFormat, Version: version.String(), Fingerprint: r.identity.Fingerprint()}, r.claims()})
}

// WriteTable writes the papers' claims for people, then ours apart, and says in which folder the
// figures are, if in any.
func (r *Result) WriteTable(w io.Writer, style report.Style, folder string) error {
	p := report.NewPage(style)
	for _, o := range r.Outcomes {
		p.Heading(o.ID+"  "+o.Figure.Title, "preset "+o.Preset)
		for _, c := range ofKind(o.Claims, Paper) {
			c.write(p, c.Claim)
		}
	}
	for _, ours := range []struct {
		kind         Kind
		title, aside string
	}{
		{Probe, "Probes", "our own questions, which the papers do not ask"},
		{Calibration, "Calibrations", "a setting of ours was chosen to meet each"},
	} {
		p.Heading(ours.title, ours.aside)
		for _, c := range ofKind(r.claims(), ours.kind) {
			c.write(p, c.Figure+"  "+c.Claim)
		}
	}
	p.Heading(r.headline(), "")
	p.Paragraph("", "Probes and calibrations are not counted. Figures A are from Upadhyay et al., and figures B from Jiang et al. "+
		"A verdict says whether the 95% interval, in brackets, meets the criterion wholly, not at all, or in part. "+
		"± is the deviation over trials. † marks a setting of ours, where the paper gives none.")
	if folder != "" {
		p.Paragraph("", fmt.Sprintf("The %d figures and their data are in %s", len(r.Outcomes), text.Safe(folder)))
	}
	var changed []string
	for _, a := range r.set {
		changed = append(changed, "this reproduction changed "+a.String())
	}
	p.Remarks(changed, nil)
	return p.Write(w)
}

var verdictInks = map[Verdict]text.Ink{Agrees: report.Green, Disagrees: report.Red, WithinNoise: report.Yellow}

func (c Claim) write(p *report.Page, title string) {
	lead := func(ink text.Ink, word string) string {
		return "  " + p.Ink(ink, text.Pad(word, len(WithinNoise))) + "  "
	}
	detail := func(word string) string { return lead(report.Faint, text.PadLeft(word, len(WithinNoise))) }
	p.Gap()
	p.Hanging(lead(verdictInks[c.Verdict], string(c.Verdict)), report.Bold, title)
	p.Hanging(detail("paper"), "", c.Paper)
	p.Hanging(detail("measured"), "", c.Measured)
	p.Hanging(detail("criterion"), report.Faint, c.Criterion)
	if c.Note != "" {
		p.Hanging(detail("note"), report.Faint, c.Note)
	}
}

func (r *Result) headline() string {
	claims, count := ofKind(r.claims(), Paper), map[Verdict]int{}
	for _, c := range claims {
		count[c.Verdict]++
	}
	return fmt.Sprintf("The papers' %d claims: %d agree, %d disagree, %d within noise", len(claims), count[Agrees], count[Disagrees], count[WithinNoise])
}
