package schema

import (
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/core/spelling"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/literal"
)

// Settings are the tables of a scenario at one moment. Their methods never change them.
type Settings struct {
	Run, Problem, Noise, Metrics, Target, Rates, View, Figure Table
	Lanes                                                     []Table
	Rules                                                     []Rule

	methods catalogue.Listing[catalogue.Method] // if there are rules
}

// A Part is one table of the settings, with its rules.
type Part struct {
	Section
	Table *Table
}

// Parts lists the tables in the order of a file. Only a fresh Clone may be written to through them.
func (s *Settings) Parts() []Part {
	const besideLanes = 8
	parts := append(make([]Part, 0, besideLanes+len(s.Lanes)), Part{Run, &s.Run}, Part{Problem, &s.Problem}, Part{Noise, &s.Noise})
	for i := range s.Lanes {
		parts = append(parts, Part{s.Lane(i), &s.Lanes[i]})
	}
	return append(parts, Part{Metrics, &s.Metrics}, Part{Target, &s.Target}, Part{Rates, &s.Rates}, Part{View, &s.View}, Part{Figure, &s.Figure})
}

// Clone returns settings whose tables can be replaced.
func (s *Settings) Clone() *Settings {
	next := *s
	next.Lanes = slices.Clone(s.Lanes)
	return &next
}

// Apply makes assignments with full keys, and leaves completeness unchecked.
func (s *Settings) Apply(set []Assignment) (*Settings, error) {
	byPrefix := map[string][]Assignment{}
	for _, a := range set {
		prefix, short, err := s.route(a)
		if err != nil {
			return nil, err
		}
		byPrefix[prefix] = append(byPrefix[prefix], Assignment{Key: short, Value: a.Value})
	}
	next := s.Clone()
	if ofRules := byPrefix[RulePrefix]; ofRules != nil {
		rules, err := assignRules(s.Rules, ofRules)
		if err != nil {
			return nil, err
		}
		if next, err = s.withRules(rules); err != nil {
			return nil, err
		}
	}
	for _, p := range next.Parts() {
		var err error
		if *p.Table, err = p.Apply(*p.Table, byPrefix[p.Prefix]); err != nil {
			return nil, err
		}
	}
	return next, nil
}

// IsEventKey reports whether an event may set this key in mid-run.
func IsEventKey(key string) bool {
	return strings.HasPrefix(key, "noise.") || strings.HasPrefix(key, "lane.")
}

// After is Apply for the set of an event.
func (s *Settings) After(set []Assignment) (*Settings, error) {
	for _, a := range set {
		if _, _, err := s.route(a); err != nil {
			return nil, err
		}
		if !IsEventKey(a.Key) {
			return nil, Faultf(a.Value.Line(), a.Key, "cannot change in mid-run; an event sets keys of noise and lane.N")
		}
	}
	return s.Apply(set)
}

// Diff lists the assignments that turn the noise and the lanes into those of after.
func (s *Settings) Diff(after *Settings) []Assignment {
	changes := Noise.changes(s.Noise, after.Noise)
	for i := range min(len(s.Lanes), len(after.Lanes)) {
		changes = append(changes, after.Lane(i).changes(s.Lanes[i], after.Lanes[i])...)
	}
	return changes
}

// Check finds what no single assignment shows. headers gives the line at which
// each table begins, if the scenario is being read.
func (s *Settings) Check(headers map[string]int) error {
	for _, p := range s.Parts() {
		if err := p.Complete(*p.Table, headers[strings.TrimSuffix(p.Prefix, ".")]); err != nil {
			return err
		}
	}
	for i, lane := range s.Lanes {
		if err := checkSearch(s.Lane(i).Prefix, lane); err != nil {
			return err
		}
	}
	if err := checkFigure(Figure.Args(s.Figure)); err != nil {
		return err
	}
	if check := ProblemOf(s.Problem).Check; check != nil {
		a := Problem.Args(s.Problem)
		return a.Blame("name", check(a.Arguments))
	}
	return nil
}

// route splits a key into the prefix of its table and the rest.
func (s *Settings) route(a Assignment) (prefix, short string, err error) {
	head, rest, dotted := strings.Cut(a.Key, ".")
	if head+"." == RulePrefix && dotted {
		return RulePrefix, a.Key, nil
	}
	if head == "lane" {
		index, short, ok := SplitLaneKey(a.Key)
		if !ok {
			return "", "", Faultf(a.Value.Line(), a.Key, "needs a lane's number and a key, as in lane.1.step")
		}
		if index < 0 || index >= len(s.Lanes) {
			return "", "", Faultf(a.Value.Line(), a.Key, "there is no lane %d; lanes count from 1, and the last is %d", index+1, len(s.Lanes))
		}
		if short == SearchFlag.Name && strings.HasPrefix(a.Value.String(), "{") {
			return "", "", Faultf(a.Value.Line(), a.Key, "is a table; set one of its keys, as in %s.step=[1e-4,1]", a.Key)
		}
		return s.Lane(index).Prefix, short, nil
	}
	for _, p := range s.Parts() {
		if p.Prefix == head+"." && dotted {
			return p.Prefix, spellConstant(rest), nil
		} else if p.Prefix == head+"." {
			return "", "", Faultf(a.Value.Line(), a.Key, "is a table; set one of its keys, such as %s%s", p.Prefix, exampleKey(p.Section))
		}
	}
	if _, ok := Find(RunParameters, a.Key); ok {
		return "", a.Key, nil
	}
	return "", "", Faultf(a.Value.Line(), a.Key, "unknown key; %s", s.suggestKey(a.Key))
}

func (s *Settings) suggestKey(key string) string {
	for _, p := range s.Parts() {
		if _, ok := Find(p.Parameters(*p.Table), key); ok {
			return "did you mean " + literal.Quote(p.Prefix+key) + "?"
		}
	}
	head, _, _ := strings.Cut(key, ".")
	return spelling.Suggest(head, append(Names(RunParameters), "format", "problem", "noise", "method", "lane", "metric", "target", "event", "rates", "view", "figure"))
}

func exampleKey(sec Section) string {
	switch sec.Prefix {
	case Metrics.Prefix:
		return "distance.value"
	case Target.Prefix:
		return core.GradNorm.Name
	}
	return sec.Parameters(nil)[0].Name
}
