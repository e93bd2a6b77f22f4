package dataset

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// mark is a point or a comma within a number.
type mark int

const (
	noMark mark = iota
	point
	comma
)

func (m mark) other() mark { return point + comma - m }

// numbers reads the numbers of one file, and keeps the first cell that shows
// each way of using a mark.
type numbers struct {
	// thousands is the mark that groups digits in an unclear number; with
	// noMark, 1,234 and 1.234 are both read as decimals.
	thousands mark
	separator rune
	// wholeFeature says that some feature has a number without a point.
	wholeFeature bool

	decimal, grouping, unclear [3]cell
}

var (
	// grouped holds, for each decimal mark, the form of a number with thousands.
	grouped = [3]*regexp.Regexp{
		point: regexp.MustCompile(`^[+-]?[1-9]\d{0,2}((,\d{3})+|([ '’\x{a0}\x{2009}\x{202f}]\d{3})+)(\.\d+)?$`),
		comma: regexp.MustCompile(`^[+-]?[1-9]\d{0,2}((\.\d{3})+|([ '’\x{a0}\x{2009}\x{202f}]\d{3})+)(,\d+)?$`),
	}
	markText = [3]string{point: ".", comma: ","}
)

// truth reads true and false as 1 and 0.
func truth(text string) (float64, bool) {
	if strings.EqualFold(text, "true") {
		return 1, true
	}
	return 0, strings.EqualFold(text, "false")
}

func inRange(value float64) bool { return math.Abs(value) <= maxMagnitude }

func isNumber(text string) bool {
	_, ok := new(numbers).read(cell{text: text})
	return ok
}

func isFraction(text string) bool {
	value, ok := new(numbers).read(cell{text: text})
	return ok && value != math.Trunc(value)
}

// read returns the value of c, and whether it is a number at all.
func (n *numbers) read(c cell) (float64, bool) {
	text := strings.ReplaceAll(c.text, "−", "-")
	m, plain := scan(text)
	if !plain || text == "" {
		return n.readGrouped(c, text)
	}
	evidence := &n.decimal[m]
	if m != noMark && isUnclear(text, m) {
		evidence = &n.unclear[m]
		if m == n.thousands {
			text = strings.Replace(text, markText[m], "", 1)
		}
	}
	if m == comma {
		text = strings.Replace(text, ",", ".", 1)
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return 0, false
	}
	keepFirst(evidence, c)
	return value, true
}

// scan reports whether text has only the characters of a plain number, with
// one mark at most.
func scan(text string) (m mark, plain bool) {
	for i := range len(text) {
		switch c := text[i]; {
		case '0' <= c && c <= '9', c == '-', c == '+', c == 'e', c == 'E':
		case c == '.' && m == noMark:
			m = point
		case c == ',' && m == noMark:
			m = comma
		default:
			return noMark, false
		}
	}
	return m, true
}

// isUnclear reports whether the one mark in text could as well group thousands.
func isUnclear(text string, m mark) bool {
	digits := strings.TrimLeft(text, "+-")
	n := len(digits)
	return n >= 5 && n <= 7 && digits[n-4] == markText[m][0] && digits[0] != '0' && !strings.ContainsAny(digits, "eE")
}

func (n *numbers) readGrouped(c cell, text string) (float64, bool) {
	for _, m := range []mark{point, comma} {
		if !grouped[m].MatchString(text) {
			continue
		}
		if strings.Contains(text, markText[m.other()]) {
			keepFirst(&n.grouping[m.other()], c)
		}
		if strings.ContainsAny(text, ".,") {
			keepFirst(&n.decimal[m], c)
		}
		value, _ := strconv.ParseFloat(strings.Map(func(r rune) rune {
			switch {
			case r == rune(markText[m][0]):
				return '.'
			case r == '-', '0' <= r && r <= '9':
				return r
			}
			return -1
		}, text), 64) // It can only overflow, to an infinity that the caller refuses.
		return value, true
	}
	return 0, false
}

func keepFirst(first *cell, c cell) {
	if !first.found() {
		*first = c
	}
}

// settle decides from the whole file which mark, if any, groups thousands in
// its unclear numbers, unless the user has declared that.
func (n *numbers) settle(set *Set, declared bool) (mark, error) {
	if c := n.decimal[n.thousands]; declared && c.found() {
		return noMark, c.errorf("%s does not have the decimal mark of decimal = %q", quote(c.text), markText[n.thousands.other()])
	} else if declared {
		return n.thousands, nil
	}
	if p, c := n.decimal[point], n.decimal[comma]; p.found() && c.found() {
		if p.line > c.line {
			p, c = c, p
		}
		return noMark, c.errorf("%s and %s on line %d use different decimal marks; use a point throughout",
			quote(c.text), quote(p.text), p.line)
	}
	thousands := noMark
	for _, m := range []mark{comma, point} {
		c := n.unclear[m]
		otherInUse := n.decimal[m.other()].found() || n.unclear[m.other()].found()
		switch {
		case !c.found(), n.decimal[m].found():
		case n.grouping[m].found(), m == comma && n.separator == ',' && n.decimal[point].found():
			thousands = m
		// Where tabs or semicolons part the cells, a spreadsheet may group with points. A file
		// that is merely rounded to three places has them in every feature.
		case otherInUse, m == comma && n.separator != ';', m == point && n.wholeFeature && strings.ContainsRune("\t;", n.separator):
			return noMark, c.errorf("%s could be %s or %s; set decimal = %q for the first, or decimal = %q for the second", quote(c.text),
				strings.Replace(c.text, markText[m], "", 1), strings.Replace(c.text, ",", ".", 1), markText[m.other()], markText[m])
		case n.separator == ';':
			set.note("Numbers such as %s on line %d are read as decimals, not as thousands.", c.text, c.line)
		}
	}
	return thousands, nil
}
