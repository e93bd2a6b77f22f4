package charts

import (
	"slices"

	"driftscope/core"
	"driftscope/internal/render/tex"
	"driftscope/tui/internal/scene"
)

// An Offer is a chart that a deck could show.
type Offer struct{ Name, About string }

// Offered lists every chart of the run but the landscape, the scenario's own first.
func (d *Deck) Offered() (offers []Offer) {
	s := d.scene
	kinds := slices.DeleteFunc(d.asked(), func(kind string) bool { return kind == guarantee })
	for _, m := range core.BuiltIn() {
		if scene.HasCurve(m) && !m.OnRequest {
			kinds = including(kinds, m.Name)
		}
	}
	for _, kind := range including(kinds, companion) {
		label, _ := d.metric(kind).Titles(s.Frame.Built.Plan.Problem.Constants)
		offers = append(offers, Offer{kind, tex.Plain(label)})
	}
	return slices.Concat(offers, []Offer{{variance, varianceTitle}, {guarantee, "the selected lane beside its bound"}})
}

const varianceTitle = "oracle variance against drift"
