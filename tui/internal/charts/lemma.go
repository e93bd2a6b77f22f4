package charts

import (
	"slices"

	"driftscope/core"
)

// ShowsCompanion reports whether the companion's chart is chosen, or has the full screen.
func (d *Deck) ShowsCompanion() bool {
	return slices.Contains(d.chosen, companion) || d.Full && d.focus == companion
}

// ToggleLemmas draws the lemmas, or stops. If no chart that the selected lane's lemmas bound is
// shown, those charts are. It reports whether that lane has any lemma to draw.
func (d *Deck) ToggleLemmas() bool {
	var bounded []string
	for _, lemma := range d.scene.Frame.Lanes[d.scene.Selected].Theory.Lemmas {
		if lemma.Metric != core.Companion {
			bounded = append(bounded, lemma.Metric.Name)
		}
	}
	if d.Lemmas = !d.Lemmas; d.Lemmas && bounded != nil && !slices.ContainsFunc(d.tiles(), func(t tile) bool { return slices.Contains(bounded, t.kind) }) {
		d.chosen, d.Full = append([]string{gradNorm}, bounded...), false
	}
	return bounded != nil
}
