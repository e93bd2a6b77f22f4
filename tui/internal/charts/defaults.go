package charts

import (
	"math"
	"slices"

	"driftscope/core"
	"driftscope/core/theory"
	"driftscope/tui/internal/scene"
	"driftscope/tui/worker"
)

// defaults are the charts that a deck shows unless others are chosen: two, or in a large room as many
// as five, though none of the extra ones for a constant. What the scenario measures comes before the usual.
func (d *Deck) defaults() []string {
	const few, most = 2, 5
	asked := d.asked()
	kinds := including(asked, gradNorm, drift)
	switch {
	case d.Full || d.width < abreastWidth:
		return kinds[:few]
	case d.width < 3*roomyWidth || d.height < 28:
		return kinds[:min(max(len(asked), few), few+1)]
	}
	if f := d.scene.Frame; d.varying.frame != f {
		d.varying.frame = f
		d.varying.kinds = slices.DeleteFunc([]string{batch, gap, estimator}, func(kind string) bool {
			return kind != gap && !slices.ContainsFunc(f.Lanes, func(l worker.Lane) bool { return varies(l.History, d.metric(kind)) })
		})
	}
	kinds = including(kinds, d.varying.kinds...)
	return kinds[:min(len(kinds), most)]
}

// asked names the charts of what the scenario measures: the metric that ranks the lanes, the one with
// a target, a bound of the user's, and its own metrics.
func (d *Deck) asked() (kinds []string) {
	s := d.scene
	if !s.Ready() {
		return nil
	}
	for _, m := range []core.Metric{s.Ranked(), s.Frame.Built.Targeted} {
		switch {
		case m == s.Gradient():
			kinds = including(kinds, gradNorm)
		case !m.IsZero() && scene.HasCurve(m):
			kinds = including(kinds, m.Name)
		}
	}
	if slices.ContainsFunc(s.Frame.Lanes, hasOwnBound) {
		kinds = append(kinds, guarantee)
	}
	return including(kinds, s.OwnMetrics().Names()...)
}

func hasOwnBound(lane worker.Lane) bool {
	return lane.Theory.Main != nil && lane.Theory.Main.ID == theory.OwnID
}

// including is a list with those of some more kinds that it lacks.
func including(kinds []string, more ...string) []string {
	kinds = slices.Clone(kinds)
	for _, kind := range more {
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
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
