package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"driftscope/core/spelling"
)

// positionMark starts a reference that is a position alone. No text file has it, so no name does.
const positionMark = "\x00"

// Position refers to the column with this number from 1, whatever the columns are named.
func Position(number int) string { return positionMark + strconv.Itoa(number) }

// parseReference returns a reference as the user wrote it, its number if it has one, and whether it is a Position.
func parseReference(reference string) (name string, number int, isPosition bool) {
	name, isPosition = strings.CutPrefix(strings.TrimSpace(reference), positionMark)
	number, _ = strconv.Atoi(name)
	return name, number, isPosition
}

// find returns the place, from 0, of a column. A text is a name first, and a Position a number first.
func (l *layout) find(reference string, set *Set) (int, error) {
	name, number, isPosition := parseReference(reference)
	named, err := l.findName(name)
	switch inTable := number >= 1 && number <= len(l.columns); {
	case inTable && (isPosition || named < 0):
		if named >= 0 && named != number-1 {
			set.note("The number %d is the position of %v; %q in quotes would be %v.", number, l.columns[number-1], name, l.columns[named])
		}
		return number - 1, nil
	case named >= 0:
		return named, err
	case strconv.Itoa(number) == name:
		return 0, fmt.Errorf("there is no column %d; they are numbered 1 to %d", number, len(l.columns))
	case len(l.headers) == 0:
		return 0, fmt.Errorf("line %d is read as data, so no column is named %s; set header = true, or give a number from 1 to %d",
			l.first.line, quote(name), len(l.columns))
	}
	names := make([]string, len(l.columns))
	for j, column := range l.columns {
		names[j] = column.Name
	}
	nearest, _ := spelling.Nearest(name, names)
	return 0, fmt.Errorf("no column is named %s; the nearest is %v", quote(name), l.columns[max(0, slices.Index(names, nearest))])
}

// findName returns −1 if no header has the name. Letter case matters only between names that
// differ in nothing else.
func (l *layout) findName(name string) (int, error) {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for _, header := range l.headers {
			matches := func(s string) bool { return same(s, name) }
			j := slices.IndexFunc(header.cells, matches)
			if j < 0 || j >= len(l.columns) {
				continue
			}
			if again := slices.IndexFunc(header.cells[j+1:], matches); again >= 0 {
				return j, fmt.Errorf("columns %d and %d are both named %s; give the number of one", j+1, j+again+2, quote(name))
			}
			return j, nil
		}
	}
	return -1, nil
}
