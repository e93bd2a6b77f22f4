package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"driftscope/presets"
)

// A binding is a row of the one table behind the keys, the help, the footer and docs/keys.md.
type binding struct {
	keys  []string // as bubbletea names them
	names string   // of the action of each key, parted by spaces; keys that do the same repeat a name
	label string   // as the help shows them, if not the keys themselves
	does  string
	run   action
}

// name is that of the i-th key's action.
func (b *binding) name(i int) string { return strings.Fields(b.names)[i] }

// An action handles the i-th key of its binding.
type action func(m *Model, i int) tea.Cmd

type group struct {
	title    string
	bindings []binding
	steers   bool // its keys also end a scenario's pause
	anyTime  bool // its keys work before there is a run
}

func keys(names ...string) []string { return names }

// do is the action of a binding with one meaning and nothing to wait for.
func do(f func(*Model)) action { return func(m *Model, _ int) tea.Cmd { f(m); return nil } }

// each gives every key of a binding its own value.
func each[T any](f func(*Model, T), values ...T) action {
	return func(m *Model, i int) tea.Cmd { f(m, values[i]); return nil }
}

// opens is the action of a key that opens a panel.
func opens(f func(*Model) tea.Cmd) action { return func(m *Model, _ int) tea.Cmd { return f(m) } }

// digitCharts are the charts that the keys 0 to 9 show and hide.
var digitCharts = []string{"companion", "grad_norm", "drift", "batch", "gap", "estimator_error", "step", "noise_level", "variance", "guarantee"}

