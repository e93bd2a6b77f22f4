package tui

import (
	"slices"

	"driftscope/presets"
	"driftscope/tui/worker"
)

// lookingBack reports whether the user, and not a caption, has put the cursor in the past.
func (m *Model) lookingBack() bool { return m.scene.InPast() && m.captions.K() == m.scene.Cursor }

// captionToCome reports whether there is a caption after the one that is due.
func (m *Model) captionToCome() bool {
	if !m.scene.Ready() {
		return false
	}
	_, ok := m.scene.Frame.Narration.Next(m.captions.K())
	return ok
}

// nextCaption takes the cursor to the next caption or, if the run has not come so far, the run.
func (m *Model) nextCaption() {
	f := m.scene.Frame
	switch next, ok := f.Narration.Next(m.captions.K()); {
	case ok && next.K <= f.K:
		m.putCursor(next.K)
	case ok || f.Status == worker.Waiting:
		if m.lookingBack() {
			m.putCursor(now)
		}
		m.worker.NextCaption()
	default:
		m.notify("No caption is to come.")
	}
}

func (m *Model) startTour() {
	m.closePanel()
	for _, s := range slices.Backward(m.playable()) { // a file may have the same name
		if s.Name() == presets.TourPreset {
			m.play(s)
			return
		}
	}
}

// invitation points to the tour, on the screen that the bare program opens with.
func (m *Model) invitation() string {
	th := m.scene.Theme
	if !m.scene.Ready() || m.scene.Frame.Loaded.Name() != presets.DefaultPreset || m.panel != nil || m.options.Present != nil || m.Following() || m.deck.Projector {
		return ""
	}
	return th.Title.Render("New here? Press ") + th.Selected.Render(" T ") + th.Title.Render(" for a one-minute tour.")
}
