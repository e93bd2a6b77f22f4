package dataset

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"io"
	"strings"
)

// separators are those that a table may have. Of two that explain as much, the first is taken.
const separators = "\t;,| "

// record is a row of a table, with its cells trimmed and the empty ones at its
// end left out.
type record struct {
	cells        []string
	line, offset int  // where it starts
	numbers      int  // how many cells are numbers
	numberBytes  int  // and their length
	quoted       bool // its first cell is
}

func newReader(buffer *bufio.Reader, text string, separator rune) *csv.Reader {
	var source io.Reader = strings.NewReader(text)
	if separator == ' ' {
		source = tabsAsSpaces{source}
	}
	buffer.Reset(source)
	r := csv.NewReader(buffer)
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = separator, -1, true
	r.TrimLeadingSpace = separator != '\t' // It would swallow the tab after an empty cell.
	return r
}

type tabsAsSpaces struct{ io.Reader }

func (r tabsAsSpaces) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	copy(p, bytes.ReplaceAll(p[:n], []byte("\t"), []byte(" ")))
	return n, err
}

func trim(cells []string) []string {
	width := 0
	for j := range cells {
		cells[j] = strings.TrimSpace(cells[j])
		if cells[j] != "" {
			width = j + 1
		}
	}
	return cells[:width]
}

// isRemark reports whether a row is a comment or a code fence. A row that starts
// with a spreadsheet's #N/A is neither.
func isRemark(cells []string) bool {
	first := cells[0]
	return first == "#" || strings.HasPrefix(first, "# ") ||
		len(cells) == 1 && (strings.HasPrefix(first, "#") || strings.HasPrefix(first, "```"))
}

// split returns the rows of text that are not blank. A line with stray quotes,
// as a title may have, is split at every separator.
func split(text string, separator rune) []record {
	var records []record
	buffer := bufio.NewReader(nil)
	for offset, line := 0, 1; offset < len(text); {
		first, _, _ := strings.Cut(text[offset:], "\n")
		size := min(len(first)+1, len(text)-offset)
		if first == "" {
			offset, line = offset+size, line+1
			continue
		}
		cells, ahead := strings.Split(first, string(separator)), text[offset:offset+size]
		hasQuotes := strings.Contains(first, `"`)
		if hasQuotes { // the row may go on past its line
			ahead = text[offset:]
		}
		if hasQuotes || separator == ' ' {
			r := newReader(buffer, ahead, separator)
			if read, err := r.Read(); err == nil {
				cells, size = read, int(r.InputOffset())
			}
		}
		cells = trim(cells)
		if len(cells) > 0 {
			numbers, numberBytes := countNumbers(cells)
			records = append(records, record{cells, line, offset, numbers, numberBytes, strings.HasPrefix(first, `"`)})
		}
		line += strings.Count(text[offset:offset+size], "\n")
		offset += size
	}
	return records
}

func countNumbers(cells []string) (numbers, bytes int) {
	missing := 0
	for _, text := range cells {
		if isNumber(text) {
			numbers, bytes = numbers+1, bytes+len(text)
		} else if isMissing(text) {
			missing++
		}
	}
	switch {
	case len(cells) == 0, isRemark(cells):
		return 0, 0
	case missing == len(cells): // a row of n/a is faulty data, not a header
		return missing, 0
	}
	return numbers, bytes
}

// chooseSeparator returns the separator that turns the most of text into
// numbers: in "1,5;2,5" a semicolon explains six characters and a comma two.
// In a table of words, it is the one that makes the most cells. The rows come with it.
func chooseSeparator(text string) (best rune, rows []record) {
	most := 0.0
	for _, separator := range separators {
		if separator == ' ' {
			// Spaces also stand beside other separators and within cells.
			most *= 2
		}
		if !strings.ContainsRune(text, separator) && (separator != ' ' || !strings.Contains(text, "\t")) {
			continue
		}
		explained, records := 0.0, split(text, separator)
		for _, rec := range records {
			if len(rec.cells) > 1 {
				explained += float64(rec.numberBytes)
			}
			if separator != ' ' {
				explained += 1e-9 * float64(len(rec.cells)-1)
			}
		}
		if explained > most {
			best, rows, most = separator, records, explained
		}
	}
	if rows == nil {
		return ',', split(text, ',')
	}
	return best, rows
}
