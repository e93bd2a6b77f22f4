package scene

import (
	"driftscope/presets"
	"driftscope/tui/worker"
)

// digest is what every frame reads of a scenario, worked out once for each.
type digest struct {
	scenario *presets.Scenario
	events   []presets.Event
	starts   []presets.Lane

	// The settings last looked at, and the number of events behind them.
	settings *presets.Scenario
	lanes    []presets.Lane
	fired    int
}

// Show makes a frame the present one, and keeps the selection and the cursor inside it.
func (s *Scene) Show(f *worker.Frame) {
	if f.Run != s.Frame.Run || s.Cursor > f.K {
		s.Cursor = worker.Now
	}
	s.Frame, s.Selected = f, max(min(s.Selected, len(f.Lanes)-1), 0)
	if f.Scenario != s.digest.scenario {
		s.digest = digest{scenario: f.Scenario, events: f.Scenario.Events(), starts: f.Scenario.Lanes()}
	}
}

// Events are the scenario's, whether they have fired or not.
func (s *Scene) Events() []presets.Event { return s.digest.events }

// Settings are those in force at the iteration being looked at.
func (s *Scene) Settings() *presets.Scenario {
	d, k, fired := &s.digest, s.K(), 0
	for fired < len(d.events) && d.events[fired].At <= k {
		fired++
	}
	if d.settings == nil || fired != d.fired {
		d.settings, d.fired = s.Frame.Settings, fired
		if s.InPast() {
			d.settings = d.scenario.At(k)
		}
		d.lanes = d.settings.Lanes()
	}
	return d.settings
}

// Lane names what a lane runs at the iteration being looked at.
func (s *Scene) Lane(lane int) presets.Lane {
	s.Settings()
	return s.digest.lanes[lane]
}

// LaneAtStart names what a lane ran before any event.
func (s *Scene) LaneAtStart(lane int) presets.Lane { return s.digest.starts[lane] }
