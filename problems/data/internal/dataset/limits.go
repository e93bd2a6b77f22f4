package dataset

import (
	"fmt"
	"strings"
)

// Limits on a data file.
const (
	MaxEntries = 80_000_000 // rows and nonzero values, about 1 GiB

	maxBytes     = 512 << 20
	maxFeatures  = 100_000
	maxLineBytes = 16 << 20
	maxRows      = 16_000_000 // the solver for f* needs 64 bytes for each
	maxMagnitude = 1e50       // fourth powers of the values must stay finite
)

// limitError is a refusal that holds for a whole file if it holds for its first lines.
type limitError struct{ error }

var (
	errTooLarge       = fmt.Errorf("it is over the limit of %d MiB for a data file", maxBytes>>20)
	errTooManyRows    = fmt.Errorf("the data is over the limit of %d million rows", maxRows/1_000_000)
	errTooManyEntries = fmt.Errorf("the data is over the limit of %d million rows and nonzero values together", MaxEntries/1_000_000)
)

// checkWidth refuses a table with too many columns besides the target and those dropped.
func (o Options) checkWidth(columns int) error {
	if columns-1-len(o.Drop) > maxFeatures {
		return limitError{fmt.Errorf("the table has so many columns that it is over the limit of %d features", maxFeatures)}
	}
	return nil
}

// checkLine refuses a line that is too long in any format, before it is split into cells.
func (o Options) checkLine(line []byte, number int) error {
	const piecesPerCell = 3 // as in 1 234,5
	mostPieces := piecesPerCell * (maxFeatures + len(o.Drop))
	if len(line) <= mostPieces {
		return nil
	}
	pieces, inPiece, quoted := 0, false, false
	for _, c := range line {
		if c == '"' {
			quoted = !quoted
		}
		isText := quoted || strings.IndexByte(separators, c) < 0
		if isText && !inPiece {
			pieces++
		}
		inPiece = isText
	}
	switch {
	case pieces > mostPieces:
		return fmt.Errorf("line %d has so many values that it is over the limit of %d features", number, maxFeatures)
	case len(line) > maxLineBytes:
		return fmt.Errorf("line %d is over the limit of %d MiB for a line", number, maxLineBytes>>20)
	}
	return nil
}

// countNonzero counts the cells after a separator that start like a number other than 0. It takes
// a small part of the time that reading them would.
func countNonzero(text string, separator byte) int {
	count, inZeros, quoted := 0, false, false
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case c == separator:
			inZeros = !quoted
		case inZeros && '1' <= c && c <= '9':
			count++
			inZeros = false
		case c != '0' && c != '.' && c != '-':
			inZeros = false
		}
	}
	return count
}
