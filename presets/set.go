package presets

import (
	"fmt"
	"slices"
	"strings"

	"driftscope/presets/catalogue"
	"driftscope/presets/internal/literal"
	"driftscope/presets/internal/schema"
)

// ParseAssignment reads "key=value", the argument of --set.
func ParseAssignment(typed string) (Assignment, error) {
	key, value, found := strings.Cut(typed, "=")
	key = strings.Trim(key, " \t\"'")
	if !found || key == "" {
		return Assignment{}, &Error{Cause: fmt.Sprintf("%s is not of the form key=value, as in noise.b=4", literal.Cite(typed))}
	}
	if strings.TrimSpace(value) == "" {
		// A shell takes the quotes off figure.title="".
		if p, _ := schema.Find(schema.FigureParameters, strings.TrimPrefix(key, schema.Figure.Prefix)); p.MayBeEmpty && key != p.Name {
			return Assignment{Key: key, Value: Text("")}, nil
		}
		return Assignment{}, &Error{Key: key, Cause: `has no value after "="`}
	}
	return Assignment{Key: key, Value: catalogue.ParseValue(value)}, nil
}

// With returns the scenario with these settings changed from the start. The
// assignments apply together, names first, and a new name drops the parameters
// that it does not have. A path is relative to the working directory.
func (s *Scenario) With(set ...Assignment) (*Scenario, error) {
	unplaced := slices.Clone(set)
	for i := range unplaced {
		unplaced[i].Value = unplaced[i].Value.AtLine(0)
	}
	next := *s
	var err error
	if next.settings, err = s.settings.Apply(unplaced); err == nil {
		err = next.check(nil)
	}
	if err != nil {
		return nil, schema.InFile(s.file, err)
	}
	next.anchorPaths(s, set)
	return &next, nil
}

// IsEventKey reports whether an event may set this key in mid-run. Any other
// key is set from the start, with [Scenario.With].
func IsEventKey(key string) bool { return schema.IsEventKey(key) }

// Restarts reports whether setting this key changes the run from its start.
// The title, the description, [view], [rates] and [figure] do not, nor do event keys.
func Restarts(key string) bool {
	p, ofRun := schema.Find(schema.RunParameters, key)
	table, _, _ := strings.Cut(key, ".")
	tables := []string{schema.Problem.Prefix, schema.RulePrefix, schema.Metrics.Prefix, schema.Target.Prefix}
	return slices.Contains(tables, table+".") || ofRun && p.Kind != catalogue.KindText
}

// Diff lists the assignments that turn one scenario's noise and lanes into
// another's, for the set of an event. Both have the same number of lanes.
func Diff(before, after *Scenario) []Assignment { return before.settings.Diff(after.settings) }

func (s *Scenario) clone() *Scenario {
	next := *s
	next.settings = s.settings.Clone()
	return &next
}

// check finds what no single assignment shows. headers gives the line at which
// each table begins, if the scenario is being read.
func (s *Scenario) check(headers map[string]int) error {
	if err := s.settings.Check(headers); err != nil {
		return err
	}
	return s.adopt(slices.Clone(s.events))
}
