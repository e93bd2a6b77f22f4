package worker

import (
	"errors"
	"slices"
	"strings"

	"driftscope/presets"
)

// fail brings the run to rest where it stands. A change, a restart or a resume tries again.
func (s *session) fail(err error) {
	s.failure, s.seekTo, s.steps = err.Error(), 0, 0
	headline, _, _ := strings.Cut(s.failure, "\n")
	s.remark(headline, true)
	s.publish()
}

func readsFiles(s *presets.Scenario) bool {
	return slices.ContainsFunc(s.Fields(), func(f presets.Field) bool { return f.Kind == presets.KindPath && !f.Value.IsZero() })
}

// reload restarts, on a problem made anew if its files have changed.
func (s *session) reload() error {
	original := s.branch.original
	if !readsFiles(original) {
		return s.restart()
	}
	switch built, err := s.build(original.At(-1)); {
	case errors.Is(err, errAbandoned):
		return err
	case err != nil:
		s.fail(err)
		return nil
	case built.Plan.Problem == s.branch.built.Plan.Problem:
		return s.restart()
	default:
		s.remark(strings.Join(append([]string{"reloaded the problem"}, built.Warnings...), "; "), false)
		return s.rewrite(func(*presets.Scenario) (*presets.Scenario, error) { return original, nil }, true)
	}
}
