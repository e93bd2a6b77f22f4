package report

import (
	"slices"
	"strings"

	"driftscope/internal/render/text"
)

const (
	margin = "  "
	gutter = "  "
	// leastWrap is the narrowest that a wrapping column gets.
	leastWrap = 24
)

// A Column is one column of a table.
type Column struct {
	Title string
	Right bool // align to the right, as counts are
	Wrap  bool // for the last column: take the rest of the line, and wrap
}

// Table adds a table, whose cells may be inked. A row with too few cells lets its last one run on
// to the end of the line. Columns that do not fit follow in a second block, which repeats the first.
func (p *Page) Table(columns []Column, rows [][]string) {
	widths := columnWidths(columns, rows)
	for from := 1; ; {
		shown, used := []int{0}, len(margin)+widths[0]
		for c := from; c < len(columns); c++ {
			if used += len(gutter) + widths[c]; used > p.width && c > from {
				break
			}
			shown = append(shown, c)
		}
		p.block(columns, rows, widths, shown)
		if from += len(shown) - 1; from >= len(columns) {
			return
		}
		p.Gap()
	}
}

func columnWidths(columns []Column, rows [][]string) []int {
	widths := make([]int, len(columns))
	for c, column := range columns {
		widths[c] = text.Width(column.Title)
		for _, row := range rows {
			if c < len(row)-1 || len(row) == len(columns) {
				widths[c] = max(widths[c], text.Width(row[c]))
			}
		}
		if column.Wrap {
			widths[c] = min(widths[c], leastWrap)
		}
	}
	return widths
}

// block adds the columns with these indices.
func (p *Page) block(columns []Column, rows [][]string, widths, shown []int) {
	titles := make([]string, len(columns))
	for c, column := range columns {
		titles[c] = p.Ink(Faint, column.Title)
	}
	if slices.ContainsFunc(columns, func(c Column) bool { return c.Title != "" }) {
		rows = append([][]string{titles}, rows...)
	}
	for _, row := range rows {
		if len(shown) > 1 && shown[1] >= len(row) {
			continue // its last cell ran on in an earlier block
		}
		p.row(columns, row, widths, shown)
	}
}

func (p *Page) row(columns []Column, row []string, widths, shown []int) {
	var line strings.Builder
	line.WriteString(margin)
	for _, c := range shown {
		switch {
		case c == len(row)-1 && (columns[c].Wrap || len(row) < len(columns)):
			p.Hanging(line.String(), "", row[c])
			return
		case columns[c].Right:
			line.WriteString(text.PadLeft(row[c], widths[c]) + gutter)
		default:
			line.WriteString(text.Pad(row[c], widths[c]) + gutter)
		}
	}
	p.Lines(line.String())
}
