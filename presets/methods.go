package presets

import (
	"fmt"

	"driftscope/core/spelling"
	"driftscope/presets/internal/literal"
	"driftscope/presets/internal/schema"
)

// MethodSource returns the rule of a method in the catalogue, as a [method.NAME] table.
func MethodSource(name string) (string, error) {
	return methodSource(new(schema.Settings), literal.Fold(name))
}

func methodSource(s *schema.Settings, name string) (string, error) {
	switch table := s.RuleOf(name); {
	case table != nil:
		return table.TOML(name), nil
	case s.Methods().Find(name).Name == "":
		return "", &Error{Cause: fmt.Sprintf("there is no method %s; %s", literal.Cite(name), spelling.Suggest(name, s.Methods().Names()))}
	}
	return "", &Error{Cause: name + " is written in Go, and has no typed rule"}
}

// DraftMethod returns a [method.NAME] table to edit: the rule that the lane with this index runs at
// k. A method of the catalogue is copied under a new name, with the lane's values as its defaults.
func (b *Built) DraftMethod(lane, k int) string {
	s := b.Scenario.At(k).settings
	name := s.MethodOf(s.Lanes[lane]).Name
	if own := s.Rule(name); own != nil {
		comments, _ := b.Scenario.ruleComments(name)
		return schema.WithComments(own.TOML(name), comments)
	}
	table := s.RuleOf(name)
	if table == nil {
		table = s.RuleOf("sgd")
	}
	fitted, _ := b.fit.Lane(lane, s.Lanes[lane]) // it has been built
	copied := "my-" + name
	for n := 2; s.Rule(copied) != nil; n++ {
		copied = fmt.Sprintf("my-%s-%d", name, n)
	}
	return table.Copy(fitted.Arguments).TOML(copied)
}

// WithMethod returns the scenario with the one [method.NAME] table in source, which replaces any of
// that name, and gives the name. An error's line is one of source.
func (s *Scenario) WithMethod(source string) (next *Scenario, name string, err error) {
	rules, err := schema.ReadRules(source)
	if err != nil {
		return nil, "", err
	}
	if len(rules) != 1 {
		return nil, "", &Error{Cause: fmt.Sprintf("write one [method.NAME] table; this has %d", len(rules))}
	}
	next = s.clone()
	next.comments = s.withRuleComments(rules[0].Name, source)
	if next.settings, err = s.settings.WithRule(rules[0]); err == nil {
		err = next.check(nil)
	}
	if err != nil {
		return nil, "", err
	}
	return next, rules[0].Name, nil
}
