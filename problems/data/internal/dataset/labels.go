package dataset

import (
	"fmt"
	"slices"
	"strings"
)

// Labels says what becomes of the target when Options.Positive is empty.
type Labels int

// The readings of a target.
const (
	NumbersOrTwoWords Labels = iota // numbers as they are; two words become −1 and +1
	TwoClasses                      // any two labels become −1 and +1
	Numbers                         // numbers as they are, with true and false as 1 and 0
)

// labelsKept is how many distinct targets are remembered, to be listed in a message.
const labelsKept = 10

// label is one value of the target.
type label struct {
	cell
	value  float64
	isWord bool
}

func (l label) is(other label) bool {
	if l.isWord {
		return other.isWord && strings.EqualFold(l.text, other.text)
	}
	return !other.isWord && l.value == other.value
}

func (l label) String() string {
	if l.isWord {
		return quote(l.text)
	}
	return fmt.Sprint(l.value)
}

func (b *builder) labelOf(c cell, n *numbers) label {
	value, isNumber := n.read(c)
	if !isNumber && (b.options.Labels == Numbers || b.options.Positive != "") {
		value, isNumber = truth(c.text)
	}
	return label{c, value, !isNumber}
}

func missingTarget(c cell) error {
	return c.errorf(`the target is missing (%s); fill it in, or leave such rows out with missing = "skip"`, quote(c.text))
}

// addTarget stores a number as it is, and a word as its place among the labels.
func (b *builder) addTarget(c cell) error {
	next := b.labelOf(c, &b.numbers)
	if !inRange(next.value) {
		return c.errorf("%s is over the limit of %g; rescale the target", quote(c.text), maxMagnitude)
	}
	if training := b.options.training; training != nil && training.classes != nil {
		class := slices.IndexFunc(training.classes, next.is)
		if class < 0 {
			return c.errorf("the label %s is not one of the training data's, which are %s", quote(c.text), Listed(training.classes))
		}
		b.set.Target = append(b.set.Target, sign(class == 1))
		return nil
	}
	known := slices.IndexFunc(b.labels, next.is)
	if known < 0 && len(b.labels) < labelsKept {
		known, b.labels = len(b.labels), append(b.labels, next)
	}
	switch first := b.labels[0]; {
	case b.options.Positive != "":
		next.value = sign(next.is(b.positive))
	case first.isWord != next.isWord:
		if first.isWord {
			c = first.cell
		}
		return c.errorf("the target %s is not a number, and others are; correct it or delete the row", quote(c.text))
	case next.isWord:
		next.value = float64(known)
	}
	b.set.Target = append(b.set.Target, next.value)
	return nil
}

func sign(positive bool) float64 {
	if positive {
		return 1
	}
	return -1
}

// settleLabels checks the targets of the whole file, and turns two classes into −1 and +1.
func (b *builder) settleLabels() error {
	o := b.options
	if o.training != nil {
		if len(b.labels) > 0 && b.labels[0].isWord && o.Positive == "" {
			return b.labels[0].errorf("the target %s is not a number, and those of the training data are", quote(b.labels[0].text))
		}
		return nil
	}
	first := b.labels[0]
	twoClasses := o.Labels == TwoClasses || first.isWord || o.Positive != ""
	switch {
	case !twoClasses:
		return nil
	case len(b.labels) == 1:
		return first.errorf("every row has the label %s, and two labels are needed; choose another target", quote(first.text))
	case o.Positive != "" && !slices.Contains(b.set.Target, 1):
		return fmt.Errorf("positive: no row has the label %s; %v has %s", quote(o.Positive), first.column, Listed(b.labels))
	case o.Positive != "":
		rest := slices.DeleteFunc(b.labels, b.positive.is)
		if len(rest) == 1 {
			b.set.keepClasses(rest[0], b.positive)
		}
		b.set.note("Label %v is read as +1, and the rest, such as %s, as −1.", b.positive, Listed(rest))
		return nil
	case first.isWord && o.Labels != TwoClasses && len(b.labels) > 2 && strings.ContainsAny(first.text, "0123456789"):
		return first.errorf("the target %s is not a number; remove its unit or currency sign, or choose another target", quote(first.text))
	case len(b.labels) > 2:
		return b.labels[2].errorf("%s is a third label, after %s and %s; set positive = %v for that class against the rest, "+
			"or choose another target", quote(b.labels[2].text), quote(first.text), quote(b.labels[1].text), first)
	case o.Labels == Numbers:
		return first.errorf("the labels are the words %s; say which is +1, as in positive = %v", Listed(b.labels), first)
	}
	low, high := first, b.labels[1]
	if low.isWord {
		high.value = 1
	}
	if low.isWord && strings.ToLower(low.text) > strings.ToLower(high.text) || !low.isWord && low.value > high.value {
		low, high = high, low
	}
	for r, value := range b.set.Target {
		b.set.Target[r] = sign(value == high.value)
	}
	b.set.note("Label %s is read as −1 and %s as +1.", low, high)
	b.set.keepClasses(low, high)
	return nil
}

// keepClasses copies the labels of −1 and +1, so that they do not keep the file's text alive.
func (s *Set) keepClasses(low, high label) {
	s.classes = []label{low, high}
	for i := range s.classes {
		s.classes[i].text = strings.Clone(s.classes[i].text)
	}
}
