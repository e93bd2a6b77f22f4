package charts

import "slices"

// ShowsCompanion reports whether the companion's chart is chosen, or has the full screen.
func (d *Deck) ShowsCompanion() bool {
	return slices.Contains(d.chosen, companion) || d.Full && d.focus == companion
}

// ToggleLemmas draws the lemmas, or stops. If no chart that the selected lane's lemmas bound is
// shown, those charts are. It reports whether that lane has any lemma to draw.
func (d *Deck) ToggleLemmas() bool {
	var bounded []int
	for _, lemma := range d.scene.Frame.Lanes[d.scene.Selected].Theory.Lemmas {
		if kind := slices.IndexFunc(catalogue[:], func(e entry) bool { return e.metric == lemma.Metric }); kind != companion {
			bounded = append(bounded, kind)
		}
	}
	if d.Lemmas = !d.Lemmas; d.Lemmas && bounded != nil && !slices.ContainsFunc(d.tiles(), func(t tile) bool { return slices.Contains(bounded, t.kind) }) {
		d.chosen, d.Full = append([]int{gradNorm}, bounded...), false
	}
	return bounded != nil
}
