package dataset

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// builder collects the rows that a reader finds.
type builder struct {
	options Options
	set     Set
	numbers numbers
	// labels holds the first cells with distinct targets, three at most.
	labels   []label
	reported int // the offset at the last report of progress
}

// label is one value of the target. The value of a word is its place in labels.
type label struct {
	cell
	value  float64
	isWord bool
}

// reserve sizes the storage once, since growing it would copy gigabytes.
func (b *builder) reserve(entries int) {
	b.set.Start = []int{0}
	b.set.Column = make([]int32, 0, min(entries, maxEntries))
	b.set.Value = make([]float64, 0, min(entries, maxEntries))
}

func (b *builder) add(column int, value float64) {
	if value != 0 {
		b.set.Column = append(b.set.Column, int32(column))
		b.set.Value = append(b.set.Value, value)
	}
}

// endRow closes a row that ends at the given offset in a text of the given size.
func (b *builder) endRow(ctx context.Context, offset, size int) error {
	b.set.Start = append(b.set.Start, len(b.set.Value))
	if len(b.set.Start)+len(b.set.Value) > maxEntries {
		return fmt.Errorf("the data is over the limit of %d rows and nonzero values together", maxEntries)
	}
	if offset-b.reported < 256<<10 {
		return nil
	}
	b.reported = offset
	if b.options.Progress != nil {
		b.options.Progress(float64(offset) / float64(size))
	}
	return ctx.Err()
}

func (b *builder) addTarget(c cell) error {
	if isMissing(c.text) {
		return c.errorf("the target is missing (%s); fill it in or delete the row", quote(c.text))
	}
	value, isNumber := b.numbers.read(c)
	next := label{c, value, !isNumber}
	switch {
	case isNumber && !inRange(value):
		return c.errorf("%s is over the limit of %g; rescale the target", quote(c.text), maxMagnitude)
	case len(b.labels) > 0 && b.labels[0].isWord != next.isWord:
		if isNumber {
			c = b.labels[0].cell
		}
		return c.errorf("the target %s is not a number, and others are; correct it or delete the row", quote(c.text))
	}
	known := slices.IndexFunc(b.labels, func(l label) bool {
		return isNumber && l.value == value || !isNumber && strings.EqualFold(l.text, c.text)
	})
	if known < 0 && len(b.labels) < 3 {
		known, b.labels = len(b.labels), append(b.labels, next)
	}
	if len(b.labels) > 2 && (next.isWord || b.options.TwoClasses) {
		return b.thirdLabel()
	}
	if next.isWord {
		value = float64(known)
	}
	b.set.Target = append(b.set.Target, value)
	return nil
}

func (b *builder) thirdLabel() error {
	third := b.labels[2]
	remedy := "logistic needs exactly two: keep the rows of two classes, choose another target, or use least-squares"
	if first := b.labels[0]; first.isWord && !b.options.TwoClasses && strings.ContainsAny(first.text, "0123456789") {
		return first.errorf("the target %s is not a number; remove its unit or currency sign, or choose another target", quote(first.text))
	}
	if third.isWord {
		remedy = "a target of words needs exactly two: keep the rows of two classes, or choose another target"
	}
	return third.errorf("%s is a third label, after %s and %s; %s",
		quote(third.text), quote(b.labels[0].text), quote(b.labels[1].text), remedy)
}

// signLabels maps the lower of two labels, or the first in the alphabet, to −1.
func (b *builder) signLabels() error {
	if len(b.labels) < 2 {
		return b.labels[0].errorf("every row has the label %s, and two labels are needed; choose another target",
			quote(b.labels[0].text))
	}
	low, high := b.labels[0], b.labels[1]
	if low.isWord {
		low.value, high.value = 0, 1
	}
	if low.isWord && strings.ToLower(low.text) > strings.ToLower(high.text) || low.value > high.value {
		low, high = high, low
	}
	for r, value := range b.set.Target {
		b.set.Target[r] = 1
		if value == low.value {
			b.set.Target[r] = -1
		}
	}
	b.set.note("Label %s is read as −1 and %s as +1.", low, high)
	return nil
}

func (l label) String() string {
	if l.isWord {
		return quote(l.text)
	}
	return fmt.Sprint(l.value)
}

func (b *builder) finish() (*Set, error) {
	if len(b.set.Target) == 0 {
		return nil, errors.New("the file has no rows of data")
	}
	if len(b.set.Features) == 0 {
		return nil, errors.New("no column is left as a feature; the data needs one besides the target")
	}
	if b.options.TwoClasses || b.labels[0].isWord {
		if err := b.signLabels(); err != nil {
			return nil, err
		}
	}
	set := b.set // a copy, so that the builder's cells do not keep the text alive
	return &set, nil
}

func (s *Set) note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}
