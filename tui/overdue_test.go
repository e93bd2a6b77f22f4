package tui

import (
	"errors"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"driftscope/presets"
)

func TestKeysAreAcknowledgedWhileTheWorkerIsBusy(t *testing.T) {
	t.Parallel()
	m := rested(t, Options{}, parse(t, quick))
	m.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	release := make(chan struct{})
	m.worker.Rewrite(func(*presets.Scenario) (*presets.Scenario, error) {
		<-release
		return nil, errors.New("no change")
	})
	for _, want := range []string{"applying.", "applying.."} {
		if deliver(m, keyNamed("+")); !strings.Contains(m.View().Content, want) {
			t.Errorf("no %q in\n%s", want, m.View().Content)
		}
	}
	close(release)
	for m.scene.Frame.Applied < m.worker.Sent() {
		m.Update(m.nextFrame()())
	}
	if screen := m.View().Content; strings.Contains(screen, "applying") {
		t.Errorf("the keys were carried out, and the screen is\n%s", screen)
	}
}
