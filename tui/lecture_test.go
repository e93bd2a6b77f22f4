package tui

import (
	"math/rand/v2"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"driftscope/presets"
)

func TestARecordingReplaysItsCaptionsAndViews(t *testing.T) {
	t.Parallel()
	term := play(t, halted).see("press a key").press("X", "tab", "P", "C").see("Caption at 1,000", "replaces the caption")
	term.press("ctrl+u").enter("Mine.").press("enter").see("▌ Mine.").lose("schedule").see(`1 ━━ sgd +2 ━━ nsgdm +3 ━━ nstorm`)
	term.press("home", "C").enter("First.").press("enter").see("1/2 First.").press("esc").see("Mine.")
	saved, live := term.worker.Scenario(), term.screen()
	events := saved.Events()
	if view := events[len(events)-1].View; view.XScale != "log" || view.Lane != 2 || view.XAxis != "" || !view.Cursor.IsZero() {
		t.Errorf("the last event's view is %+v", view)
	}
	play(t, string(saved.TOML(""))).until(live, func(screen string) bool { return screen == live })
}

func TestAViewOutlivesARestartInTheRecordingToo(t *testing.T) {
	t.Parallel()
	term := play(t, halted).see("press a key").press("x").see("oracle calls").press("ctrl+r")
	term.until("the view at iteration 0", func(string) bool {
		first := term.worker.Scenario().Events()[0]
		return first.At == 0 && first.View.XAxis == "calls"
	})
}

// The presenter's views are drawn at sizes that they were never told of, while followers come and go.
func TestRandomLecture(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(*pressSeed, 1))
	keys := []string{"esc", "esc", "esc", "esc", "enter", "down", "down", "pgdown"}
	for _, g := range keyTable() {
		for _, b := range g.bindings {
			keys = append(keys, b.keys...)
		}
	}
	checked := []tea.ProgramOption{tea.WithoutRenderer(), tea.WithFilter(func(model tea.Model, msg tea.Msg) tea.Msg {
		if m := model.(*Model); m.Following() && !t.Failed() {
			if flaw := flaw(m); flaw != "" {
				t.Errorf("at %d×%d: %q", m.width, m.height, flaw)
			}
		}
		if key, ok := msg.(tea.KeyPressMsg); ok && key.String() == "q" {
			return nil
		}
		return msg
	})}
	lecture := NewLecture()
	forkable := func(s *presets.Scenario) bool { return len(s.Lanes())%2 == 1 }
	room := []*terminal{start(t, setup{Options: Options{Present: lecture}, forkable: forkable, width: 120, height: 40, program: checked}, halted)}
	for _, ascii := range []bool{false, true} {
		room = append(room, start(t, setup{Options: Options{Follow: lecture, ASCII: ascii}, program: checked}, halted))
	}
	for range *presses / 2 {
		visitor, key := room[1+random.IntN(2)], keys[random.IntN(len(keys))]
		switch n := random.IntN(10); {
		case n < 6:
			room[0].press(key)
		case n < 8:
			visitor.program.Send(tea.WindowSizeMsg{Width: 40 + random.IntN(140), Height: 14 + random.IntN(40)})
		case visitor.model.Following():
			visitor.press(key)
		default:
			visitor.press("esc", "esc", "F")
		}
		time.Sleep(time.Millisecond)
	}
}

func TestQuittingAsksWhileAnyoneFollows(t *testing.T) {
	t.Parallel()
	lecture := NewLecture()
	presenter := start(t, setup{Options: Options{Present: lecture}}, halted).see("press a key")
	start(t, setup{Options: Options{Follow: lecture}}, halted).see("Half way")
	presenter.see("1 follow").press("q").see("end the lecture for 1 follower").press("n").lose("end the lecture")
	<-presenter.press("q", "y").ended
}

func TestQuittingAsksWhileARuleIsUnfinished(t *testing.T) {
	t.Parallel()
	s := paused(t, setup{}).press("W").see("ctrl\\+s").enter("# mine").press("esc").lose("ctrl\\+s")
	<-s.press("q").see("lose the rule").press("y").ended
}
