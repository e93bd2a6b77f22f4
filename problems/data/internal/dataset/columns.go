package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// fault is what keeps a cell from being a feature.
type fault int

const (
	notANumber fault = iota
	missing
	tooLarge
	identifier
	faultKinds
)

// leastToCount is the fewest rows in which a column can show that it numbers them.
const leastToCount = 4

// column is a column of a table while it is read.
type column struct {
	Feature
	role       role
	listed     bool           // drop or categorical names it
	allLevels  bool           // its numbers are levels too
	identity   *identity      // nil unless it is named like a column of IDs
	levels     map[string]int // each level's number from 1, in the order of the rows
	firstLevel cell
	faults     [faultKinds]cell // the first of each kind
	// counted is how many rows have held origin plus their place in the table.
	origin  float64
	counted int
}

// read returns the value of a feature's cell. That of a level is its number.
func (col *column) read(c cell, n *numbers, row int) float64 {
	value, isNumber := 0.0, false
	if !col.allLevels {
		value, isNumber = n.read(c)
		if !isNumber {
			value, isNumber = truth(c.text)
		}
	}
	switch {
	case !isNumber && col.role != numeric:
		if col.levels == nil {
			col.role, col.levels = categorical, map[string]int{}
			col.firstLevel = c
		}
		level := norm.NFC.String(c.text) // é is one letter, however it is stored
		if col.levels[level] == 0 && len(col.levels) <= maxFeatures {
			col.levels[strings.Clone(level)] = len(col.levels) + 1
		}
		return float64(col.levels[level])
	case !isNumber:
		keepFirst(&col.faults[notANumber], c)
	case col.role == categorical: // text among numbers may be a slip, so "auto" leaves it to the user
		keepFirst(&col.faults[notANumber], col.firstLevel)
	case !inRange(value):
		keepFirst(&col.faults[tooLarge], c)
	default:
		col.role = numeric
		if col.counted == 0 {
			col.origin = math.Round(value) - float64(row)
		}
		if value == col.origin+float64(row) {
			col.counted++
		}
		n.wholeFeature = n.wholeFeature || !strings.Contains(c.text, ".")
		return value
	}
	return 0
}

// refusal lists every column that has a faulty cell, with the keys that would settle them.
func (t *tableReader) refusal() error {
	var parts []string
	for kind := range faultKinds {
		var cells []cell
		offends := func(col column) bool { return col.faults[kind].found() }
		for _, col := range t.cols {
			if offends(col) {
				cells = append(cells, col.faults[kind])
			}
		}
		if len(cells) == 0 {
			continue
		}
		drop := "drop = " + t.dropping(offends)
		first, others := cells[0], ""
		if len(cells) > 1 {
			others = ", like " + Listed(cells[1:])
		}
		var part error
		switch kind {
		case notANumber:
			hint := ""
			if t.options.Header == nil && len(t.headers) == 0 && cells[0].line == t.first.line {
				hint = fmt.Sprintf("; if line %d names the columns, set header = true", t.first.line)
			} else if t.cols[first.column.Number-1].counted > 0 { // It has numbers too.
				hint = fmt.Sprintf("; if it marks a missing cell, set missing_values = [%s]", quote(first.text))
			} else if t.options.Target == (Column{}) && len(cells) == 1 {
				hint = fmt.Sprintf("; if it holds the labels, set target = %d", first.column.Number)
			}
			part = first.errorf("%s is not a number%s; correct it, give each level a 0/1 column with categorical = %s, or leave the text out with %s%s",
				quote(first.text), others, t.positions(func(col column) bool { return offends(col) || col.role == categorical }), drop, hint)
			if t.options.training != nil {
				part = first.errorf("%s is not a number%s, as the training data has there; correct it", quote(first.text), others)
			}
		case missing:
			part = first.errorf(`the cell is missing (%s)%s; fill it in, leave such rows out with missing = "skip", or the columns with %s`,
				quote(first.text), others, drop)
		case tooLarge:
			part = first.errorf("%s is over the limit of %g%s; rescale it", quote(first.text), maxMagnitude, others)
		case identifier:
			part = first.errorf("the column seems to hold IDs%s; leave it out with %s, or keep it as a feature with drop = []", others, drop)
		}
		parts = append(parts, part.Error())
	}
	if t.targetFault != nil {
		parts = append(parts, t.targetFault.Error())
	}
	if len(parts) == 0 {
		return nil
	}
	return errors.New(strings.Join(parts, ". Also, "))
}

