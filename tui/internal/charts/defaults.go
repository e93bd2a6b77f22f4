package charts

import (
	"math"
	"slices"

	"driftscope/core"
	"driftscope/tui/worker"
)

// defaults are the charts that a deck shows unless others are chosen: two, or in a large room as many
// as five, though none of the extra ones for a constant. The scenario's own metrics come before the usual ones.
func (d *Deck) defaults() []string {
	const few, most = 2, 5
	kinds := slices.Concat([]string{gradNorm}, d.own(), []string{drift})
	if d.width < 3*roomyWidth || d.height < 28 || d.Full {
		return kinds[:few]
	}
	if f := d.scene.Frame; d.varying.frame != f {
		d.varying.frame = f
		d.varying.kinds = slices.DeleteFunc([]string{batch, gap, estimator}, func(kind string) bool {
			return kind != gap && !slices.ContainsFunc(f.Lanes, func(l worker.Lane) bool { return varies(l.History, d.metric(kind)) })
		})
	}
	kinds = append(kinds, d.varying.kinds...)
	return kinds[:min(len(kinds), most)]
}

// own names the scenario's own metrics that have a curve, the one that ranks the lanes first.
func (d *Deck) own() (kinds []string) {
	if !d.scene.Ready() {
		return nil
	}
	built := d.scene.Frame.Built
	for _, m := range built.Plan.Metrics.Own() {
		switch {
		case !m.Of.IsZero() || m.Name == core.CallsToTarget:
		case m == built.RankBy || m == built.RankBy.Of:
			kinds = slices.Insert(kinds, 0, m.Name)
		default:
			kinds = append(kinds, m.Name)
		}
	}
	return kinds
}

// varies reports whether a chart would show more than a level line. A first batch of its own size does not count.
func varies(history []*core.Point, metric core.Metric) bool {
	if metric == core.EstimatorError { // it is a constant only at 0, which can be told from the first point
		return slices.ContainsFunc(history, func(p *core.Point) bool { return p.Stat(core.EstimatorError).Max > 0 })
	}
	return len(history) > 2 && slices.ContainsFunc(history[2:], func(p *core.Point) bool {
		low, high := p.Extremes(metric)
		first := history[1].Stat(metric).Mean
		return math.Abs(low-first) > 0 || math.Abs(high-first) > 0
	})
}
