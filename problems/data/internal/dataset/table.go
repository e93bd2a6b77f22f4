package dataset

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// tableReader takes rows of cells. It stores an entry under its column's place in the file, until numberFeatures.
type tableReader struct {
	*builder
	layout
	cols        []column
	targetFault error // the first
	totals      totals
}

func newTableReader(b *builder, l layout) (*tableReader, error) {
	err := b.options.checkWidth(len(l.columns) - len(l.unused))
	if err != nil {
		return nil, err
	}
	b.source, b.numbers.separator = l.description, l.separator
	t := &tableReader{builder: b, layout: l, cols: make([]column, len(l.columns))}
	if training := b.options.training; training != nil {
		return t, t.followTraining(training)
	}
	return t, t.assignRoles()
}

// readTable reads CSV, TSV and columns parted by spaces.
func readTable(ctx context.Context, text string, b *builder) error {
	l, err := findLayout(head(text), b)
	if err != nil {
		return err
	}
	t, err := newTableReader(b, l)
	if err != nil {
		return err
	}
	text = text[t.first.offset:]
	lines := strings.Count(text, "\n")
	cells := strings.Count(text, string(t.separator))
	if t.separator == ' ' {
		cells += strings.Count(text, "\t")
	}
	unread := len(b.options.Drop) + len(t.unused)
	if b.surelyTooMany(text, byte(t.separator), cells, lines*unread) {
		return errTooManyEntries
	}
	b.reserve(lines, min(cells, lines*max(0, len(t.cols)-1-len(b.options.Drop))))
	err = t.readRows(ctx, newReader(bufio.NewReader(nil), text, t.separator), len(text))
	if err != nil {
		return err
	}
	return t.finishColumns()
}

func (t *tableReader) readRows(ctx context.Context, r *csv.Reader, size int) error {
	width := len(t.cols)
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("line %d, column %d: a quote is stray or never closed; remove it, or quote the whole cell and double it",
				t.first.line-1+fault.StartLine, len(cells)+1)
		}
		if err != nil {
			return err
		}
		cells = trim(cells)
		if len(cells) == 0 || isRemark(cells) && len(cells) != width {
			continue
		}
		line, _ := r.FieldPos(0)
		line += t.first.line - 1
		if found := len(cells); found > width {
			// Tabs are repeated to line columns up.
			cells = slices.DeleteFunc(cells, func(s string) bool { return s == "" })
			if t.separator != '\t' || len(cells) != width {
				return cell{line: line, column: Feature{Number: width + 1}}.errorf("the row has %d cells and the table %d columns; "+
					"remove the extra ones, or quote a cell that contains the separator", found, width)
			}
		}
		cells = append(cells, make([]string, width-len(cells))...)
		err = t.addRow(ctx, cells, line, int(r.InputOffset()), size)
		if err != nil {
			return err
		}
	}
}

// addRow takes a cell for each column, from a row that ends at the given offset in a file of the given size.
func (t *tableReader) addRow(ctx context.Context, cells []string, line, offset, size int) error {
	if t.options.SkipMissing && t.isIncomplete(cells) {
		t.skip(line)
		return t.report(ctx, offset, size)
	}
	for j, text := range cells {
		col := &t.cols[j]
		c := cell{text, line, col.Feature}
		switch {
		case col.role == dropped:
			t.totals.see(c)
		case t.lacks(j, text):
			if col.role != target {
				keepFirst(&col.faults[missing], c)
			} else if t.targetFault == nil {
				t.targetFault = missingTarget(c)
			}
		case t.attributes != nil && t.attributes[j].levels != nil && !t.attributes[j].levels[text]:
			return c.errorf("%s is not among the levels that its @attribute declares", quote(text))
		case col.role == target:
			col.identity.see(c)
			if t.targetFault == nil {
				t.targetFault = t.addTarget(c)
			}
		default:
			col.identity.see(c)
			t.set.add(j, col.read(c, &t.numbers, len(t.set.Start)-1+t.skipped.rows))
			if col.role == categorical {
				t.totals.see(c)
			}
		}
	}
	t.totals.endRow(line)
	return t.endRow(ctx, offset, size)
}

// lacks reports whether a cell of column j is missing. In ARFF a level or a string may be any word.
func (t *tableReader) lacks(j int, text string) bool {
	if t.attributes != nil && text != "" {
		if a := t.attributes[j]; a.levels[text] || a.levels == nil && !a.isNumeric {
			return t.isCode(text)
		}
	}
	return t.isMissing(text)
}

func (t *tableReader) isIncomplete(cells []string) bool {
	for j, text := range cells {
		if t.cols[j].role != dropped && t.lacks(j, text) {
			return true
		}
	}
	return false
}

// finishColumns refuses what only the whole table shows, and makes features of its columns.
func (t *tableReader) finishColumns() error {
	if t.attributes != nil {
		t.totals = totals{} // No spreadsheet wrote it.
	}
	err := cmp.Or(t.totals.check(), t.checkIdentities(), t.refusal())
	if err != nil {
		return err
	}
	t.numberFeatures()
	t.set.columns, t.set.hasHeader = t.columns, len(t.headers) > 0
	for _, col := range t.cols {
		t.set.roles = append(t.set.roles, col.role)
	}
	return nil
}
