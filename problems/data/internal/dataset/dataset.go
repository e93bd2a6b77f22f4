// Package dataset reads LIBSVM files and tables (CSV, TSV, ARFF, .npy) into
// sparse rows with a target each.
//
// It accepts files as people save them, and where a file could mean two things
// it returns an error that names the line, the column and the key that settles it.
package dataset

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// Options say how to read a file.
type Options struct {
	// Target defaults to the last column that is not dropped. A LIBSVM file takes none.
	Target Column
	// Drop holds feature numbers for a LIBSVM file. While it is nil, a column of IDs is refused.
	Drop []Column
	// Categorical columns become a 0/1 column for each level, in alphabetical order.
	Categorical []Column
	// AutoCategorical makes every column of text categorical.
	AutoCategorical bool
	// Header, if not nil, says whether a table has one.
	Header *bool
	// SkipMissing leaves out the rows that lack a feature or the target.
	SkipMissing bool
	// MissingValues are numbers or texts that mean a missing cell, besides the usual ones.
	MissingValues []string
	// Positive, if not empty, is the label that becomes +1. All others become −1.
	Positive string
	Labels   Labels
	// Decimal is the decimal mark, "." or ",", or empty to go by the file's numbers.
	Decimal string
	// Encoding is a name from the WHATWG Encoding Standard. Empty means UTF-8.
	Encoding string
	// Progress, if not nil, is told often what is being done, and the share of that which is
	// done, or 0 where that cannot be known.
	Progress func(doing string, done float64)

	training *reading // nil but for a test file
}

func (o Options) tell(doing string, done float64) {
	if o.Progress != nil {
		o.Progress(doing, done)
	}
}

// Set is a data set in compressed sparse rows. Row r has the entries from
// Start[r] up to Start[r+1], ordered by column, with zeros left out.
type Set struct {
	Start  []int
	Column []int32
	Value  []float64
	Target []float64
	// Features describes each feature by its place in the file.
	Features []Feature
	// Notes states what was read and how, and Warnings what the user may not have meant.
	Notes, Warnings []string

	reading
	weighted bool // some rows are repeated for their weight
}

// Feature is a column of the file, numbered from 1, or one level of it. Name may be empty.
type Feature struct {
	Number int
	Name   string
	level  string
}

func (f Feature) String() string {
	text := fmt.Sprintf("column %d", f.Number)
	if f.Name != "" {
		text += " (" + quote(f.Name) + ")"
	}
	if f.level != "" {
		return quote(f.level) + " in " + text
	}
	return text
}

// parse reads the lines of a file, and tells its format from them.
func parse(ctx context.Context, text string, options Options) (*Set, error) {
	read := readTable
	switch {
	case strings.HasPrefix(text, "%%MatrixMarket"):
		return nil, errors.New("a Matrix Market file cannot be read; save it with its targets as LIBSVM, CSV or .npy")
	case arffStart.MatchString(text):
		read = readARFF
	case isLIBSVM(text):
		read = readLIBSVM
	}
	// Whether 1,234 is a thousand or about one may show only on the last line.
	// If it is a thousand, the file is read again.
	thousands := noMark
	if m := slices.Index(markText[:], options.Decimal); m > 0 {
		thousands = mark(m).other()
	} else if m < 0 {
		return nil, fmt.Errorf(`decimal must be "." or ",", not %s`, quote(options.Decimal))
	}
	for {
		b := newBuilder(options, thousands)
		err := read(ctx, text, b)
		if err == nil {
			thousands, err = b.numbers.settle(&b.set, options.Decimal != "")
		}
		if err != nil {
			return nil, err
		}
		if thousands == b.numbers.thousands {
			return b.finish()
		}
	}
}

// cell is a piece of the file and its place.
type cell struct {
	text   string
	line   int
	column Feature
}

func (c cell) found() bool { return c.line > 0 }

func (c cell) String() string {
	return fmt.Sprintf("%s on line %d in %v", quote(c.text), c.line, c.column)
}

func (c cell) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d, %v: %s", c.line, c.column, fmt.Sprintf(format, args...))
}

// Listed joins the first items of a list, and counts the rest.
func Listed[T any](items []T) string {
	const most = 12
	var words []string
	for _, item := range items[:min(len(items), most)] {
		words = append(words, fmt.Sprint(item))
	}
	if len(items) > most {
		words = append(words, fmt.Sprintf("%d more", len(items)-most))
	}
	return english.WordSeries(words, "and")
}

// quote makes a piece of the file short and safe to print.
func quote(text string) string {
	if short := fmt.Sprintf("%.40s", text); len(short) < len(text) {
		text = short + "…"
	}
	return fmt.Sprintf("%q", text)
}
