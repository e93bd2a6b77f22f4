package report

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"driftscope/internal/render/tex"
	"driftscope/internal/render/text"
	"driftscope/internal/study/judge"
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

// Label makes a user's text safe. Mathematics between dollars stays so, as in a figure.
func (m Markup) Label(s string) string {
	return m.either("{"+tex.LaTeX(s)+"}", tex.Markdown(s)) // without the braces, a leading [ or * would belong to the row before
}

const boldFace = `{\bfseries\boldmath `

// Bold sets a cell in bold, its mathematics too.
func (m Markup) Bold(cell string) string {
	return m.either(boldFace+cell+"}", "**"+cell+"**")
}

// Mark sets a sign such as † after a cell, to refer to a remark.
func (m Markup) Mark(sign string) string {
	if sign == "" {
		return ""
	}
	return m.either(`\textsuperscript{`+tex.LaTeX(sign)+"}", sign)
}

// A Sheet is a table whose cells are already in a markup.
type Sheet struct {
	Rows [][]string // the header first
	// Remarks are plain sentences, for a caption.
	Remarks []string
	// Wrapped says that the first column has a text too long for a paper's column.
	Wrapped bool
	// Units, if given, stand under the header.
	Units []string
	// Width, if positive, is that of a tabular in points. The columns that do not fit go on below.
	Width float64
}

// ColumnWidth is that of a paper's column, in points: 3.25 in.
const ColumnWidth = 234

// LongestName is the most characters in the first column of a sheet that is not Wrapped.
const LongestName = 13

// Write writes a sheet as a booktabs tabular, or as a Markdown table. With a name, one measurement, a
// count and a verdict, the tabular fits a column of 3.25 in.
func (m Markup) Write(w io.Writer, s Sheet) error {
	var b strings.Builder
	others := len(s.Rows[0]) - 1
	if m == Markdown {
		for i, row := range s.Rows {
			b.WriteString("| " + strings.Join(row, " | ") + " |\n")
			if i == 0 {
				b.WriteString("| :-- |" + strings.Repeat(" --: |", others) + "\n")
			}
			if i == 0 && s.Units != nil {
				b.WriteString("| " + strings.Join(s.Units, " | ") + " |\n")
			}
		}
		b.WriteString("\n" + tex.MarkdownText(text.Safe(strings.Join(s.Remarks, " "))) + "\n")
		_, err := io.WriteString(w, b.String())
		return err
	}
	b.WriteString("% Needs \\usepackage{booktabs}.\n")
	for _, remark := range s.Remarks {
		b.WriteString("% " + text.Safe(remark) + "\n")
	}
	first, ragged := "l", ""
	if s.Wrapped {
		first, ragged = fmt.Sprintf("p{%dpt}", wrappedWidth), `\raggedright\hangindent=1em `
	}
	fmt.Fprintf(&b, "{\\footnotesize\\setlength{\\tabcolsep}{%dpt}%%\n", cellPadding)
	if slices.ContainsFunc(slices.Concat(s.Rows[1:]...), func(cell string) bool { return strings.Contains(cell, "}^{") }) {
		b.WriteString("\\renewcommand{\\arraystretch}{1.3}%\n") // room for the quartiles
	}
	blocks := s.blocks()
	others = len(slices.MaxFunc(blocks, func(a, b []int) int { return len(a) - len(b) }))
	b.WriteString("\\begin{tabular}{@{}" + first + strings.Repeat("r", others) + "@{}}\n")
	for i, columns := range blocks {
		writeRow := func(row []string) {
			b.WriteString(ragged + row[0])
			for _, c := range columns {
				b.WriteString(" & " + row[c])
			}
			b.WriteString(" \\\\\n")
		}
		if i == 0 {
			b.WriteString("\\toprule\n")
		} else {
			b.WriteString("\\midrule[\\heavyrulewidth]\n")
		}
		writeRow(s.Rows[0])
		if s.Units != nil && slices.ContainsFunc(columns, func(c int) bool { return s.Units[c] != "" }) {
			writeRow(s.Units)
		}
		b.WriteString("\\midrule\n")
		for _, row := range s.Rows[1:] {
			writeRow(row)
		}
	}
	b.WriteString("\\bottomrule\n\\end{tabular}}\n")
	_, err := io.WriteString(w, b.String())
	return err
}

// Outcome writes the mean ± the deviation, or the median with its quartiles.
func (m Markup) Outcome(o judge.Outcome, by judge.Statistic) string {
	if by == judge.Mean || o.Q1 == o.Q3 || !finite(o.Median) {
		return m.measurement(o.Centre, map[judge.Statistic]float64{judge.Mean: o.Std}[by])
	}
	write, power := digitsFor(o.Median, (o.Q3-o.Q1)/2)
	return m.scaled(fmt.Sprintf(m.either("%s_{%s}^{%s}", "%s [%s, %s]"), write(o.Median), write(o.Q1), write(o.Q3)), power, m == Markdown)
}

// Entries says what [Markup.Outcome] writes.
func Entries(by judge.Statistic) string {
	if by == judge.Median {
		return "Entries are the median, with the quartiles, of the trials that were not lost."
	}
	return "Entries are the mean ± one deviation over the trials that were not lost."
}

func (m Markup) measurement(mean, deviation float64) string {
	if !finite(mean) {
		return m.either("--", text.Unknown)
	}
	if !finite(deviation) || deviation == 0 {
		write, power := digitsFor(mean, 0)
		if mean == 0 {
			return m.scaled("0", 0, false)
		}
		return m.scaled(write(mean), power, false)
	}
	write, power := digitsFor(mean, deviation)
	return m.scaled(write(mean)+m.either(`{\pm}`, " ± ")+write(deviation), power, true)
}

// digitsFor writes a centre and its spread to the same place: that of the larger's third digit, or
// finer, up to its ninth, if the spread's first digit is. They are written in units of 10^power.
func digitsFor(centre, spread float64) (write func(float64) string, power int) {
	const plainDecades, mostDecades = 3, 8
	exponent := exponentOf(max(math.Abs(centre), spread))
	place := exponent - 2
	if spread > 0 && exponentOf(spread) >= exponent-mostDecades {
		place = min(place, exponentOf(spread))
	}
	if exponent < -plainDecades || exponent > plainDecades {
		power = exponent
	}
	return func(v float64) string { return strconv.FormatFloat(v/math.Pow10(power), 'f', max(0, power-place), 64) }, power
}

func (m Markup) scaled(digits string, power int, bracketed bool) string {
	if power != 0 && bracketed {
		digits = "(" + digits + ")"
	}
	if power != 0 {
		digits += fmt.Sprintf(m.either(`{\times}10^{%d}`, "e%d"), power)
	}
	return m.either("$"+digits+"$", digits)
}

// exponentOf is the power of ten of v's first digit, once v is rounded to three.
func exponentOf(v float64) int {
	_, power, _ := strings.Cut(strconv.FormatFloat(v, 'e', 2, 64), "e")
	exponent, _ := strconv.Atoi(power) // FormatFloat wrote it
	return exponent
}
