package worker

import (
	"slices"

	"driftscope/presets"
)

// StartWith starts again with these settings of the lanes, and the user's changes so far, in force
// from the start. The run so far is left as a ghost to compare with.
func (w *Worker) StartWith(set []presets.Assignment) Ticket {
	set = slices.Clone(set)
	return w.onRun(func(s *session) error {
		return s.changeFinished(func(*presets.Built, int) []presets.Assignment { return set })
	})
}
