package dataset

import (
	"slices"
	"strconv"
	"strings"
)

// This file tells a row of names from a row of data where both have numbers.

// namesACell reports whether one of the user's references to columns can only be a name in r. If r
// is in doubt anyway, it is enough that one may be.
func namesACell(references []Column, r record, below []record, inDoubt bool) bool {
	return slices.ContainsFunc(references, func(reference Column) bool {
		name, number := reference.parse()
		j := slices.IndexFunc(r.cells, func(text string) bool { return strings.EqualFold(text, name) })
		isPosition := number >= 1 && number <= len(r.cells)
		switch {
		case j < 0, isPosition && reference.Position > 0:
			return false
		case inDoubt:
			return true
		}
		return !isPosition && !recurs(r, j, below)
	})
}

// recurs reports whether cell j of r comes again in a row of data below it.
func recurs(r record, j int, below []record) bool {
	return slices.ContainsFunc(below, func(b record) bool { return j < len(b.cells) && b.cells[j] == r.cells[j] && b.numbers > 0 })
}

// sharesWord reports whether a word of r comes again below it, as a level or a label does.
func sharesWord(r record, below []record) bool {
	for j, text := range r.cells {
		if text != "" && !isNumber(text) && recurs(r, j, below) {
			return true
		}
	}
	return false
}

// wholeNumbers returns the numbers of a row, if there are several and all are whole.
func wholeNumbers(r record) []int {
	var numbers []int
	for _, text := range r.cells {
		n, err := strconv.Atoi(text)
		if err == nil {
			numbers = append(numbers, n)
		}
	}
	if len(numbers) < max(2, r.numbers) {
		return nil
	}
	return numbers
}

// allSteps reports whether there are numbers, and each follows from the one before.
func allSteps(numbers []int, follows func(before, n int) bool) bool {
	for i := 1; i < len(numbers); i++ {
		if !follows(numbers[i-1], numbers[i]) {
			return false
		}
	}
	return len(numbers) > 0
}

func countsUp(before, n int) bool { return n == before+1 }

// namesSomeColumnsByNumber tells a header such as "id,2019,2020,y" from a row
// of data with a faulty cell: it has words above numbers, and either its own
// numbers count up or the words outnumber them.
func namesSomeColumnsByNumber(r, below record) bool {
	words := 0
	for j, text := range r.cells[:min(len(r.cells), len(below.cells))] {
		if !isNumber(text) && !isMissing(text) && !strings.HasPrefix(text, "#") && isNumber(below.cells[j]) {
			words++
		}
	}
	return words > r.numbers || words > 0 && allSteps(wholeNumbers(r), countsUp)
}

// mayNumberTheColumns reports whether r is like the header that pandas gives unnamed frames, or
// like one of years or wavelengths above measurements.
func mayNumberTheColumns(r record, below []record) bool {
	numbers := wholeNumbers(r)
	if numbers == nil || sharesWord(r, below) {
		return false
	}
	fractions, recurring, alike := 0, 0, 0
	for j, text := range below[0].cells {
		if isNumber(text) && strings.ContainsAny(text, ".,") {
			fractions++
		}
		if j < len(r.cells) && recurs(r, j, below) {
			recurring++
		}
	}
	for _, b := range below {
		if isSeries(wholeNumbers(b)) {
			alike++
		}
	}
	rises := allSteps(numbers, func(before, n int) bool { return n > before })
	return allSteps(numbers, countsUp) && (numbers[0] == 0 || len(numbers) > 3) ||
		rises && 2*fractions > len(numbers) ||
		isSeries(numbers) && 2*recurring <= len(numbers) && 2*alike < len(below)
}

// isSeries reports whether numbers are years, or evenly spaced, or count from 0 again and again,
// as the columns of joined frames do.
func isSeries(numbers []int) bool {
	const firstYear, lastYear = 1800, 2100
	if numbers == nil {
		return false
	}
	step := numbers[1] - numbers[0]
	areYears := slices.Min(numbers) >= firstYear && slices.Max(numbers) <= lastYear
	areEven := len(numbers) > 2 && step != 0 && allSteps(numbers, func(before, n int) bool { return n == before+step })
	areJoined := numbers[0] == 0 && slices.Max(numbers) > 0 && allSteps(numbers, func(before, n int) bool { return n == 0 || n == before+1 })
	return areYears || areEven || areJoined
}
