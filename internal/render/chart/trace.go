package chart

import (
	"math"
	"slices"

	"driftscope/internal/render/plot"
)

// A trace is a series reduced to one bin a column.
type trace struct {
	*plot.Series
	Pen
	bins []bin

	// Once a line is placed, it has a row for each column, and one from which it
	// enters the first. They are whole and in range, or NaN.
	rows  []float64
	entry float64
}

// A bin sums up the points of one column.
type bin struct {
	n         int
	mean      float64
	low, high float64
	broken    bool // the line does not go on from here
}

func newTrace(s *plot.Series, pen Pen, x scale) trace {
	t := trace{Series: s, Pen: pen}
	if t.isScatter() {
		return t
	}
	t.bins = make([]bin, x.cells)
	if s.Role == plot.Level {
		if len(s.Points) > 0 {
			y := s.Points[0].Y
			t.bins[0].add(y, y, y)
			t.bins[x.cells-1].add(y, y, y)
		}
		return t
	}
	for _, p := range s.Points {
		column, ok := x.cell(p.X)
		switch {
		case !ok:
		case s.Role == plot.Band:
			t.bins[column].addEdges(p.Low, p.High)
		case s.Extremes:
			t.bins[column].add(p.Y, p.Low, p.High)
		default:
			t.bins[column].add(p.Y, p.Y, p.Y)
		}
	}
	return t
}

func (t *trace) isScatter() bool { return t.Role == plot.Scatter || t.Role == plot.Cloud }

// smooth averages the columns of a line, which then has no spikes.
func (t *trace) smooth(log bool, reach float64, walls []float64) {
	columns, means := make([]float64, len(t.bins)), make([]float64, len(t.bins))
	for i, b := range t.bins {
		columns[i], means[i] = float64(i), b.mean
		if b.n == 0 {
			means[i] = math.NaN()
		}
	}
	for i, mean := range plot.Smooth(columns, means, plot.NewScale(log), reach, walls) {
		b := &t.bins[i]
		b.mean, b.low, b.high = mean, mean, mean
	}
}

func held(v float64) float64 {
	if math.Abs(v) > huge {
		return math.Copysign(huge, v)
	}
	return v
}

func (b *bin) add(y, low, high float64) {
	if b.broken = math.IsNaN(y); b.broken {
		return
	}
	y = held(y)
	if b.n == 0 {
		b.low, b.high = y, y
	}
	b.n++
	b.mean += (y - b.mean) / float64(b.n)
	if low < b.low {
		b.low = low
	}
	if high > b.high {
		b.high = high
	}
}

// addEdges averages a band's edges, where add would keep their extremes.
func (b *bin) addEdges(low, high float64) {
	if b.broken = math.IsNaN(low) || math.IsNaN(high); b.broken {
		return
	}
	b.n++
	b.low += (held(low) - b.low) / float64(b.n)
	b.high += (held(high) - b.high) / float64(b.n)
}

// stretch widens e to hold the trace. Dips do not count: a norm that passes
// close to zero would cost a logarithmic axis many decades.
func (t *trace) stretch(e *extent, recent bool) {
	if t.isScatter() {
		for _, p := range t.Points {
			e.add(p.Y)
		}
	}
	bins := t.bins
	for len(bins) > 0 && bins[len(bins)-1].n == 0 {
		bins = bins[:len(bins)-1]
	}
	if stride := max(len(t.bins)/16, 1); recent { // in strides, or the axis would never rest
		bins = bins[len(bins)*2/3/stride*stride:]
	}
	for _, b := range bins {
		if b.n > 0 {
			if !recent {
				e.add(b.high)
			}
			if t.Role != plot.Band {
				e.add(b.mean)
			}
		}
	}
}

// heights returns the unrounded row of one value of each bin, joining distant
// bins by straight lines. Columns that the trace does not cover are NaN.
func (t *trace) heights(y scale, value func(bin) float64) []float64 {
	heights := make([]float64, len(t.bins))
	far, last := 100*float64(y.cells), -1
	for i, b := range t.bins {
		heights[i] = math.NaN()
		if b.n > 0 {
			heights[i] = min(max(y.position(value(b)), -far), far)
			for j := last + 1; last >= 0 && j < i; j++ {
				heights[j] = heights[last] + (heights[i]-heights[last])*float64(j-last)/float64(i-last)
			}
			last = i
		}
		if b.broken {
			last = -1
		}
	}
	return heights
}

// An exit is where a line leaves the chart, or starts outside it.
type exit struct {
	column int
	above  bool
}

// stickiness is how far, in rows, a line must stray before it turns back. At
// 0.5, a value that hovers between two rows would draw a zigzag.
const stickiness = 0.75

