package dataset

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// What a column is for, besides being the feature with a number from 0.
const (
	roleTarget = -1 - iota
	roleDropped
)

type tableReader struct {
	*builder
	layout
	roles  []int
	totals totals
}

func readTable(ctx context.Context, text string, b *builder) error {
	separator := chooseSeparator(head(text))
	if separator == ' ' {
		text = strings.ReplaceAll(text, "\t", " ")
	}
	b.numbers.separator = separator
	l, err := findLayout(split(head(text), separator), &b.set)
	if err != nil {
		return err
	}
	t := tableReader{builder: b, layout: l}
	if err := t.assignRoles(); err != nil {
		return err
	}
	text = text[l.first.offset:]
	b.reserve(min(strings.Count(text, string(separator)), (strings.Count(text, "\n")+1)*len(b.set.Features)))
	return t.readRows(ctx, newReader(text, separator), len(text))
}

func (t *tableReader) assignRoles() error {
	t.roles = make([]int, len(t.columns))
	for _, name := range t.options.Drop {
		j, err := t.find(name)
		if err != nil {
			return fmt.Errorf("drop: %w", err)
		}
		t.roles[j] = roleDropped
	}
	target, err := t.findTarget()
	if err != nil {
		return err
	}
	t.roles[target] = roleTarget
	t.set.note("The target is %v.", t.columns[target])
	for j, column := range t.columns {
		if t.roles[j] == 0 {
			t.roles[j] = len(t.set.Features)
			t.set.Features = append(t.set.Features, column)
		}
	}
	if len(t.set.Features) > MaxFeatures {
		return fmt.Errorf("%d features are over the limit of %d", len(t.set.Features), MaxFeatures)
	}
	if len(t.headers) > 0 && t.columns[0].Name == "" && t.roles[0] == 0 {
		t.set.note("Column 1 has no name and is used as a feature. If it numbers the rows, set drop = [1].")
	}
	return nil
}

func (t *tableReader) findTarget() (int, error) {
	if t.options.Target == "" {
		for j := len(t.roles) - 1; j >= 0; j-- {
			if t.roles[j] != roleDropped {
				return j, nil
			}
		}
		return 0, errors.New("drop leaves no column")
	}
	j, err := t.find(t.options.Target)
	if err != nil {
		return 0, fmt.Errorf("target: %w", err)
	}
	if t.roles[j] == roleDropped {
		return 0, fmt.Errorf("%v is the target; take it out of drop", t.columns[j])
	}
	return j, nil
}

func (t *tableReader) readRows(ctx context.Context, r *csv.Reader, size int) error {
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return t.totals.check()
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("line %d, column %d: a quote is stray or never closed; remove it, or quote the whole cell and double it",
				t.first.line-1+fault.StartLine, len(cells)+1)
		}
		if err != nil {
			return err
		}
		if cells = trim(cells); len(cells) == 0 || isRemark(cells) && len(cells) != len(t.columns) {
			continue
		}
		line, _ := r.FieldPos(0)
		if err := t.readRow(cells, t.first.line-1+line); err != nil {
			return err
		}
		if err := t.endRow(ctx, int(r.InputOffset()), size); err != nil {
			return err
		}
	}
}

func (t *tableReader) readRow(cells []string, line int) error {
	if width := len(t.columns); len(cells) > width {
		return cell{line: line, column: Feature{Number: width + 1}}.errorf(
			"the row has %d cells and the table %d columns; remove the extra ones, or quote a cell that contains the separator",
			len(cells), width)
	}
	defer t.totals.endRow(line)
	for j, role := range t.roles {
		c := cell{line: line, column: t.columns[j]}
		if j < len(cells) {
			c.text = cells[j]
		}
		var err error
		switch role {
		case roleDropped:
			t.totals.see(c)
		case roleTarget:
			err = t.addTarget(c)
		default:
			err = t.addFeature(role, c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *tableReader) addFeature(feature int, c cell) error {
	value, ok := t.numbers.read(c)
	if ok && inRange(value) {
		t.add(feature, value)
		return nil
	}
	drop := "drop = [" + strconv.Itoa(c.column.Number) + "]"
	if len(t.options.Drop) > 0 {
		drop = strconv.Itoa(c.column.Number) + " added to drop"
	}
	switch {
	case ok:
		return c.errorf("%s is over the limit of %g; rescale the column", quote(c.text), maxMagnitude)
	case c.text == "":
		return c.errorf("the cell is empty; fill it in, delete the row, or leave the column out with %s", drop)
	case isMissing(c.text) || c.line > t.first.line || strings.ContainsAny(c.text, "0123456789"):
		return c.errorf("%s is not a number; correct it, delete the row, or leave the column out with %s", quote(c.text), drop)
	}
	return c.errorf("%s is not a number; leave a column of text out with %s, or set target = %d if it holds the labels",
		quote(c.text), drop, c.column.Number)
}
