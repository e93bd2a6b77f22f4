package tui

import (
	"slices"

	"driftscope/core"
	"driftscope/presets"
	"driftscope/presets/catalogue"
	"driftscope/tui/internal/theme"
	"driftscope/tui/worker"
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

// takeCursor gives the iteration at which a change applies. The cursor then goes: the fork is the new present.
func (m *Model) takeCursor() int {
	defer m.putCursor(now)
	return m.scene.Cursor
}

func (m *Model) swap(kind presets.Swap) { m.worker.Swap(kind, m.scene.Selected, m.takeCursor()) }

func (m *Model) undo() {
	m.worker.Undo()
	m.scene.Cursor = now
}

func (m *Model) moveCursor(columns int) { m.putCursor(m.deck.CursorMoved(columns)) }

func (m *Model) putCursor(k int) { m.scene.Cursor = k }

func (m *Model) selectLane(by int) {
	n := len(m.scene.Frame.Lanes)
	m.scene.Selected = (m.scene.Selected + by + n) % n
}

// selectRow is selectLane in the order of the table, which a result sorts.
func (m *Model) selectRow(by int) {
	rows := m.scene.Rows()
	m.scene.Selected = rows[(slices.Index(rows, m.scene.Selected)+by+len(rows))%len(rows)]
}

func (m *Model) hideLane() { m.scene.Hidden[m.scene.Selected] = !m.scene.Hidden[m.scene.Selected] }

// addLane adds the first method of the catalogue that is not racing yet.
func (m *Model) addLane() {
	m.worker.Rewrite(func(s *presets.Scenario) (*presets.Scenario, error) {
		methods, lanes := s.Methods(), s.Lanes()
		i := slices.IndexFunc(methods, func(e catalogue.Entry) bool {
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
	if !m.watching() { // a panel hides the charts
		m.closePanel()
		m.deck.Show(name)
		return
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

func (m *Model) toggleLogY() {
	if !m.deck.ToggleLogY() {
		m.notify("That chart has negative values, which a log axis cannot show.")
	}
}

// cycleSmoothing goes from none to light to strong, and back to none.
func (m *Model) cycleSmoothing() {
	shares := []float64{0.05, 0.15, 0}
	m.deck.Smooth = shares[(slices.Index(shares, m.deck.Smooth)+1)%len(shares)]
}

func (m *Model) toggleMono() { m.setMode(func(mode *theme.Mode) { mode.Mono = !mode.Mono }) }

func (m *Model) toggleStyle() {
	style := "fine"
	switch th := m.scene.Theme; {
	case th.ASCII:
		m.notify("The fine style needs braille characters, which --ascii rules out.")
		return
	case th.Fine():
		style = "lines"
	}
	m.setMode(func(mode *theme.Mode) { mode.Style = style })
}

// back leaves the past, or else closes the landscape.
func (m *Model) back() {
	if !m.scene.InPast() && m.deck.ShowsLandscape() {
		m.deck.ToggleLandscape()
	}
	m.putCursor(now)
}
