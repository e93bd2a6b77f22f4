package charts

import (
	"math"
	"slices"

	"driftscope/core"
	"driftscope/tui/worker"
)

// defaults are the charts that a deck shows unless others are chosen: two, or in a large room as many
// as five, though none of the extra ones for a constant.
func (d *Deck) defaults() []int {
	kinds := []int{gradNorm, drift}
	if d.width < 3*roomyWidth || d.height < 28 || d.Full {
		return kinds
	}
	if f := d.scene.Frame; d.varying.frame != f {
		d.varying.frame = f
		d.varying.kinds = slices.DeleteFunc([]int{batch, gap, estimator}, func(kind int) bool {
			return kind != gap && !slices.ContainsFunc(f.Lanes, func(l worker.Lane) bool { return varies(l.History, kind) })
		})
	}
	return append(kinds, d.varying.kinds...)
}

// varies reports whether a chart would show more than a level line. A first batch of its own size does not count.
func varies(history []*core.Point, kind int) bool {
	if kind == estimator { // it is a constant only at 0, which can be told from the first point
		return slices.ContainsFunc(history, func(p *core.Point) bool { return p.Stat(core.EstimatorError).Max > 0 })
	}
	metric := catalogue[kind].metric
	return len(history) > 2 && slices.ContainsFunc(history[2:], func(p *core.Point) bool {
		low, high := p.Extremes(metric)
		first := history[1].Stat(metric).Mean
		return math.Abs(low-first) > 0 || math.Abs(high-first) > 0
	})
}

// negative reports whether a visible lane has had a value of f, or of a gap, that is below 0 by more than rounding.
func (d *Deck) negative(metric core.Metric) bool {
	s := d.scene
	if !metric.IsGap() || !s.Ready() {
		return false
	}
	return slices.ContainsFunc(s.Order(), func(lane int) bool {
		history := s.Frame.Lanes[lane].History
		return slices.ContainsFunc(history, func(p *core.Point) bool {
			return s.Value(p, metric) < -1e-6*math.Abs(s.Value(history[0], metric))
		})
	})
}
