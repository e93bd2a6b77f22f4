package dataset

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/dustin/go-humanize/english"
)

// builder collects the rows that a reader finds.
type builder struct {
	options  Options
	set      Set
	numbers  numbers
	codes    []code
	labels   []label // the first cells with distinct targets
	positive label
	source   string // the format, and what was taken for the header and the target
	skipped  struct{ rows, firstLine int }
	reported int // the offset at the last report of progress
}

func newBuilder(options Options, thousands mark) *builder {
	b := &builder{options: options, numbers: numbers{thousands: thousands}, codes: codesOf(options.MissingValues)}
	b.positive = b.labelOf(cell{text: options.Positive}, new(numbers))
	return b
}

// surelyTooMany reports whether text has more values than a set may. Of its cells, which follow a
// separator, the given number are not read.
func (b *builder) surelyTooMany(text string, separator byte, cells, unread int) bool {
	return !b.options.SkipMissing && cells-unread > MaxEntries && countNonzero(text, separator)-unread > MaxEntries
}

func (b *builder) reserve(rows, values int) {
	Release(values)
	b.set.reserve(min(rows, maxRows+1), values)
}

// reserve sizes the storage once, since growing it would copy gigabytes. It leaves room for an
// intercept, and for the row that passes the limit.
func (s *Set) reserve(rows, values int) {
	values = min(rows+values, MaxEntries+maxFeatures)
	s.Start, s.Target = make([]int, 1, rows+1), make([]float64, 0, rows)
	s.Column, s.Value = make([]int32, 0, values), make([]float64, 0, values)
}

// Release frees the garbage of one stage of work on this many values before the next begins. Left
// to its own pace, the collector would let a large file pass the memory limit.
func Release(values int) {
	if values > MaxEntries/10 {
		debug.FreeOSMemory()
	}
}

func (s *Set) add(column int, value float64) {
	if value != 0 {
		s.Column = append(s.Column, int32(column))
		s.Value = append(s.Value, value)
	}
}

// skip counts a row that is left out for a missing cell.
func (b *builder) skip(line int) {
	b.skipped.rows++
	if b.skipped.rows == 1 {
		b.skipped.firstLine = line
	}
}

// endRow closes a row that ends at the given offset in a text of the given size.
func (b *builder) endRow(ctx context.Context, offset, size int) error {
	b.set.Start = append(b.set.Start, len(b.set.Value))
	switch rows := len(b.set.Start) - 1; {
	case rows > maxRows:
		return errTooManyRows
	case rows+len(b.set.Value) > MaxEntries:
		return errTooManyEntries
	}
	return b.report(ctx, offset, size)
}

// report tells of the progress now and then, and of a cancellation.
func (b *builder) report(ctx context.Context, offset, size int) error {
	const reportEvery, collectEvery = 256 << 10, 32 << 20
	if offset-b.reported < reportEvery {
		return nil
	}
	if offset/collectEvery > b.reported/collectEvery {
		runtime.GC() // left alone, the garbage of the rows would grow as large as the text and the data together
	}
	b.reported = offset
	b.options.tell("reading the data", float64(offset)/float64(size))
	return ctx.Err()
}

// renumber replaces every entry by what f makes of it, and leaves it out if that is 0.
func (s *Set) renumber(f func(column int, value float64) (int, float64)) {
	columns, values, from := s.Column, s.Value, 0
	s.Column, s.Value = columns[:0], values[:0]
	for row := range s.Target {
		for ; from < s.Start[row+1]; from++ {
			s.add(f(int(columns[from]), values[from]))
		}
		s.Start[row+1] = len(s.Value)
	}
}

func (b *builder) finish() (*Set, error) {
	switch features := len(b.set.Features); {
	case len(b.set.Target) == 0 && b.skipped.rows > 0:
		return nil, errors.New("every row has a missing cell; drop the columns that are mostly empty")
	case len(b.set.Target) == 0:
		return nil, errors.New("the file has no rows of data")
	case features == 0 && b.options.training == nil:
		return nil, errors.New("no column is left as a feature; the data needs one besides the target")
	case features > maxFeatures:
		return nil, fmt.Errorf("%d features are over the limit of %d", features, maxFeatures)
	}
	skipped := "No row is skipped."
	if s := b.skipped; s.rows > 0 {
		skipped = fmt.Sprintf("Skipped %s with a missing cell, the first on line %d.", english.Plural(s.rows, "row", ""), s.firstLine)
	} else if len(b.codes) > 0 {
		b.set.warn("No cell has any of the missing_values, such as %s.", quote(b.codes[0].text))
	}
	b.set.Notes = slices.Insert(b.set.Notes, 0, fmt.Sprintf("Read %s and %s %s. %s",
		english.Plural(len(b.set.Target), "row", ""), english.Plural(len(b.set.Features), "feature", ""), b.source, skipped))
	if err := b.settleLabels(); err != nil {
		return nil, err
	}
	b.set.thousands = b.numbers.thousands
	set := b.set // a copy, so that the builder's cells do not keep the text alive
	return &set, nil
}

func (s *Set) note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

func (s *Set) warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}
