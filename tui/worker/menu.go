package worker

import (
	"slices"

	"driftscope/core"
	"driftscope/presets"
)

// A Menu is the methods, schedules or noises that the user is trying, each from the same iteration.
// However many are tried, they leave one event, and one step to undo.
type Menu struct {
	Ticket  Ticket // of the command that opened it
	Lane    int
	From    int // the iteration from which each choice runs
	Choices []presets.Choice
	At      int // the one being tried. If it cannot run, the run is as it was
}

// Next is the nearest choice in a direction, 1 or −1, that can run and is wanted. The list wraps around.
func (m *Menu) Next(direction int, wanted func(presets.Choice) bool) int {
	n := len(m.Choices)
	for step := 1; step < n; step++ {
		if i := (m.At + direction*step + n) % n; m.Choices[i].Refusal == "" && wanted(m.Choices[i]) {
			return i
		}
	}
	return m.At
}

// Present is the choice that was in force when the menu opened.
func (m *Menu) Present() int {
	return slices.IndexFunc(m.Choices, func(c presets.Choice) bool { return c.Present })
}

// trying is a session's open menu.
type trying struct {
	*Menu
	at      int    // as change takes it
	movedBy Ticket // the menu's latest command
	tried   bool   // the last step to undo is the menu's
	ghosts  [][]*core.Point
}

// OpenMenu makes a swap of the method, the schedule or the noise, as Swap does, and lists the
// other choices in the frames that follow.
func (w *Worker) OpenMenu(swap presets.Swap, lane, at int) Ticket {
	return w.onRun(func(s *session) error {
		if at == Now || at > s.position() {
			at = s.position()
		}
		menu, before := &Menu{Ticket: s.current, Lane: lane}, s.branch.built
		err := s.change(at, func(built *presets.Built, k int) []presets.Assignment {
			choices, remark := built.Choices(swap, lane, k)
			if s.remark(remark, false); len(choices) == 0 {
				return nil
			}
			menu.From, menu.Choices = k, choices
			menu.At = menu.Present()
			menu.At = menu.Next(swap.Direction(), func(presets.Choice) bool { return true })
			return choices[menu.At].Set
		})
		if s.trying = (trying{}); err == nil && menu.Choices != nil {
			s.trying = trying{Menu: menu, at: at}
			s.noteTry(before)
		}
		return err
	})
}

// Try replays the run with another of the open menu's choices, which pick gives the index of.
func (w *Worker) Try(pick func(*Menu) int) Ticket {
	return w.onRun(func(s *session) error {
		t := &s.trying
		if t.Menu == nil {
			return nil
		}
		menu := *t.Menu // frames hold the old one
		if menu.At = pick(t.Menu); menu.At == t.At {
			return nil
		}
		if t.tried {
			if err := s.takeBack(); err != nil {
				return err
			}
		}
		before := s.branch.built
		var err error
		if set := menu.Choices[menu.At].Set; len(set) > 0 {
			err = s.change(t.at, func(*presets.Built, int) []presets.Assignment { return set })
		}
		t.Menu = &menu
		s.noteTry(before)
		return err
	})
}

func (s *session) noteTry(before *presets.Built) {
	t := &s.trying
	if t.movedBy, t.tried = s.current, s.branch.built != before; !t.tried {
		return
	}
	// The run that was left may not have been replayed to its end since, so the first ghosts serve throughout.
	if t.ghosts == nil {
		t.ghosts = s.branch.ghosts
	}
	s.branch.ghosts = t.ghosts
}
