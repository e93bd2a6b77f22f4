package worker

import (
	"slices"

	"driftscope/presets"
)

// Caption sets the caption at an iteration that the run has reached; "" removes it. The run goes on
// as it was.
func (w *Worker) Caption(words string, at int) Ticket {
	return w.onRun(func(s *session) error {
		at, events := min(at, s.position()), s.branch.built.Scenario.Events()
		i := slices.IndexFunc(events, func(e presets.Event) bool { return e.At == at && e.Say != "" })
		if i < 0 && words == "" {
			return nil
		}
		if i >= 0 {
			events[i].Say = ""
			events = slices.DeleteFunc(events, isEmpty)
		}
		if words != "" {
			events = append(events, presets.Event{At: at, Say: words, User: true})
		}
		built, err := s.branch.built.WithEvents(events...)
		if err != nil {
			return err
		}
		return s.switchTo(s.edited(newScript(built, s.branch.later), s.branch.ghost), s.run.Last()+1, s.position())
	})
}

func isEmpty(e presets.Event) bool {
	return e.Say == "" && !e.Pause && len(e.Set) == 0 && e.View.IsZero()
}