// place gives the line its rows. Outside the chart it is not drawn, since
// along the edge it would pass for a plateau.
func (t *trace) place(y scale) (exits []exit) {
	t.rows = t.heights(y, func(b bin) float64 { return b.mean })
	top := float64(y.cells - 1)
	previous, heading, wasInside := math.NaN(), 0.0, true
	for i, h := range t.rows {
		inside := h >= -0.5 && h <= top+0.5
		row := min(max(math.Round(h), 0), top)
		switch {
		case inside && (h-previous)*heading < 0 && math.Abs(h-previous) < stickiness:
			row = previous
		case inside, math.IsNaN(h):
		case wasInside:
			exits = append(exits, exit{i, h > 0})
		default:
			if next := t.rows[min(i+1, len(t.rows)-1)]; !(next >= -0.5 && next <= top+0.5) {
				row = math.NaN()
			}
		}
		if math.Abs(row-previous) >= 1 {
			heading = row - previous
		}
		t.rows[i], previous, wasInside = row, row, inside || math.IsNaN(h)
	}
	// Lines that start from one value are seen to, however fast they part.
	t.entry = t.rows[0]
	if y.dots > 1 { // x starts in the second dot of the first cell
		t.entry = t.rows[1]
	}
	if len(t.Points) > 0 && !math.IsNaN(t.entry) {
		if row, ok := y.cell(t.Points[0].Y); ok {
			t.entry = float64(row)
		}
	}
	if y.dots > 1 {
		t.rows[0] = t.entry
	}
	return exits
}

// path returns the rows as asciigraph wants them. It draws in column i the way
// from value i to value i + 1, so column i is given rows i − 1 and i.
func (t *trace) path() []float64 { return append([]float64{t.entry}, t.rows...) }

// passes reports whether the line, on its way from the column before, takes in a row of this one.
func (t *trace) passes(column, row int) bool {
	from, to, r := t.rows[max(column-1, 0)], t.rows[column], float64(row)
	return r == to || (r-from)*(to-r) > 0
}

// level reports whether the line runs straight through a cell and its neighbours.
func (t *trace) level(column, row int) bool {
	return column >= 2 && column+1 < len(t.rows) &&
		!slices.ContainsFunc(t.rows[column-2:column+2], func(r float64) bool { return r != float64(row) })
}

// A spike is an extreme that stands spikeRows clear of the extremes of the
// spikeReach columns on either side. Steady noise never does.
const (
	spikeRows  = 2
	spikeReach = 4
)

// spikes calls draw for every step from the tip of each spike to the line.
func (t *trace) spikes(y scale, draw func(column, row int)) {
	if t.Role.IsLane() {
		t.spikesToward(1, y, func(b bin) float64 { return b.high }, draw)
		t.spikesToward(-1, y, func(b bin) float64 { return b.low }, draw)
	}
}

// spikesToward finds the spikes that point up if the sign is 1, and down if it is -1.
func (t *trace) spikesToward(sign float64, y scale, extreme func(bin) float64, draw func(column, row int)) {
	if !slices.ContainsFunc(t.bins, func(b bin) bool { return extreme(b) != b.mean }) {
		return
	}
	tips, row := t.heights(y, extreme), float64(y.dots)
	reach := spikeReach * min(y.dots, dotsAcross)
	for i, tip := range tips {
		tip = min(max(tip, 0), float64(y.cells-1))
		alone := sign*(tip-t.rows[i]) >= spikeRows*row && (i >= min(y.dots, dotsAcross) || sign > 0) // a start from 0 is no dip
		for j := max(i-reach, 0); alone && j <= min(i+reach, len(tips)-1); j++ {
			// A spike may straddle two columns; the higher one stands for it.
			switch lead := sign * (tips[i] - tips[j]); j {
			case i:
			case i - 1, i + 1:
				alone = !(lead < 0) && !(sign*(tip-t.rows[j]) < row)
			default:
				alone = !(lead < spikeRows*row)
			}
		}
		for at := math.Round(tip); alone && at != t.rows[i]; at -= sign {
			draw(i, int(at))
		}
	}
}

// scatter calls draw for each point that is in range.
func (t *trace) scatter(x, y scale, draw func(column, row int)) {
	for _, p := range t.Points {
		if column, row, ok := cellOf(p, x, y); ok {
			draw(column, row)
		}
	}
}

func cellOf(p plot.Point, x, y scale) (column, row int, ok bool) {
	column, okX := x.cell(p.X)
	row, okY := y.cell(p.Y)
	return column, row, okX && okY
}

// lastBefore returns the last column, up to this one, in which the line is drawn, or -1.
func (t *trace) lastBefore(column int) int {
	for column >= 0 && math.IsNaN(t.rows[column]) {
		column--
	}
	return column
}
