package dataset

import (
	"slices"
	"strings"
)

var missingMarkers = []string{
	"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null", "<null>", "inf", "+inf", "-inf", "infinity", "-infinity",
}

// isMissing reports whether text is one of the usual marks of a missing cell.
func isMissing(text string) bool {
	if text != "" && '0' <= text[len(text)-1] && text[len(text)-1] <= '9' {
		return false
	}
	return containsFold(missingMarkers, text)
}

func containsFold(words []string, text string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, text) })
}

// code is one of the user's own marks of a missing cell. A number stands for all its spellings.
type code struct {
	text     string
	value    float64
	isNumber bool
}

func codesOf(texts []string) []code {
	codes := make([]code, len(texts))
	for i, text := range texts {
		codes[i].text = strings.TrimSpace(text)
		codes[i].value, codes[i].isNumber = new(numbers).read(cell{text: codes[i].text})
	}
	return codes
}

// isCode reports whether Options.MissingValues has the text of a cell, or its number.
func (b *builder) isCode(text string) bool {
	if len(b.codes) == 0 {
		return false
	}
	scratch := numbers{thousands: b.numbers.thousands}
	value, isNumber := scratch.read(cell{text: text})
	return slices.ContainsFunc(b.codes, func(c code) bool {
		return strings.EqualFold(c.text, text) || isNumber && c.isNumber && value == c.value
	})
}

func (b *builder) isMissing(text string) bool { return b.isCode(text) || isMissing(text) }
