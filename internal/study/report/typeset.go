package report

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"driftscope/core"
	"driftscope/internal/render/text"
)

// Markup is a language in which the results can be typeset.
type Markup int

// The markups.
const (
	TeX Markup = iota
	Markdown
)

// MarkupOf chooses a markup by a file's extension.
func MarkupOf(path string) (Markup, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".tex":
		return TeX, nil
	case ".md":
		return Markdown, nil
	}
	return 0, fmt.Errorf("%s must end in .tex or .md", path)
}

// either picks the TeX or the Markdown form.
func (m Markup) either(tex, markdown string) string { return [...]string{tex, markdown}[m] }

// Typeset writes the results as a booktabs tabular, or as a Markdown table.
func (r *Run) Typeset(w io.Writer, m Markup) error {
	rows := r.typesetRows(m)
	remarks := append([]string{Setting(r.Built) + " · " + Extent(r.Built.Scenario) + "."}, r.legend()...)
	var b strings.Builder
	if m == TeX {
		b.WriteString("% Needs \\usepackage{booktabs}.\n% " + strings.Join(remarks, "\n% ") + "\n")
		b.WriteString("\\begin{tabular}{l" + strings.Repeat("r", len(rows[0])-1) + "}\n\\toprule\n")
		for i, row := range rows {
			if b.WriteString(strings.Join(row, " & ") + " \\\\\n"); i == 0 {
				b.WriteString("\\midrule\n")
			}
		}
		b.WriteString("\\bottomrule\n\\end{tabular}\n")
	} else {
		for i, row := range rows {
			if b.WriteString("| " + strings.Join(row, " | ") + " |\n"); i == 0 {
				b.WriteString("| :-- |" + strings.Repeat(" --: |", len(row)-1) + "\n")
			}
		}
		b.WriteString("\n" + markdownText(strings.Join(remarks, " ")) + "\n")
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// legend is what a caption needs to say of the table.
func (r *Run) legend() []string {
	lines := []string{"The tail is the mean over the last tenth of a run."}
	if r.Built.Scenario.Trials() > 1 {
		lines = append(lines, "Entries are the mean ± one deviation over the trials that did not diverge.")
	}
	if r.Built.Plan.Stride > 1 {
		lines = append(lines, "Means along a run are interpolated: "+strideNote(&r.Built.Plan)+".")
	}
	for _, warning := range r.warnings() {
		lines = append(lines, "Warning: "+text.Safe(warning)+".")
	}
	return lines
}

func (r *Run) typesetRows(m Markup) [][]string {
	const gradient = `$\|\nabla f\|$`
	gap := m.either(`$f - f^*$`, `f − f\*`)
	if !r.Built.Plan.Problem.Constants.FStar.Known {
		gap = m.either("$f$", "f")
	}
	header := []string{"lane", m.either("final "+gradient, "final ‖∇f‖"), m.either("tail "+gradient, "tail ‖∇f‖"), m.either("mean "+gradient, "mean ‖∇f‖"), gap, "calls"}
	anyLost := false
	for _, lane := range r.Lanes {
		anyLost = anyLost || len(lane.Losses) > 0
	}
	if anyLost {
		header = append(header, "diverged")
	}
	rows := [][]string{header}
	for _, lane := range r.Lanes {
		row := []string{m.label(lane.Label)}
		for _, metric := range []core.Metric{core.GradNorm, core.TailGradNorm, core.MeanGradNorm, core.Gap} {
			row = append(row, m.measurement(lane.Now.Stat(metric).Mean, lane.Now.Stat(metric).Std))
		}
		if calls := lane.Now.Stat(core.Calls).Mean; calls < 1e9 {
			row = append(row, text.Int(int64(math.Round(calls))))
		} else {
			row = append(row, m.measurement(calls, 0))
		}
		if anyLost {
			row = append(row, fmt.Sprintf("%d of %d", len(lane.Losses), r.Built.Scenario.Trials()))
		}
		rows = append(rows, row)
	}
	return rows
}

// measurement writes a mean and its deviation to the same place: that of the larger's third digit,
// or finer, up to its fifth, if the deviation's first digit is.
func (m Markup) measurement(mean, deviation float64) string {
	if !finite(mean) {
		return m.either("--", text.Unknown)
	}
	if !finite(deviation) {
		deviation = 0
	}
	exponent := exponentOf(max(math.Abs(mean), deviation))
	place, power := exponent-2, 0
	if deviation > 0 {
		place = max(exponent-4, min(place, exponentOf(deviation)))
	}
	if exponent < -3 || exponent > 3 {
		power = exponent
	}
	write := func(v float64) string { return strconv.FormatFloat(v/math.Pow10(power), 'f', max(0, power-place), 64) }
	s := write(mean)
	switch {
	case deviation > 0 && power != 0:
		s = "(" + s + m.either(` \pm `, " ± ") + write(deviation) + ")"
	case deviation > 0:
		s += m.either(` \pm `, " ± ") + write(deviation)
	case mean == 0:
		s = "0"
	}
	if power != 0 {
		s += fmt.Sprintf(m.either(` \times 10^{%d}`, "e%d"), power)
	}
	return m.either("$"+s+"$", s)
}

// exponentOf is the power of ten of v's first digit, once v is rounded to three.
func exponentOf(v float64) int {
	_, power, _ := strings.Cut(strconv.FormatFloat(v, 'e', 2, 64), "e")
	exponent, _ := strconv.Atoi(power) // FormatFloat wrote it
	return exponent
}
