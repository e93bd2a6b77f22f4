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

// An entry is one of the charts on offer.
type entry struct {
	name   string // in a scenario's [view] table
	title  string
	metric core.Metric
	log    bool
}

// catalogue lists the charts by kind.
var catalogue = [...]entry{
	gradNorm:  {"grad_norm", "gradient norm ‖∇f(x)‖", core.GradNorm, true},
	drift:     {"drift", "drift ‖x−x0‖²", core.Drift, false},
	batch:     {"batch", "batch size", core.BatchSize, true},
	gap:       {"gap", "gap f(x) − f*", core.Gap, true},
	estimator: {"estimator_error", "estimator error ‖v−∇f‖", core.EstimatorError, true},
	step:      {"step", "step γ", core.Step, true},
	noise:     {"noise_level", "noise level √(B²‖x−x0‖²+G²)", core.NoiseLevel, true},
	variance:  {"variance", "oracle variance against drift", core.OracleVariance, false},
	guarantee: {"guarantee", "guarantee", core.MeanGradNorm, true},
	companion: {"companion", "companion ‖x−y‖", core.Companion, true},
	landscape: {name: "landscape"},
}

const (
	gradNorm = iota
	drift
	batch
	gap
	estimator
	step
	noise
	variance
	guarantee
	companion
	landscape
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
	chosen        []int // nil until the user or the scenario chooses; then the room decides
	flipped       [len(catalogue)]bool
	focus         int
	focusShown    bool
	width, height int

	varying struct { // the extra charts that have something to show in a frame
		frame *worker.Frame
		kinds []int
	}
	drawn  []tile       // as last drawn, for the mouse
	buffer []plot.Point // holds the series of the chart being drawn
}

// New returns the usual deck.
func New(s *scene.Scene) *Deck { return &Deck{scene: s} }

// SetSize gives the deck its room.
func (d *Deck) SetSize(width, height int) { d.width, d.height = width, height }

// Choose shows the charts with these names, in this order.
func (d *Deck) Choose(names []string) {
	d.chosen = nil
	for _, name := range names {
		if kind := kindNamed(name); kind >= 0 && !slices.Contains(d.chosen, kind) {
			d.chosen = append(d.chosen, kind)
		}
	}
}

func kindNamed(name string) int {
	return slices.IndexFunc(catalogue[:], func(k entry) bool { return k.name == name })
}

// logY is as the user asked, except that a logarithmic axis could not show a negative f.
func (d *Deck) logY(kind int) bool {
	return catalogue[kind].log != d.flipped[kind] && !d.negative(d.metric(kind))
}

func (d *Deck) shown() []int {
	if d.chosen != nil {
		return d.chosen
	}
	return d.defaults()
}

func (d *Deck) focused() int {
	if shown := d.shown(); !d.Full && !slices.Contains(shown, d.focus) {
		return shown[0]
	}
	return d.focus
}

// Shows reports whether a chart is among those chosen.
func (d *Deck) Shows(name string) bool { return slices.Contains(d.shown(), kindNamed(name)) }

// Toggle shows or hides a chart; on the full screen, it turns to that chart.
// It refuses to hide the last one.
func (d *Deck) Toggle(name string) bool {
	kind, shown := kindNamed(name), slices.Clone(d.shown())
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
	if d.negative(d.metric(kind)) {
		return false
	}
	d.flipped[kind] = !d.flipped[kind]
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
