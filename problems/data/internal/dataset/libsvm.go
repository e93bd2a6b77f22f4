package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var pairForm = regexp.MustCompile(`^(qid|-?\d+):[^:,;]*,?[^:,;]*$`)

// isLIBSVM reports whether the first lines consist mostly of index:value pairs.
func isLIBSVM(text string) bool {
	pairs, others := 0, 0
	for line := range strings.Lines(head(text)) {
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(line)
		// A table's row has one field, or a time such as 10:05 after a date.
		if len(fields) > 0 && strings.ContainsAny(fields[0], ",;|") && (len(fields) == 1 || strings.Trim(fields[0], "0123456789,") != "") {
			others += len(fields)
		}
		for _, field := range fields[min(1, len(fields)):min(20, len(fields))] {
			if pairForm.MatchString(field) {
				pairs++
			} else {
				others++
			}
		}
	}
	return pairs > others
}

// libsvmReader reads lines of the form "label index:value …". In its messages
// a column is a field of the line, and the label is column 1.
type libsvmReader struct {
	*builder
	pairs     []pair
	highest   int
	zeroBased bool
}

type pair struct {
	index, field int
	value        float64
}

func readLIBSVM(ctx context.Context, text string, b *builder) error {
	switch o := b.options; {
	case o.training != nil && o.training.columns != nil:
		return errors.New("it is LIBSVM, and the training data is a table")
	case o.Target != Column{}:
		return errors.New("in a LIBSVM file the target is the label that starts each line; remove target")
	case len(o.Categorical) > 0:
		return errors.New("the features of a LIBSVM file are numbers; remove categorical")
	case o.Header != nil && *o.Header:
		return errors.New("a LIBSVM file has no header; remove header")
	}
	b.source = "from LIBSVM, which has no header; the target is the label that starts each line"
	lines, pairs := strings.Count(text, "\n"), strings.Count(text, ":")
	if b.surelyTooMany(text, ':', pairs, lines*len(b.options.Drop)) {
		return errTooManyEntries
	}
	b.reserve(lines, pairs)
	r := libsvmReader{builder: b}
	number, offset := 0, 0
	for line := range strings.Lines(text) {
		number, offset = number+1, offset+len(line)
		line, _, _ = strings.Cut(line, "#")
		if strings.TrimSpace(line) == "" {
			continue
		}
		if b.options.SkipMissing && r.hasMissingField(line) {
			b.skip(number)
			continue
		}
		if err := r.readLine(line, number); err != nil {
			return err
		}
		if err := b.endRow(ctx, offset, len(text)); err != nil {
			return err
		}
	}
	return r.numberFeatures()
}

func (r *libsvmReader) hasMissingField(line string) bool {
	for field := range strings.FieldsSeq(line) {
		if !strings.HasPrefix(field, "qid:") && r.isMissing(field[strings.IndexByte(field, ':')+1:]) {
			return true
		}
	}
	return false
}

func (r *libsvmReader) readLine(line string, number int) error {
	r.pairs = r.pairs[:0]
	c := cell{line: number}
	for c.text = range strings.FieldsSeq(line) {
		var err error
		c.column.Number++
		if c.column.Number == 1 {
			err = r.readLabel(c)
		} else if !strings.HasPrefix(c.text, "qid:") {
			err = r.readPair(c)
		}
		if err != nil {
			return err
		}
	}
	slices.SortFunc(r.pairs, func(a, b pair) int { return cmp.Or(a.index-b.index, a.field-b.field) })
	for k, p := range r.pairs {
		if k > 0 && p.index == r.pairs[k-1].index {
			c.column.Number = p.field
			return c.errorf("index %d appears twice; keep one of its values", p.index)
		}
		r.set.add(p.index, p.value)
	}
	return nil
}

func (r *libsvmReader) readLabel(c cell) error {
	switch {
	case strings.Contains(c.text, ":"):
		return c.errorf("the line starts with %s and has no label; add one or delete the line", quote(c.text))
	case strings.Contains(c.text, ","):
		return c.errorf("%s lists several labels; keep one label on each line, and write any decimals with a point", quote(c.text))
	case r.isMissing(c.text):
		return missingTarget(c)
	}
	return r.addTarget(c)
}

func (r *libsvmReader) readPair(c cell) error {
	whole := c.text
	before, after, isPair := strings.Cut(whole, ":")
	index, err := strconv.Atoi(before)
	switch {
	case !isPair:
		return c.errorf("%s is not index:value; correct it, or start a comment with #", quote(whole))
	case index > maxFeatures:
		return limitError{c.errorf("index %s is over the limit of %d features; renumber them or keep fewer", quote(before), maxFeatures)}
	case err != nil || index < 0:
		return c.errorf("the index in %s must be a whole number, 0 or more; correct it", quote(whole))
	case index == 0 && r.options.training != nil && !r.options.training.zeroBased:
		return c.errorf("%s has index 0, and the training data counts from 1; number the features of both alike", quote(whole))
	}
	c.text = after
	value, ok := r.numbers.read(c)
	switch {
	case r.isMissing(after):
		return c.errorf(`the value in %s is missing; fill it in, or leave such lines out with missing = "skip"`, quote(whole))
	case !ok:
		return c.errorf("the value in %s is not a number; correct it or delete the line", quote(whole))
	case !inRange(value):
		return c.errorf("the value in %s is over the limit of %g; rescale the feature", quote(whole), maxMagnitude)
	}
	r.pairs = append(r.pairs, pair{index, c.column.Number, value})
	r.highest, r.zeroBased = max(r.highest, index), r.zeroBased || index == 0
	return nil
}

// numberFeatures turns the file's indices into columns from 0, without the
// dropped ones.
func (r *libsvmReader) numberFeatures() error {
	shift, training := 0, r.options.training
	r.set.zeroBased = r.zeroBased || training != nil && training.zeroBased
	if r.set.zeroBased {
		shift = 1
		r.set.note("The indices count from 0, so index 0 is feature 1.")
	}
	count := r.highest + shift
	dropped := make([]bool, count+1)
	for _, reference := range r.options.Drop {
		name, number := reference.parse()
		if number > count && training != nil {
			continue
		}
		if number < 1 || number > count {
			return fmt.Errorf("drop: there is no feature %s; those of this LIBSVM file are numbered 1 to %d", quote(name), count)
		}
		dropped[number] = true
	}
	columns := make([]int, count+1)
	for number := 1; number <= count; number++ {
		columns[number] = len(r.set.Features)
		if !dropped[number] {
			r.set.Features = append(r.set.Features, Feature{Number: number})
		}
	}
	r.set.renumber(func(index int, value float64) (int, float64) {
		if dropped[index+shift] {
			return 0, 0
		}
		return columns[index+shift], value
	})
	return nil
}
