package dataset

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"driftscope/problems/data/array"
)

// readArray reads a .npy file as a table with no header, in which a line is a row.
func readArray(ctx context.Context, source io.Reader, o Options) (*Set, error) {
	a, err := array.Open(source)
	if err != nil {
		return nil, err
	}
	if len(a.Shape) != 2 {
		return nil, fmt.Errorf("its shape is %v, and a table has two axes; save numpy.column_stack([X, y])", a.Shape)
	}
	rows, width := a.Shape[0], a.Shape[1]
	if rows > maxRows {
		return nil, errTooManyRows
	}
	err = o.checkWidth(width)
	if err == nil {
		err = a.Load(maxBytes)
	}
	if err != nil {
		return nil, err
	}
	_, err = io.Copy(io.Discard, source) // A packed file is checked at its end.
	if err != nil {
		return nil, err
	}
	rowStep, columnStep := width, 1
	if a.ByColumn {
		rowStep, columnStep = 1, rows
	}
	o.Header = new(false)
	b := newBuilder(o, noMark)
	for i, c := range b.codes {
		if a.Single { // as the file has rounded it
			b.codes[i].value = float64(float32(c.value))
		}
	}
	l := layout{description: "from a NumPy array"}
	l.nameColumns(record{}, width)
	t, err := newTableReader(b, l)
	if err != nil {
		return nil, err
	}
	b.reserve(rows, rows*width)
	cells := make([]string, width)
	for r := 0; r < rows && err == nil; r++ {
		for j := range cells {
			cells[j] = strconv.FormatFloat(a.At(r*rowStep+j*columnStep), 'g', -1, 64)
		}
		const bytesPerCell = 8
		err = t.addRow(ctx, cells, r+1, bytesPerCell*width*r, bytesPerCell*width*rows)
	}
	if err == nil {
		err = t.finishColumns()
	}
	if err != nil {
		return nil, err
	}
	return b.finish()
}
