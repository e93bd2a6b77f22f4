// Package dataset reads LIBSVM files and delimited tables (CSV, TSV) into
// sparse rows with a target each.
//
// It accepts files as people save them, and where a file could mean two things
// it returns an error that names the line, the column and the remedy.
package dataset

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a data file.
const (
	MaxBytes    = 512 << 20
	MaxFeatures = 100_000

	maxLineBytes = 16 << 20
	maxEntries   = 80_000_000 // rows and nonzero values, about 1 GiB
	maxMagnitude = 1e50       // fourth powers of the values must stay finite
)

// Options say how to read a file.
type Options struct {
	// Target and Drop are column names, or numbers from 1.
	Target string
	Drop   []string
	// TwoClasses requires exactly two labels, and maps them to −1 and +1.
	TwoClasses bool
	// Progress, if not nil, is told now and then what share has been read.
	Progress func(fraction float64)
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
	// Notes states what the reader decided on the user's behalf.
	Notes []string
}

// Feature is a column of the file, numbered from 1. Name may be empty.
type Feature struct {
	Number int
	Name   string
}

func (f Feature) String() string {
	if f.Name == "" {
		return fmt.Sprintf("column %d", f.Number)
	}
	return fmt.Sprintf("column %d (%s)", f.Number, quote(f.Name))
}

// Load reads the file at path.
func Load(ctx context.Context, path string, options Options) (*Set, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder, not a data file", path)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file; save the data to one", path)
	case info.Size() > MaxBytes:
		return nil, fmt.Errorf("%s is over the limit of %d MiB for a data file", path, MaxBytes>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()

	var text strings.Builder
	text.Grow(int(info.Size()))
	if _, err := io.Copy(&text, transform.NewReader(io.LimitReader(file, MaxBytes), unicode.BOMOverride(transform.Nop))); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	set, err := Parse(ctx, text.String(), options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return set, nil
}

// Parse reads the text of a file, and tells its format from its content.
func Parse(ctx context.Context, text string, options Options) (*Set, error) {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	if err := checkText(text); err != nil {
		return nil, err
	}
	read := readTable
	if isLIBSVM(text) {
		read = readLIBSVM
	}
	// Whether 1,234 is a thousand or about one may show only on the last line.
	// If it is a thousand, the file is read again.
	b := &builder{options: options}
	for {
		if err := read(ctx, text, b); err != nil {
			return nil, err
		}
		thousands, err := b.numbers.settle(&b.set)
		if err != nil {
			return nil, err
		}
		if thousands == b.numbers.thousands {
			return b.finish()
		}
		b = &builder{options: options, numbers: numbers{thousands: thousands}}
	}
}

func checkText(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("the file is empty")
	}
	if strings.Contains(text, "\x00") {
		return errors.New("this is not a text file; unpack it if it is compressed, or export it as CSV in UTF-8")
	}
	number := 0
	for line := range strings.Lines(text) {
		if number++; len(line) > maxLineBytes {
			return fmt.Errorf("line %d is over the limit of %d MiB for a line", number, maxLineBytes>>20)
		}
	}
	return nil
}

// head returns the first lines of text: enough to tell its layout from.
func head(text string) string {
	end, lines := 0, 0
	for line := range strings.Lines(text) {
		if end += len(line); strings.TrimSpace(line) != "" {
			lines++
		}
		if lines >= 500 || lines >= 8 && end > 256<<10 {
			break
		}
	}
	return text[:end]
}

// cell is a piece of the file and its place.
type cell struct {
	text   string
	line   int
	column Feature
}

func (c cell) found() bool { return c.line > 0 }

func (c cell) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d, %v: %s", c.line, c.column, fmt.Sprintf(format, args...))
}

// quote makes a piece of the file short and safe to print.
func quote(text string) string {
	if short := fmt.Sprintf("%.40s", text); len(short) < len(text) {
		text = short + "…"
	}
	return fmt.Sprintf("%q", text)
}
