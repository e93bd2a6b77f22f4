package tui

import (
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"driftscope/presets"
	"driftscope/presets/catalogue"
	"driftscope/tui/worker"
)

// BenchmarkFrame times a frame at the end of the default preset, where the histories are longest.
// On a busy machine the least time is the one to read.
func BenchmarkFrame(b *testing.B) {
	s, err := presets.Preset(presets.DefaultPreset)
	if err == nil {
		s, err = s.With(presets.Assignment{Key: "view.seconds", Value: catalogue.Number(0.001)})
	}
	if err != nil {
		b.Fatal(err)
	}
	m := rested(b, Options{}, s)
	for _, c := range []struct {
		name, keys    string
		width, height int
	}{
		{"80x24", "", 80, 24}, {"160x45", "", 160, 45}, {"160x45/lines", "L", 160, 45}, {"160x45/landscape", "L l", 160, 45},
		{"160x45/ghost", "l ]", 160, 45},
	} {
		m.Update(tea.WindowSizeMsg{Width: c.width, Height: c.height})
		for key := range strings.FieldsSeq(c.keys) {
			deliver(m, keyNamed(key))
		}
		for f := m.scene.Frame; f.Applied < m.worker.Sent() || f.Status != worker.Finished; f = m.scene.Frame {
			m.Update(m.nextFrame()())
		}
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			var times []time.Duration
			for b.Loop() {
				began, frame := time.Now(), *m.scene.Frame // a new one, so that nothing is remembered of it
				m.Update(&frame)
				m.View()
				times = append(times, time.Since(began))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1e3, "median-ms")
			b.ReportMetric(times[0].Seconds()*1e3, "least-ms")
		})
	}
}