// dropping writes the value of drop that adds some columns, and any of IDs, to those that it has.
func (t *tableReader) dropping(also func(column) bool) string {
	return t.positions(func(col column) bool {
		return also(col) || col.listed && col.role == dropped || col.faults[identifier].found()
	})
}

// positions writes the numbers of some columns as the value of a key.
func (t *tableReader) positions(of func(column) bool) string {
	var numbers []string
	for _, feature := range t.where(of) {
		numbers = append(numbers, strconv.Itoa(feature.Number))
	}
	return "[" + strings.Join(numbers, ", ") + "]"
}

// numberFeatures turns the table's columns into features: a 0/1 column for each level of a
// categorical one, in alphabetical order.
func (t *tableReader) numberFeatures() {
	rows := len(t.set.Target)
	features := make([][]int, len(t.cols)) // of each column, by the number of its level
	var expanded []string
	for j, col := range t.cols {
		switch col.role {
		case numeric:
			features[j], t.set.Features = []int{len(t.set.Features)}, append(t.set.Features, col.Feature)
			t.checkNumeric(col)
		case categorical:
			features[j] = make([]int, len(col.levels)+1)
			spellings := map[string]string{}
			for _, level := range slices.SortedFunc(maps.Keys(col.levels), alphabetically) {
				if first, seen := spellings[plainSpelling(level)]; seen && len(t.set.Warnings) < labelsKept {
					t.set.warn("%s and %s in %v are read as two levels. If they are one, spell them alike.", quote(first), quote(level), col.Feature)
				}
				spellings[plainSpelling(level)] = level
				features[j][col.levels[level]] = len(t.set.Features)
				t.set.Features = append(t.set.Features, Feature{col.Number, col.Name, level})
			}
			expanded = append(expanded, fmt.Sprintf("%d in %v", len(col.levels), col.Feature))
			if len(col.levels) > max(labelsKept, rows/2) {
				t.set.warn("There are %d levels in %v, for %d rows. If they are names, dates or numbers with a unit, drop it.",
					len(col.levels), col.Feature, rows)
			}
		case undecided, target, dropped:
		}
	}
	if len(expanded) > 0 {
		t.set.note("Each level has a 0/1 column: %s.", Listed(expanded))
	}
	t.set.renumber(func(j int, value float64) (int, float64) {
		if t.cols[j].role == categorical {
			return features[j][int(value)], 1
		}
		return features[j][0], value
	})
}

// checkNumeric warns of a column of numbers that may not be measurements.
func (t *tableReader) checkNumeric(col column) {
	const advice = "The feature in %v %s. If it is an index, leave it out with drop = %s."
	itself := func(other column) bool { return other.Number == col.Number }
	switch {
	case col.identity.holds() || len(t.set.Warnings) >= labelsKept:
	case t.attributes != nil && len(t.attributes[col.Number-1].levels) > 2:
		t.set.warn(`The levels of %v are read as numbers. For a 0/1 column each, set categorical = "auto".`, col.Feature)
	case col.Number == 1 && col.Name == "" && len(t.headers) > 0:
		t.set.warn(advice, col.Feature, "has no name", t.dropping(itself))
	case col.counted >= max(len(t.set.Target), leastToCount):
		t.set.warn(advice, col.Feature, "only counts the rows", t.dropping(itself))
	}
}

func alphabetically(a, b string) int {
	return cmp.Or(cmp.Compare(strings.ToLower(a), strings.ToLower(b)), cmp.Compare(a, b))
}

func plainSpelling(level string) string {
	return strings.ToLower(strings.TrimRight(norm.NFKC.String(level), "."))
}
