package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// layout is what stands above the data of a table, and where the data starts.
type layout struct {
	separator   rune
	description string
	columns     []Feature
	// headers holds every row of names: there may be groups above or units below.
	headers []record
	first   record

	attributes []attribute // nil but for ARFF
	outputs    []int       // the columns that the file declares as such, from 0
	unused     []int       // those that it marks as no feature
	whyUnused  string
}

// findLayout reads the first lines of a table.
func findLayout(text string, b *builder) (layout, error) {
	separator, records := chooseSeparator(text)
	l := layout{separator: separator, whyUnused: "an index with no name"}
	width := usualWidth(records)
	err := b.options.checkWidth(width - 1) // One column may be an index.
	if err != nil {
		return l, err
	}
	if width == 0 || len(records) == 1 && records[0].numbers == 0 {
		return l, errors.New("found no rows of data; the file should be LIBSVM, or a table with a row for each example")
	}
	l.findHashedRows(records, width)
	prose := proseLines(records, width)
	start, err := l.findHeaders(records[prose:], width, b)
	if err != nil {
		return l, err
	}
	start += prose
	if start == len(records) {
		return l, errors.New("found no rows of data below the header")
	}
	l.first = records[start]
	names := l.richestHeader()
	l.nameColumns(names, width)
	l.findIndex(records[start:])
	l.description = "from a table with no header"
	if names.line > 0 {
		l.description = fmt.Sprintf("from a table with its header on line %d", names.line)
	}
	skipped := slices.DeleteFunc(records[:start], func(r record) bool {
		numbers, _ := countNumbers(r.cells[1:])
		isCommentedRow := len(r.cells) == width && numbers > 0
		return r.line == names.line || isRemark(r.cells) && !isCommentedRow
	})
	if len(skipped) == 0 {
		return l, nil
	}
	above := skipped[len(skipped)-1]
	if len(l.headers) == 0 && b.options.Header == nil && len(above.cells) > 1 && above.line == l.first.line-1 && !isRemark(above.cells) {
		return l, fmt.Errorf("line %d has %d names, but the rows below have %d cells; name every column, "+
			"and quote any number with a decimal comma; to skip the line, set header = false", above.line, len(above.cells), width)
	}
	b.set.note("The data starts on line %d. Text above it, from %s on line %d, is skipped.",
		l.first.line, quote(strings.Join(skipped[0].cells, " ")), skipped[0].line)
	return l, nil
}

// findHashedRows takes a line such as "# 7,1.5,2" for data if the first column holds text.
func (l *layout) findHashedRows(records []record, width int) {
	startsWithNumber := func(r record) bool { return len(r.cells) == width && isNumber(r.cells[0]) }
	if width < 2 || slices.ContainsFunc(records, startsWithNumber) {
		return
	}
	for i, r := range records {
		if len(r.cells) == width && isRemark(r.cells) && (l.separator != ' ' || r.cells[0] != "#") {
			records[i].numbers, _ = countNumbers(r.cells[1:])
		}
	}
}

// proseLines counts the lines of a description that would pass for rows, as "Beams tested = 6"
// would. They are mostly words, and only those above a header may be as wide as the table.
func proseLines(records []record, width int) int {
	isRow := func(r record) bool { return len(r.cells) == width && 2*r.numbers >= width }
	first := slices.IndexFunc(records, isRow)
	top := max(0, first)
	for top > 0 && records[top-1].numbers == 0 && (top == first || records[top-1].line+1 == records[top].line) {
		top--
	}
	isHeader := func(r record) bool { return len(r.cells) == width && !sharesWord(r, records[first:]) }
	if top == 0 {
		return 0
	}
	hasHeader := slices.ContainsFunc(records[top:first], isHeader)
	standsApart := hasHeader && records[top-1].line+1 < records[top].line
	prose := 0
	for _, r := range records[:top] {
		switch {
		case len(r.cells) < width, r.numbers == 0 && (hasHeader || len(r.cells) > width):
		case 2*r.numbers >= len(r.cells), len(r.cells) == width && !standsApart:
			return 0
		default:
			prose = top
		}
	}
	return prose
}

