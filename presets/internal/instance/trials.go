package instance

import (
	"errors"

	"driftscope/presets/catalogue"
	"driftscope/presets/internal/schema"
)

// spreadStarts gives each trial a start of its own, if the problem's settings ask for that.
func (made *Instance) spreadStarts(a schema.Args) error {
	p, perTrial := made.Problem, a.Flag(catalogue.StartPerTrial)
	switch {
	case (perTrial || p.Starts != nil) && a.Text(schema.StartFile.Name) != "":
		return catalogue.Blame(schema.StartFile.Name, errors.New("gives all trials one start, so it cannot go with a start for each"))
	case p.Starts != nil || !perTrial:
	case a.Number("start_spread") == 0:
		return catalogue.Blame(catalogue.StartPerTrial, errors.New("draws start_spread anew for each trial, and that is 0; give it a value"))
	default:
		p.Starts = a.Options().Starts(p)
	}
	return nil
}
