package chart

import (
	"math"

	"driftscope/core/ladder"
	"driftscope/internal/render/plot"
)

// yScale fits the y axis to the traces, which have this many dots to a row.
func (c Chart) yScale(traces []trace, rows, dots int) scale {
	if s, ok := fixed(c.Y, rows); ok {
		return s
	}
	e, runaway, starts := newExtent(c.Y.Log), newExtent(c.Y.Log), newExtent(c.Y.Log)
	for i := range traces {
		switch t := &traces[i]; t.Fit {
		case plot.FitAll:
			t.stretch(&e, c.Recent)
		case plot.FitRunaway:
			t.stretch(&runaway, c.Recent)
		case plot.FitNone:
		}
		if t := &traces[i]; t.Role == plot.Measured && len(t.Points) > 0 {
			starts.add(t.Points[0].Y)
		}
	}
	// A runaway gets enough headroom to be seen leaving.
	headroom := 2.0
	if c.Y.Log {
		headroom = 100
	}
	if !e.empty() {
		runaway.hi = min(runaway.hi, max(e.hi*headroom, e.hi-e.lo))
		runaway.lo = max(runaway.lo, min(e.lo*headroom, -math.Abs(e.hi)))
	}
	if !runaway.empty() && (e.empty() || !c.Recent) {
		e.add(runaway.lo)
		e.add(runaway.hi)
	}
	if e.empty() {
		e.add(1)
	}
	falling := !c.Y.Count && (c.Y.Log || e.lo < 0)
	if c.Y.Log && !starts.empty() {
		falling = !c.Y.Count && starts.hi/e.lo >= e.hi/starts.hi
	}
	lo, hi := e.limits(falling, c.Recent)
	return ruled(scale{log: e.log, lo: lo, hi: hi, cells: rows}, dots, falling)
}

// limits returns the ends of the extent on its axis. Unless asked to be close, it leaves a run
// that has hardly begun some room to move in, and starts a linear axis at 0 if that is near.
func (e extent) limits(falling, close bool) (lo, hi float64) {
	lo, hi, least := e.lo, e.hi, 0.0
	switch size := max(-lo, hi); {
	case e.log && close:
		lo, hi, least = math.Log10(lo), math.Log10(hi), 0.05
	case e.log:
		lo, hi, least = math.Log10(lo), math.Log10(hi), 0.8 // enough for two of the ticks 1, 2, 5
	case size < tiny:
		return 0, 1
	case narrow(lo, hi), !close && hi-lo > size/4:
		lo, hi = min(lo, 0), max(hi, 0)
	default:
		least = size / 100
	}
	if falling {
		return min(lo, hi-least), hi
	}
	return lo, max(hi, lo+least)
}

// ruled widens a y scale until its ticks are evenly spaced on rows. There are few such scales, so it
// seldom changes as data arrive. Rows to spare go below if the values are likely to fall.
func ruled(s scale, dots int, falling bool) scale {
	lo, hi, span := s.lo, s.hi, float64(s.cells-1)
	// A tick stands in the middle of its row, and the dots beyond it can be used.
	overhang := 0.5 - 0.5/float64(dots) + slack
	least := math.Inf(1)
	try := func(step, rowsPerStep float64) {
		unit := step / rowsPerStep
		bottom, top := math.Floor(lo/unit+overhang), math.Ceil(hi/unit-overhang)
		if top-bottom > span || unit >= least*(1-slack) {
			return
		}
		if falling {
			bottom = top - span
		}
		if ticks := math.Floor((bottom+span)/rowsPerStep) - math.Ceil(bottom/rowsPerStep) + 1; ticks < 2 && !(s.log && step == 1) {
			return // one label gives no scale; within a decade there are the ticks 2 and 5
		}
		least, s.lo, s.hi, s.step = unit, bottom*unit, (bottom+span)*unit, step
	}

	near := min(float64(max(s.cells/7, 2)), span)
	step := ladder.Ceil((hi - lo) / (span + 1))
	if s.log {
		step = max(step, 1)
		for perDecade := 2.0; perDecade*(hi-lo) <= span+1; perDecade = math.Ceil(perDecade * 1.2) {
			try(1, perDecade)
		}
		try(3, near)
	}
	for range 8 {
		for _, rows := range []float64{near, math.Floor(near * 1.5), 2 * near} {
			try(step, rows)
		}
		step = ladder.Above(step)
	}
	return s
}

// slack lets log10(1000) count as 3.
const slack = 1e-9