// findHeaders collects the rows of names, and returns the index of the first row of data.
func (l *layout) findHeaders(records []record, width int, b *builder) (int, error) {
	header, references := b.options.Header, b.options.references()
	hasNumbers := func(r record) bool { return r.numbers > 0 }
	isFull := func(r record) bool { return len(r.cells) >= width && (r.numbers > 0 || !isRemark(r.cells)) }
	full := slices.IndexFunc(records, isFull)
	start := slices.IndexFunc(records, func(r record) bool { return hasNumbers(r) && isFull(r) })
	switch {
	case header != nil && !*header:
		return withShortRows(records, full), nil
	case start < 0 && header == nil && !namesACell(references, records[full], nil, true):
		return 0, fmt.Errorf("the table has no numbers to tell its header by; say whether line %d names the columns, "+
			"with header = true or header = false", records[full].line)
	case start < 0:
		start = full + 1
	}
	next := 0
	for k, r := range records[:start] {
		if len(l.headers) > 0 && sharesWord(r, records[start:]) { // a row of levels, with its numbers missing
			return k, nil
		}
		isLast := k == start-1 && !isRemark(r.cells)
		r.cells = l.headerNames(r, width)
		if isLast && len(l.headers) == 0 && len(r.cells) == width-1 && haveRowNames(r, records[start:], header != nil) {
			r.cells = slices.Insert(r.cells, 0, "")
		}
		// A header is wider than the rows if their last cells are empty.
		if !hasNumbers(r) && (len(r.cells) == width || isLast && len(r.cells) > width) {
			l.headers, next = append(l.headers, r), k+1
		}
	}
	if len(l.headers) == 0 && start+1 < len(records) {
		r, below := records[start], records[start+1:]
		inDoubt := mayNumberTheColumns(r, below)
		hasCode := slices.ContainsFunc(r.cells, b.isCode)
		switch {
		case header != nil, !hasCode && namesSomeColumnsByNumber(r, below[0]), namesACell(references, r, below, inDoubt):
			l.headers, next = []record{r}, start+1
		case inDoubt:
			return 0, fmt.Errorf("line %d, %s, could be a header of numbers or a row of data; say which, with header = true or header = false",
				r.line, quote(strings.Join(r.cells, string(l.separator))))
		}
	}
	if len(l.headers) == 0 {
		return withShortRows(records, start), nil
	}
	// Below a header, a full row of words is faulty data, not a title.
	for next < len(records) && !hasNumbers(records[next]) && !isFull(records[next]) {
		next++
	}
	return next, nil
}

// withShortRows moves the start of the data up over rows with numbers, which are faulty data and no title.
func withShortRows(records []record, start int) int {
	for start > 0 && records[start-1].numbers > 0 {
		start--
	}
	return start
}

// haveRowNames reports whether the rows start as those of R's write.table do, whose header has no
// name for that column: with distinct cells that are quoted like the header, are words, or count
// from 1. Any whole numbers will do if the user says that there is a header.
func haveRowNames(header record, rows []record, isDeclared bool) bool {
	seen := map[string]bool{}
	for i, r := range rows {
		name := r.cells[0]
		isName := header.quoted && r.quoted || !isNumber(name) || name == strconv.Itoa(i+1) || isDeclared && !isFraction(name)
		if seen[name] || !isName {
			return false
		}
		seen[name] = true
	}
	return header.quoted || len(rows) >= leastToCount
}

// unnamed matches the name of an index that pandas has read as a column and written again.
var unnamed = regexp.MustCompile(`^(Unnamed: 0(\.\d+)?)?$`)

// findIndex marks the first columns as unused, while they have no name and hold no measurements.
func (l *layout) findIndex(rows []record) {
	for j := 0; j < len(l.columns)-2 && len(l.headers) > 0; j++ {
		isNamed := func(r record) bool { return j < len(r.cells) && !unnamed.MatchString(r.cells[j]) }
		hasFraction := func(r record) bool { return j < len(r.cells) && isFraction(r.cells[j]) }
		if slices.ContainsFunc(l.headers, isNamed) || slices.ContainsFunc(rows, hasFraction) {
			return
		}
		l.unused = append(l.unused, j)
	}
}

// richestHeader is the one with the most distinct names.
func (l *layout) richestHeader() record {
	if len(l.headers) == 0 {
		return record{}
	}
	distinct := func(r record) int {
		names := slices.DeleteFunc(slices.Sorted(slices.Values(r.cells)), func(s string) bool { return s == "" })
		return len(slices.Compact(names))
	}
	return slices.MaxFunc(l.headers, func(a, b record) int { return cmp.Compare(distinct(a), distinct(b)) })
}

// usualWidth is the commonest width among the rows with numbers, the wider of two. In a table of
// words alone, every row counts.
func usualWidth(records []record) int {
	counts, usual := map[int]int{}, 0
	hasNumbers := slices.ContainsFunc(records, func(r record) bool { return r.numbers > 0 })
	for _, r := range records {
		w := len(r.cells)
		if r.numbers == 0 && (hasNumbers || w < 2 || isRemark(r.cells)) {
			continue
		}
		counts[w]++
		if counts[w] > counts[usual] || counts[w] == counts[usual] && w > usual {
			usual = w
		}
	}
	return usual
}

// headerNames removes the # with which NumPy starts a header, unless it names a column.
func (l *layout) headerNames(r record, width int) []string {
	if r.cells[0] == "#" && (l.separator == ' ' || len(r.cells) > width) {
		return r.cells[1:]
	}
	return append([]string{strings.TrimPrefix(r.cells[0], "# ")}, r.cells[1:]...)
}

func (l *layout) nameColumns(header record, width int) {
	l.columns = make([]Feature, max(width, len(header.cells)))
	for j := range l.columns {
		l.columns[j].Number = j + 1
		if j < len(header.cells) {
			l.columns[j].Name = strings.Clone(header.cells[j])
		}
	}
}
