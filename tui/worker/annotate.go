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
		switch i := slices.IndexFunc(events, func(e presets.Event) bool { return e.At == at && e.Say != "" }); {
		case i >= 0:
			if events[i].Say = words; isEmpty(events[i]) {
				events = slices.Delete(events, i, i+1)
			}
		case words != "":
			events = append(events, presets.Event{At: at, Say: words, User: true})
		default:
			return nil
		}
		built, err := s.branch.built.WithEvents(events...)
		if err != nil {
			return err
		}
		return s.switchTo(s.branch.amended(built), s.run.Last()+1, s.position())
	})
}

func isEmpty(e presets.Event) bool {
	return e.Say == "" && !e.Pause && len(e.Set) == 0 && e.View.IsZero()
}
