package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"driftscope/core/spelling"
)

// Column refers to a column of a file, by one of its two fields.
type Column struct {
	// Name is the column's name or, where none has that name, its number from 1.
	Name string
	// Position is its number from 1, whatever the columns are named.
	Position int
}

// parse returns the reference as the user wrote it, and its number if it has one.
func (c Column) parse() (name string, number int) {
	if c.Position > 0 {
		return strconv.Itoa(c.Position), c.Position
	}
	name = strings.TrimSpace(c.Name)
	number, _ = strconv.Atoi(name)
	return name, number
}

// references lists the columns that a header is expected to name.
func (o Options) references() []Column {
	references := slices.Concat([]Column{o.Target}, o.Drop, o.Categorical)
	if o.training != nil && o.training.hasHeader {
		references = append(references, Column{Name: o.training.columns[len(o.training.columns)-1].Name})
	}
	return slices.DeleteFunc(references, func(c Column) bool { return c == Column{} })
}

// find returns the place, from 0, of a column.
func (l *layout) find(reference Column, set *Set) (int, error) {
	name, number := reference.parse()
	named, err := l.findName(name)
	switch inTable := number >= 1 && number <= len(l.columns); {
	case inTable && (reference.Position > 0 || named < 0):
		if named >= 0 && named != number-1 {
			set.note("The number %d is the position of %v; %q in quotes would be %v.", number, l.columns[number-1], name, l.columns[named])
		}
		return number - 1, nil
	case named >= 0:
		return named, err
	case strconv.Itoa(number) == name:
		return 0, fmt.Errorf("there is no column %d; they are numbered 1 to %d", number, len(l.columns))
	case l.separator == 0 && len(l.headers) == 0:
		return 0, fmt.Errorf("the columns of an array have no names; give a number from 1 to %d", len(l.columns))
	case len(l.headers) == 0 && !containsFold(l.first.cells, name):
		return 0, fmt.Errorf("no line has a name for each column, so none is named %s; give a number from 1 to %d", quote(name), len(l.columns))
	case len(l.headers) == 0:
		return 0, fmt.Errorf("line %d is read as data, so no column is named %s; set header = true, or give a number from 1 to %d",
			l.first.line, quote(name), len(l.columns))
	}
	names := make([]string, len(l.columns))
	for j, column := range l.columns {
		names[j] = column.Name
	}
	nearest, _ := spelling.Nearest(name, names)
	hint := ""
	if strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		hint = `; if the file is not UTF-8, say what it is, as in encoding = "windows-1252"`
	}
	return 0, fmt.Errorf("no column is named %s; the nearest is %v%s", quote(name), l.columns[max(0, slices.Index(names, nearest))], hint)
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
