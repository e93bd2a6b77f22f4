// Package charts is the explorer's deck of live charts: which are shown, how
// they share the room, and what each one draws.
package charts

import (
	"slices"

	"driftscope/core"
	"driftscope/internal/render/plot"
	"driftscope/internal/study/report"
	"driftscope/tui/internal/scene"
	"driftscope/tui/worker"
)

// A chart's kind is its name in a scenario's [view] table: that of any metric, or of one of three studies.
var (
	gradNorm  = core.GradNorm.Name
	drift     = core.Drift.Name
	batch     = core.BatchSize.Name
	gap       = core.Gap.Name
	estimator = core.EstimatorError.Name
	noise     = core.NoiseLevel.Name
	companion = core.Companion.Name
)

const (
	variance  = report.Variance
	guarantee = report.Guarantee
	landscape = report.Landscape
)

// A Deck shows some of the charts side by side, on one x axis.
type Deck struct {
	LogX      bool
	Lemmas    bool    // draw those of the selected lane
	Spread    bool    // shade the range of the selected lane's trials
	Full      bool    // show the focused chart alone
	Projector bool    // show two charts at most
	Recent    bool    // fit the y axes to the recent part of the run
	Smooth    float64 // the share of the x axis over which curves are averaged

	// Landscape draws the chart of that name, in the room that [Deck.LandscapeSize] gives.
	Landscape func(focused bool) []string

	scene         *scene.Scene
	chosen        []string        // nil until the user or the scenario chooses; then the room decides
	logs          map[string]bool // the y scales that were chosen
	yScale        string          // of the other charts: "log", "linear", or "" for their usual ones
	focus         string
	focusShown    bool
	width, height int

	varying struct { // the extra charts that have something to show in a frame
		frame *worker.Frame
		kinds []string
	}
	drawn  []tile       // as last drawn, for the mouse
	buffer []plot.Point // holds the series of the chart being drawn
}

// New returns the usual deck.
func New(s *scene.Scene) *Deck { return &Deck{scene: s, focus: gradNorm, logs: map[string]bool{}} }

// SetSize gives the deck its room.
func (d *Deck) SetSize(width, height int) { d.width, d.height = width, height }

// Choose shows the charts with these names, in this order.
func (d *Deck) Choose(names []string) {
	d.chosen = nil
	for _, name := range names {
		if name != auto && !slices.Contains(d.chosen, name) {
			d.chosen = append(d.chosen, name)
		}
	}
}

// metric is what a chart draws, or the zero Metric if the run lacks it. The guarantee's chart follows
// the selected lane's theorem.
func (d *Deck) metric(kind string) core.Metric {
	s := d.scene
	if !s.Ready() {
		return report.MetricOf(kind, core.BuiltIn())
	}
	if main := s.Frame.Lanes[s.Selected].Theory.Main; kind == guarantee && main != nil {
		return main.Metric
	}
	if kind == gradNorm {
		return s.Gradient()
	}
	return report.MetricOf(kind, s.Frame.Built.Plan.Metrics)
}

// wantsLog is the y scale that was asked for, or else the chart's usual one.
func (d *Deck) wantsLog(kind string) bool {
	if log, chosen := d.logs[kind]; chosen {
		return log
	}
	m := d.metric(kind)
	return d.yScale == "log" || d.yScale == "" && !m.IsZero() && report.UsuallyLog(m)
}

func (d *Deck) negative(kind string) bool {
	return d.scene.Ready() && Curves(d.scene).GoesNegative(d.metric(kind))
}

// logY is as the user asked, except that a logarithmic axis could not show a negative value.
func (d *Deck) logY(kind string) bool {
	return d.wantsLog(kind) && !d.negative(kind)
}

// shown leaves out a metric that the run has lost, as it may with a change of problem.
func (d *Deck) shown() []string {
	if kinds := slices.DeleteFunc(slices.Clone(d.chosen), d.lacks); len(kinds) > 0 {
		return kinds
	}
	return d.defaults()
}

func (d *Deck) lacks(kind string) bool { return d.metric(kind).IsZero() }

func (d *Deck) focused() string {
	if shown := d.shown(); !slices.Contains(shown, d.focus) && (!d.Full || d.lacks(d.focus)) {
		return shown[0]
	}
	return d.focus
}

// Show brings a chart into sight.
func (d *Deck) Show(kind string) {
	if !slices.Contains(d.shown(), kind) {
		d.Toggle(kind)
	}
	d.focus = kind
}

// Toggle shows or hides a chart; on the full screen, it turns to that chart.
// It refuses to hide the last one.
func (d *Deck) Toggle(kind string) bool {
	shown := d.shown()
	switch i := slices.Index(shown, kind); {
	case d.Full:
		d.focus = kind
	case i < 0:
		d.chosen, d.focus, d.focusShown = append(shown, kind), kind, true
	case len(shown) == 1:
		return false
	default:
		d.chosen = slices.Delete(shown, i, i+1)
	}
	return true
}

// FocusNext moves on to the next chart.
func (d *Deck) FocusNext() {
	shown := d.shown()
	d.focus, d.focusShown = shown[(slices.Index(shown, d.focused())+1)%len(shown)], true
}

// ToggleFull gives the focused chart all the room, or gives it back.
func (d *Deck) ToggleFull() { d.focus, d.Full = d.focused(), !d.Full }

// ToggleLogY changes the y axis of the focused chart, or of the one beside the landscape. It refuses if the chart has negative values.
func (d *Deck) ToggleLogY() bool {
	kind := d.focused()
	if tiles := d.tiles(); kind == landscape {
		kind = tiles[min(1, len(tiles)-1)].kind
	}
	if d.negative(kind) {
		return false
	}
	d.logs[kind] = !d.wantsLog(kind)
	return true
}

// Export gives the lanes and the charts that are on screen, each lane with its bounds and without its ghost.
func (d *Deck) Export() report.Curves {
	s := d.scene
	curves := report.Curves{Built: s.Frame.Built, Median: s.Median}
	for i, lane := range s.Frame.Lanes {
		if !s.Hidden[i] {
			curves.Lanes = append(curves.Lanes, report.Curve{Report: lane.Report, Index: i, Label: lane.Label, Theory: lane.Theory})
		}
	}
	for _, t := range d.tiles() {
		curves.Charts = append(curves.Charts, d.described(t.kind))
	}
	return curves
}
