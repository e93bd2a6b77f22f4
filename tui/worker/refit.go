package worker

import (
	"errors"
	"slices"
	"strings"

	"driftscope/presets"
)

// refit completes a change of the problem with whatever must go back to its default for that: a
// start of another length, a schedule that lacks a constant, a noise that needs data. If that does
// not help, the change is left as it is, to be refused.
func (s *session) refit(set []presets.Assignment) []presets.Assignment {
	start := s.branch.built.Scenario.At(-1)
	fitted, dropped := slices.Clone(set), []string{}
	for {
		changed, err := start.With(fitted...)
		if err == nil {
			_, err = s.build(changed)
		}
		if err == nil {
			if len(dropped) > 0 {
				s.remark("back to their defaults, to suit the problem: "+strings.Join(dropped, ", "), false)
			}
			return fitted
		}
		fault, ok := errors.AsType[*presets.Error](err)
		if !ok || !givesWay(fault.Key) || slices.ContainsFunc(fitted, func(a presets.Assignment) bool { return a.Key == fault.Key }) {
			return set
		}
		fitted, dropped = append(fitted, presets.Assignment{Key: fault.Key}), append(dropped, fault.Key)
		if lane, isSchedule := strings.CutSuffix(fault.Key, ".schedule"); isSchedule {
			fitted = append(fitted, presets.Assignment{Key: lane + ".step_scale"}, presets.Assignment{Key: lane + ".mix_scale"})
		}
	}
}

func givesWay(key string) bool {
	return strings.HasSuffix(key, ".schedule") || slices.Contains([]string{"noise.name", "problem.start", "problem.minimizer", "problem.rotate"}, key)
}
