package tui

import (
	"fmt"

	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// followCompanion has the worker compute the companion for as long as its chart is chosen.
func (m *Model) followCompanion() {
	if shown := m.deck.ShowsCompanion(); shown != m.companion {
		m.companion = shown
		m.worker.FollowCompanion(shown)
	}
}

func (m *Model) toggleLemmas() {
	if !m.watching() { // a panel hides the charts
		m.closePanel()
		m.deck.Lemmas = false
	}
	switch bounded := m.deck.ToggleLemmas(); {
	case m.deck.Lemmas && bounded:
		m.notify("Dashed: what the proof's lemmas allow the selected lane. t has their formulas.")
	case m.deck.Lemmas:
		m.notify("No lemma covers this lane. Those of a normalized method, or of storm, show when it is selected.")
	}
}

// startWithBest starts again with the step and the mix that make the selected lane's bound least.
func (m *Model) startWithBest() {
	s := m.scene
	best := s.Frame.Lanes[s.Selected].Theory.Best
	if best == nil {
		m.notify("No step and mix give this lane a least bound: that takes nsgd, nsgdm or nstorm, and known constants. See t.")
		return
	}
	course := s.Frame.Stage.Lanes[s.Selected]
	key := func(name string) string { return fmt.Sprintf("lane.%d.%s", s.Selected+1, name) }
	set := func(name string, value catalogue.Value) presets.Assignment {
		return presets.Assignment{Key: key(name), Value: value}
	}
	settings := []presets.Assignment{
		set("method", presets.Text(s.Frame.Settings.Lanes()[s.Selected].Method)), set("schedule", presets.Text("constant")),
		set("step", catalogue.Number(best.Step)), set("mix", catalogue.Number(best.Mix)),
		set("step_scale", catalogue.Value{}), set("mix_scale", catalogue.Value{}),
	}
	// The bound counts on the old schedule's first batch. A word, such as "full", stays as it is.
	if _, isWord := s.Frame.Settings.Get(key("first_batch")).Text(); !isWord && course.FirstBatch > max(1, course.Batch) {
		settings = append(settings, set("first_batch", catalogue.Number(course.FirstBatch)))
	}
	m.worker.StartWith(settings)
	s.Cursor = now
}
