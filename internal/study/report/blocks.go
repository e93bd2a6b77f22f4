package report

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/floats"
)

// Lengths of a tabular, in points.
const (
	cellPadding  = 3  // to each side
	wrappedWidth = 62 // of a first column that is Wrapped
)

// blocks deals the columns after the first into blocks of one size, each as wide as the sheet at most.
func (s Sheet) blocks() [][]int {
	widths := make([]float64, len(s.Rows[0]))
	for _, row := range append([][]string{s.Units}, s.Rows...) {
		for c, cell := range row {
			widths[c] = max(widths[c], typesetWidth(cell))
		}
	}
	if s.Wrapped {
		widths[0] = wrappedWidth
	}
	columns := make([]int, len(widths)-1)
	for i := range columns {
		columns[i] = i + 1
	}
	for size := len(columns); ; size-- {
		shared := make([]float64, size) // blocks share the tabular's columns
		for i, c := range columns {
			shared[i%size] = max(shared[i%size], 2*cellPadding+widths[c])
		}
		if s.Width <= 0 || size == 1 || widths[0]+floats.Sum(shared) <= s.Width {
			return slices.Collect(slices.Chunk(columns, size))
		}
	}
}

var (
	// unseen is the TeX that takes no room. A subscript stands under its superscript.
	unseen = regexp.MustCompile(`\\(bfseries|boldmath|textsuperscript|ensuremath|mathrm) ?|_\{[^}]*\}\^|[{}$^_]`)
	// symbol is TeX that is about as wide as a capital, such as \pm.
	symbol = regexp.MustCompile(`\\[a-zA-Z]+`)
)

// typesetWidth estimates the points that a cell takes in Computer Modern, at the \footnotesize of an 11-point document.
func typesetWidth(cell string) (width float64) {
	const (
		narrow, usual, wide = 2.6, 4.63, 7.2
		bolder              = 1.15
	)
	for _, r := range symbol.ReplaceAllString(unseen.ReplaceAllString(cell, ""), "M") {
		switch {
		case strings.ContainsRune(".,il", r):
			width += narrow
		case unicode.IsUpper(r) || strings.ContainsRune("mw+-=<>", r):
			width += wide
		default:
			width += usual
		}
	}
	if strings.HasPrefix(cell, boldFace) {
		return bolder * width
	}
	return width
}
