package chart

import (
	"math"

	"driftscope/core/ladder"
	"driftscope/internal/render/plot"
	"driftscope/internal/render/text"
)

// Values are held within these sizes, so that no sum or difference overflows.
const (
	huge = plot.Huge
	tiny = 1e-300
)

// A scale maps values onto cells 0 … cells − 1.
type scale struct {
	log    bool
	lo, hi float64 // decades, if log
	cells  int
	step   float64 // between ticks, if they have been chosen
	dots   int     // how many of its cells make one of the terminal's, once it is divided
}

// divided returns the same scale with each cell cut into n.
func (s scale) divided(n int) scale {
	// The middle of a cell lies between two dots. The small shift settles which of them shows it.
	unit := (s.hi - s.lo) / float64(s.cells-1)
	overhang, shift := unit*(0.5-0.5/float64(n)), unit*1e-6*float64(n-1)
	return scale{log: s.log, lo: s.lo - overhang - shift, hi: s.hi + overhang - shift, cells: s.cells * n, dots: n}
}

// position returns the cell of v, unrounded and perhaps out of range. A value
// that a logarithmic axis cannot show lies infinitely far below it.
func (s scale) position(v float64) float64 {
	if s.log {
		v = math.Log10(max(v, 0))
	}
	return (v - s.lo) / (s.hi - s.lo) * float64(s.cells-1)
}

// cell returns the cell of v, and whether there is one.
func (s scale) cell(v float64) (int, bool) {
	p := s.position(v) + 0.5 + slack
	if p >= 0 && p < float64(s.cells) {
		return int(p), true
	}
	return 0, false
}

// nearest returns the cell nearest to v.
func (s scale) nearest(v float64) int {
	if p := s.position(v); p > 0 {
		return int(min(p+0.5+slack, float64(s.cells-1)))
	}
	return 0
}

func (s scale) value(cell int) float64 {
	v := s.lo + (s.hi-s.lo)*float64(cell)/float64(s.cells-1)
	if s.log {
		return math.Pow(10, v)
	}
	return v
}

// An extent is the range of the values that an axis could show.
type extent struct {
	log    bool
	lo, hi float64
}

func newExtent(log bool) extent { return extent{log, math.Inf(1), math.Inf(-1)} }

func (e *extent) add(v float64) {
	if math.Abs(v) <= huge && (!e.log || v >= tiny) {
		e.lo, e.hi = min(e.lo, v), max(e.hi, v)
	}
}

func (e extent) empty() bool { return e.lo > e.hi }

// fixed returns the scale that the axis asks for, if it asks for a usable one.
func fixed(a plot.Axis, cells int) (scale, bool) {
	if a.Min == nil || a.Max == nil {
		return scale{}, false
	}
	e := newExtent(a.Log)
	e.add(*a.Min)
	e.add(*a.Max)
	s := scale{log: a.Log, lo: e.lo, hi: e.hi, cells: cells}
	if a.Log {
		s.lo, s.hi = math.Log10(e.lo), math.Log10(e.hi)
	}
	return s, *a.Max > *a.Min && !e.empty() && !narrow(s.lo, s.hi)
}

// narrow reports whether labels could not tell lo from hi.
func narrow(lo, hi float64) bool { return hi-lo <= 1e-4*max(math.Abs(lo), math.Abs(hi))+tiny }

// rounded widens the extent to round numbers, which then seldom change as data arrive.
func (e extent) rounded(cells int) scale {
	if e.empty() {
		return scale{log: e.log, hi: 1, cells: cells}
	}
	if e.log {
		lo := math.Floor(math.Log10(e.lo) + slack)
		return scale{log: true, lo: lo, hi: max(math.Ceil(math.Log10(e.hi)-slack), lo+1), cells: cells}
	}
	lo, hi := min(e.lo, 0), max(e.hi, 0)
	if narrow(lo, hi) {
		return scale{hi: 1, cells: cells}
	}
	step := ladder.Ceil((hi - lo) / 5)
	return scale{lo: math.Floor(lo/step+slack) * step, hi: math.Ceil(hi/step-slack) * step, cells: cells}
}

func (c Chart) xScale(columns int) scale {
	if s, ok := fixed(c.X, columns); ok {
		return s
	}
	e := newExtent(c.X.Log)
	for _, s := range c.Series {
		for _, p := range s.Points {
			e.add(p.X)
		}
	}
	return e.rounded(columns)
}

type tick struct {
	cell  int
	label string
}

// rowsPerTick is the least distance between y labels.
func rowsPerTick(rows int) float64 { return max(2, float64(rows)/9) }

// ticks returns round values at least gap cells apart, from low to high.
func (s scale) ticks(count bool, gap float64) []tick {
	var ticks []tick
	for _, v := range s.tickValues(count, (s.hi-s.lo)*gap/float64(s.cells-1)) {
		if cell, ok := s.cell(v); ok {
			ticks = append(ticks, tick{cell, text.Tick(v, count)})
		}
	}
	return ticks
}

func (s scale) tickValues(count bool, least float64) []float64 {
	step, multiples := ladder.Ceil(least), []float64{1}
	switch {
	case s.log && s.hi-s.lo < 0.7: // too short for 1, 2, 5, and nearly linear
		top := math.Pow(10, s.hi)
		return scale{lo: math.Pow(10, s.lo), hi: top}.tickValues(count, top*(1-math.Pow(10, -least)))
	case s.log && least <= 0.3:
		step, multiples = 1, []float64{1, 2, 5}
	case s.log && least <= 0.4:
		step, multiples = 1, []float64{1, 3}
	case s.step >= 1 || (s.step > 0 && !count):
		step = s.step
	case s.log && least > 2 && least <= 4:
		step = math.Ceil(least)
	case s.log || count:
		step = max(step, 1)
	}
	var values []float64
	for i := math.Floor(s.lo / step); i*step <= s.hi+step*slack; i++ {
		for _, m := range multiples {
			if s.log {
				values = append(values, m*math.Pow(10, i*step))
			} else {
				values = append(values, i*step)
			}
		}
	}
	return values
}

func widest(ticks []tick) int {
	width := 0
	for _, t := range ticks {
		width = max(width, len(t.label))
	}
	return width
}
