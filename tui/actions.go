package tui

import (
	"slices"

	"driftscope/core"
	"driftscope/internal/worker"
	"driftscope/presets"
	"driftscope/tui/internal/theme"
)

// now is the place of the cursor when there is none.
const now = worker.Now

func (m *Model) hurry(faster bool) {
	if faster {
		m.worker.Faster()
	} else {
		m.worker.Slower()
	}
}

// swap changes a setting at the cursor, which then goes: the fork is the new present.
func (m *Model) swap(kind presets.Swap) {
	m.worker.Swap(kind, m.scene.Selected, m.scene.Cursor)
	m.scene.Cursor = now
}

func (m *Model) undo() {
	m.worker.Undo()
	m.scene.Cursor = now
}

func (m *Model) moveCursor(columns int) { m.putCursor(m.deck.CursorMoved(columns)) }

func (m *Model) putCursor(k int) { m.scene.Cursor = k }

func (m *Model) selectLane(by int) {
	n := len(m.scene.Frame.Lanes)
	m.scene.Selected, m.browsing = (m.scene.Selected+by+n)%n, true
}

func (m *Model) hideLane() { m.scene.Hidden[m.scene.Selected] = !m.scene.Hidden[m.scene.Selected] }

// addLane adds the first method of the catalogue that is not racing yet.
func (m *Model) addLane() {
	m.worker.Rewrite(func(s *presets.Scenario) (*presets.Scenario, error) {
		methods, lanes := presets.Methods(), s.Lanes()
		i := slices.IndexFunc(methods, func(e presets.Entry) bool {
			return !slices.ContainsFunc(lanes, func(l presets.Lane) bool { return l.Method == e.Name })
		})
		return s.AddLane(methods[max(i, 0)].Name)
	})
}

func (m *Model) duplicateLane() {
	lane := m.scene.Selected
	m.worker.Rewrite(func(s *presets.Scenario) (*presets.Scenario, error) { return s.DuplicateLane(lane) })
}

func (m *Model) removeLane() {
	lane := m.scene.Selected
	m.worker.Rewrite(func(s *presets.Scenario) (*presets.Scenario, error) { return s.RemoveLane(lane) })
}

// followLanes selects a lane that has just been added. Lanes may have changed
// places, so none stays hidden.
func (m *Model) followLanes(before int) {
	s := m.scene
	if n := len(s.Frame.Lanes); n != before {
		s.Hidden = [core.MaxLanes]bool{}
		if n == before+1 {
			s.Selected = n - 1
		}
	}
}

func (m *Model) toggleChart(name string) {
	if m.panel != nil { // it hides the charts
		m.mapped = false
		m.closePanel()
		if m.deck.Shows(name) {
			return
		}
	}
	if !m.deck.Toggle(name) {
		m.notify("That is the last chart. Show another first.")
	}
}

func (m *Model) toggleMedian() {
	m.scene.Median = !m.scene.Median
	m.remarkOnOneTrial()
}

func (m *Model) toggleSpread() {
	if m.deck.Spread = !m.deck.Spread; m.deck.Spread {
		m.notify("Shading the selected lane from its least trial to its greatest.")
	}
	m.remarkOnOneTrial()
}

func (m *Model) remarkOnOneTrial() {
	if m.scene.Frame.Scenario.Trials() == 1 {
		m.notify("There is only one trial. Press e to ask for more.")
	}
}

func (m *Model) toggleMono() {
	mode := m.scene.Theme.Mode
	mode.Mono = !mode.Mono
	m.scene.Theme = theme.New(mode)
}