func keyTable() []group {
	swap := (*Model).swap
	return []group{
		{title: "Run", bindings: []binding{
			{keys("space"), "pause", "", "pause and resume", do(func(m *Model) { m.worker.TogglePause() })},
			{keys("."), "step", "", "one update", do(func(m *Model) { m.worker.Step() })},
			{keys("+", "=", "-"), "faster faster slower", "+ -", "faster (to flat out), slower", each((*Model).hurry, true, true, false)},
			{keys("r"), "replay", "", "replay, with your changes", do(func(m *Model) { m.worker.Replay() })},
			{keys("ctrl+r"), "reset", "", "start again without them", do(func(m *Model) { m.worker.Reset() })},
			{keys("enter"), "next-caption", "", "skip to the next caption", do((*Model).nextCaption)},
			{keys(">", "<"), "next-scenario previous-scenario", "", "next, previous in the playlist", each((*Model).skip, 1, -1)},
		}},
		{title: "Change, in mid-run", steers: true, bindings: []binding{
			{keys("m", "M"), "methods previous-method", "", "try the methods, from the next or the previous", choose(presets.MethodMenu)},
			{keys("s", "S"), "schedules previous-schedule", "", "try the schedules", choose(presets.ScheduleMenu)},
			{keys("n", "N"), "noises previous-noise", "", "try the noises", choose(presets.NoiseMenu)},
			{keys("b", "B"), "lower-b raise-b", "", "lower, raise the noise's B", each(swap, presets.LowerB, presets.RaiseB)},
			{keys("g", "G"), "lower-g raise-g", "", "lower, raise G (or sigma)", each(swap, presets.LowerG, presets.RaiseG)},
			{keys("[", "]"), "lower-step raise-step", "", "lower, raise the step", each(swap, presets.LowerStep, presets.RaiseStep)},
			{keys("U"), "race-unchanged", "", "race the change against its ghost, from the start", do(func(m *Model) { m.worker.RaceGhost() })},
			{keys("A"), "tune", "", "tune the selected lane; again: cancel", opens((*Model).tune)},
			{keys("O"), "best-settings", "", "restart with the step and mix of the least bound", do((*Model).startWithBest)},
		}},
		{title: "Lanes", bindings: []binding{
			{keys("tab", "shift+tab"), "next-lane previous-lane", "tab", "select the next; shift: previous", each((*Model).selectLane, 1, -1)},
			{keys("up", "down"), "lane-above lane-below", "↑ ↓", "select in the table", each((*Model).selectRow, -1, 1)},
			{keys("h"), "hide-lane", "", "hide or show", do((*Model).hideLane)},
			{keys("a"), "add-lane", "", "add one, and restart", do((*Model).addLane)},
			{keys("d"), "duplicate-lane", "", "duplicate it, and restart", do((*Model).duplicateLane)},
			{keys("D"), "remove-lane", "", "remove it, and restart", do((*Model).removeLane)},
		}},
		{title: "Time travel", bindings: []binding{
			{keys("left", "right"), "back forward", "← →", "move the cursor, or click; a change there forks the run", each((*Model).moveCursor, -1, 1)},
			{keys("shift+left", "pgup", "shift+right", "pgdown"), "far-back far-back far-forward far-forward", "pgup pgdn", "the same, in strides", each((*Model).moveCursor, -10, -10, 10, 10)},
			{keys("home", "end"), "start present", "", "to the start, to the present", each((*Model).putCursor, 0, now)},
			{keys("esc"), "close", "", "to the present; close a view", do((*Model).back)},
			{keys("u"), "undo", "", "undo the last change", do((*Model).undo)},
		}},
		{title: "Views", bindings: []binding{
			{keys("e"), "edit", "", "edit any setting", opens((*Model).edit)},
			{keys("W"), "write-method", "", "write a method, from the lane's rule", opens((*Model).writeMethod)},
			{keys("t"), "theory", "", "theory of the selected lane", opens((*Model).showTheory)},
			{keys("R"), "rates", "", "rates: sweep over horizons", opens((*Model).showRates)},
			{keys("H"), "map", "", "map: where each lane is stable", opens((*Model).showMap)},
			{keys("I"), "diagnose", "", "diagnose the noise and smoothness", opens((*Model).showDiagnosis)},
			{keys("l"), "landscape", "", "landscape, with the paths", do((*Model).toggleLandscape)},
			{keys("C"), "caption", "", "add a caption here, or edit it", opens((*Model).caption)},
			{keys("P"), "projector", "", "for a projector: charts and caption", do((*Model).toggleProjector)},
			{keys("w"), "save", "", "save the scenario as played", opens((*Model).save)},
			{keys("E"), "export", "", "export the charts: CSV or figure", opens((*Model).export)},
		}},
		{title: "Charts", bindings: []binding{
			{keys("1", "2", "3"), "gradient-chart drift-chart batch-chart", "", "gradient norm, drift, batch", each((*Model).toggleChart, digitCharts[1:4]...)},
			{keys("4", "5", "6"), "gap-chart estimator-chart step-chart", "", "gap (the loss), estimator error, step", each((*Model).toggleChart, digitCharts[4:7]...)},
			{keys("7", "8", "9"), "noise-chart variance-chart guarantee-chart", "", "noise level, variance, guarantee", each((*Model).toggleChart, digitCharts[7:]...)},
			{keys("0"), "companion-chart", "", "STORM's distance to its companion", each((*Model).toggleChart, digitCharts[:1]...)},
			{keys("K"), "lemmas", "", "lemmas of the selected lane", do((*Model).toggleLemmas)},
			{keys("c"), "next-chart", "", "focus the next chart", do(func(m *Model) { m.deck.FocusNext() })},
			{keys("f"), "full-screen", "", "full screen", do(func(m *Model) { m.deck.ToggleFull() })},
			{keys("y"), "log-y", "", "linear or log y", do((*Model).toggleLogY)},
			{keys("Y"), "recent-y", "", "fit y to the recent part of the run", do(func(m *Model) { m.deck.Recent = !m.deck.Recent })},
			{keys("z"), "smooth", "", "smooth: lightly, strongly, not at all", do((*Model).cycleSmoothing)},
			{keys("x"), "x-axis", "", "x: iterations, calls or epochs", do(func(m *Model) { m.scene.NextXAxis() })},
			{keys("X"), "log-x", "", "linear or log x", do(func(m *Model) { m.deck.LogX = !m.deck.LogX })},
			{keys("v"), "median", "", "mean or median of the trials", do((*Model).toggleMedian)},
			{keys("V"), "spread", "", "spread of the selected lane", do((*Model).toggleSpread)},
		}},
		{title: "Explorer", anyTime: true, bindings: []binding{
			{keys("T"), "tour", "", "the tour", do((*Model).startTour)},
			{keys("p"), "presets", "", "presets", opens((*Model).pick)},
			{keys("F"), "follow", "", "leave the presenter, or follow again", opens((*Model).toggleFollowing)},
			{keys("o"), "mono", "", "colour or mono", do((*Model).toggleMono)},
			{keys("L"), "style", "", "curves in fine dots or in lines", do((*Model).toggleStyle)},
			{keys(":"), "find", "", "find anything: adam, lr 0.01, open FILE", opens(func(m *Model) tea.Cmd { return m.find() })},
			{keys("?"), "help", "", "this help", opens((*Model).help)},
			{keys("q"), "quit", "q ctrl+c", "quit; ctrl+z suspends", opens((*Model).quit)},
		}},
	}
}
