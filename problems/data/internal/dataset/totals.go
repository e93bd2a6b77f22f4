package dataset

import "strings"

var totalWords = []string{"total", "totals", "grand total", "sum", "mean", "average"}

// totals watches the dropped and categorical columns for the rows of sums that spreadsheets put under a table.
// In any other column their heading is refused anyway, as not a number.
type totals struct {
	first    cell // the first heading seen
	lastLine int  // the line of the latest
	// category says that the word is just a value: an ordinary row came after it, or many rows have it.
	category bool
}

func (t *totals) see(c cell) {
	word := strings.TrimSuffix(c.text, ":")
	if !containsFold(totalWords, word) {
		return
	}
	t.lastLine = c.line
	keepFirst(&t.first, c)
}

func (t *totals) endRow(line int) {
	const mostLines = 4 // under one table
	if t.first.found() && (t.lastLine != line || line >= t.first.line+mostLines) {
		t.category = true
	}
}

func (t *totals) check() error {
	if !t.first.found() || t.category {
		return nil
	}
	return t.first.errorf("%s looks like a row of totals, not an example; delete the row, or change the word if it is one", quote(t.first.text))
}
