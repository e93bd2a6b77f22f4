package worker

import (
	"errors"
	"slices"

	"driftscope/presets"
)

// A Menu is the methods, schedules or noises that the user is trying, each from the same iteration.
// However many are tried, they leave one event, and one step to undo.
type Menu struct {
	From    int // the iteration from which each choice runs
	Choices []presets.Choice
	First   string // the one that is tried as the menu opens
}

// trying is a session's open menu.
type trying struct {
	*Menu
	target  target
	at      int    // as change takes it
	name    string // of the choice being tried
	movedBy Ticket // the menu's latest command
	paused  bool   // the run was, as the menu opened
	tried   bool   // the last step to undo is the menu's
}

func menuTarget(menu presets.Menu, lane int) target {
	if menu == presets.NoiseMenu {
		return theNoise
	}
	return laneTarget(lane)
}

func named(choices []presets.Choice, name string) (choice presets.Choice, found bool) {
	i := slices.IndexFunc(choices, func(c presets.Choice) bool { return c.Name == name })
	if i < 0 {
		return choice, false
	}
	return choices[i], true
}

// nextChoice is the nearest to the present choice that can run, in a direction, 1 or −1. The list
// wraps around, and if no other can run it is the present one.
func nextChoice(choices []presets.Choice, direction int) presets.Choice {
	n := len(choices)
	i := slices.IndexFunc(choices, func(c presets.Choice) bool { return c.Present })
	for range n {
		i = (i + direction + n) % n
		if choices[i].Refusal == "" {
			break
		}
	}
	return choices[i]
}

// OpenMenu changes the lane with this index, or the noise, to the next choice in a direction, 1 or
// −1, and lists the choices in the frames that follow. An iteration in the past forks the run there.
func (w *Worker) OpenMenu(kind presets.Menu, direction, lane, at int) Ticket {
	return w.onRun(func(s *session) error {
		if at == Now || at > s.position() {
			at = s.position()
		}
		t, before := trying{target: menuTarget(kind, lane), at: at, movedBy: s.current, paused: s.paused}, s.branch.built
		s.trying = trying{}
		err := s.change(t.target, at, func(built *presets.Built, k int) []presets.Assignment {
			choices, remark := built.Choices(kind, lane, k)
			s.remark(remark, false)
			if len(choices) == 0 {
				return nil
			}
			first := nextChoice(choices, direction)
			t.Menu, t.name = &Menu{From: k, Choices: choices, First: first.Name}, first.Name
			return first.Set
		})
		t.tried = s.branch.built != before
		s.trying = t
		return err
	})
}

// Try replays the run with the open menu's choice of this name. With one that cannot run, or none,
// the run is as it was before the menu opened.
func (w *Worker) Try(name string) Ticket {
	return w.onRun(func(s *session) error {
		t := &s.trying
		if t.Menu == nil || t.name == name {
			return nil
		}
		t.name, t.movedBy = name, s.current
		if t.tried {
			if s.branch.ghost != nil && s.branch.ghost.from == restarted { // which set the run going
				s.paused = t.paused
			}
			if err := s.takeBack(); err != nil {
				return err
			}
		}
		before := s.branch.built
		var err error
		if choice, _ := named(t.Choices, name); len(choice.Set) > 0 {
			err = s.change(t.target, t.at, given(choice.Set))
		}
		t.tried = s.branch.built != before
		return err
	})
}

// Choose changes to one of a menu's entries at once.
func (w *Worker) Choose(kind presets.Menu, name string, lane, at int) Ticket {
	t, key := menuTarget(kind, lane), string(kind)
	if t == theNoise {
		key = "name"
	}
	return w.onRun(func(s *session) error {
		var refusal error
		err := s.change(t, at, func(built *presets.Built, k int) []presets.Assignment {
			choices, _ := built.Choices(kind, lane, k, name)
			choice, offered := named(choices, name)
			switch {
			case !offered: // it has to be typed, or the build will say why it cannot run
				return []presets.Assignment{{Key: string(t) + key, Value: presets.Text(name)}}
			case choice.Refusal != "":
				refusal = errors.New(name + " cannot run: " + choice.Refusal)
			case choice.Present:
				s.remark("the "+string(kind)+" is "+name+" already", false)
			}
			return choice.Set
		})
		return errors.Join(refusal, err)
	})
}
