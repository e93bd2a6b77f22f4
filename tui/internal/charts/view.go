package charts

import (
	"slices"

	"driftscope/core"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// auto leaves the charts to the size of the window.
const auto = "auto"

// State is the deck's part of the explorer's view.
func (d *Deck) State() presets.View {
	v := presets.View{
		Charts: []string{auto}, Focus: d.focus, Full: catalogue.Bool(d.Full), XScale: "linear", YRange: "all",
		Smooth: catalogue.Number(d.Smooth), Spread: catalogue.Bool(d.Spread), Lemmas: catalogue.Bool(d.Lemmas), Projector: catalogue.Bool(d.Projector),
	}
	if d.chosen != nil {
		v.Charts = slices.Clone(d.chosen)
	}
	if d.LogX {
		v.XScale = "log"
	}
	if d.Recent {
		v.YRange = "recent"
	}
	var logs []catalogue.Value
	kinds := []string{gradNorm, drift, batch, gap, estimator, core.Step.Name, noise, variance, guarantee, companion}
	for _, kind := range including(kinds, slices.Concat(d.asked(), d.chosen, []string{d.focus})...) {
		if kind != landscape && d.wantsLog(kind) {
			logs = append(logs, presets.Text(kind))
		}
	}
	v.LogY = catalogue.List(logs...)
	return v
}

// Apply changes what a view names.
func (d *Deck) Apply(v presets.View) {
	if len(v.Charts) > 0 {
		d.Choose(v.Charts)
	}
	if v.Focus != "" {
		d.focus = v.Focus
	}
	if full, ok := v.Full.Bool(); ok && full != d.Full {
		if d.Full = full; full && v.Focus == "" && !slices.Contains(d.shown(), d.focus) {
			d.focus = d.shown()[0]
		}
	}
	if v.XScale != "" {
		d.LogX = v.XScale == "log"
	}
	if v.YRange != "" {
		d.Recent = v.YRange == "recent"
	}
	if smooth, ok := v.Smooth.Number(); ok {
		d.Smooth = smooth
	}
	if spread, ok := v.Spread.Bool(); ok {
		d.Spread = spread
	}
	if projector, ok := v.Projector.Bool(); ok {
		d.Projector = projector
	}
	if lemmas, ok := v.Lemmas.Bool(); ok {
		d.Lemmas = lemmas
	}
	logs, listed := v.LogY.List()
	switch {
	case listed:
		d.logs, d.yScale = map[string]bool{}, "linear"
		for _, name := range logs {
			kind, _ := name.Text()
			d.logs[kind] = true
		}
	case v.YScale != "":
		d.logs, d.yScale = map[string]bool{}, v.YScale
	}
}
