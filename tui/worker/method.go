package worker

import (
	"fmt"
	"slices"

	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// WriteMethod adds the [method.NAME] table in source to the scenario, and gives the method to the
// lane with this index at an iteration. Rewriting a method that the run uses restarts it.
func (w *Worker) WriteMethod(source string, lane, at int) Ticket {
	return w.onRun(func(s *session) error {
		written, name, err := s.branch.whole().WithMethod(source)
		if err != nil {
			return err
		}
		before := s.runs
		if err := s.rewrite(func(*presets.Scenario) (*presets.Scenario, error) { return written, nil }); err != nil {
			return err
		}
		restarts := s.runs != before
		if restarts && slices.ContainsFunc(methodsOf(written, lane), presets.Text(name).Equal) {
			s.remark("started again with the new "+name, false)
			return nil
		}
		// The lane's own values would hide those just written, and its label names the old method.
		prefix := string(laneTarget(lane))
		set := []presets.Assignment{{Key: prefix + "method", Value: presets.Text(name)}, {Key: prefix + "label"}}
		methods := written.Methods()
		for _, p := range methods[slices.IndexFunc(methods, func(e catalogue.Entry) bool { return e.Name == name })].Parameters {
			set = append(set, presets.Assignment{Key: prefix + p.Name})
		}
		return s.change(laneTarget(lane), at, given(set))
	})
}

// methodsOf lists the methods that a lane runs, from the start on.
func methodsOf(s *presets.Scenario, lane int) []catalogue.Value {
	key := fmt.Sprintf("lane.%d.method", lane+1)
	methods := []catalogue.Value{s.Get(key)}
	for _, e := range s.Events() {
		if slices.ContainsFunc(e.Set, func(a presets.Assignment) bool { return a.Key == key }) {
			methods = append(methods, s.At(e.At).Get(key))
		}
	}
	return methods
}
