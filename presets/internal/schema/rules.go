package schema

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"driftscope/core/formula"
	"driftscope/core/method/typed"
	"driftscope/core/spelling"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/literal"
	"driftscope/presets/internal/rule"
)

// RulePrefix begins the keys of the [method.NAME] tables.
const RulePrefix = "method."

const maxRules = 64

// RuleParameters are the keys of a [method.NAME] table, beside its tables of parameters and state.
var RuleParameters = []Parameter{
	{Name: "summary", Kind: catalogue.KindText, Help: "one line about the method"},
	{Name: "source", Kind: catalogue.KindText, Help: "where it comes from"},
	{Name: rule.Torch, Kind: catalogue.KindText, Help: "in place of statements, an optimizer of PyTorch: a name to import, or FILE.py:NAME"},
	{Name: rule.Optax, Kind: catalogue.KindText, Help: "likewise one of optax"},
	{Name: "estimate", Kind: catalogue.KindFormula, Default: catalogue.Text(formula.DefaultEstimate), Help: "statements that form v at the new x"},
	{Name: "move", Kind: catalogue.KindFormula, Default: catalogue.Text(formula.DefaultMove), Help: "statements that move x"},
	{Name: "first", Kind: catalogue.KindFormula, Help: "statements that run once the first v is drawn, such as v = 0"},
	{Name: "first_batch", Kind: catalogue.KindFormula, Derived: "the lane's", Help: "the size of v's first batch, as a formula in the parameters, N, batch and the constants"},
}

// A Rule is a [method.NAME] table.
type Rule struct {
	Name string
	rule.Table

	method catalogue.Method // zero until it is compiled
}

var ruleName = regexp.MustCompile(`^[a-z0-9][a-z0-9_+-]{0,39}$`)

// assignRules makes assignments to the keys of rules. One to a new name adds a rule.
func assignRules(rules []Rule, set []Assignment) ([]Rule, error) {
	rules = slices.Clone(rules)
	for _, a := range set {
		written, key, _ := strings.Cut(strings.TrimPrefix(a.Key, RulePrefix), ".")
		name := literal.Fold(written)
		i := slices.IndexFunc(rules, func(r Rule) bool { return r.Name == name })
		switch {
		case !ruleName.MatchString(name) || name == literal.Default:
			return nil, Faultf(a.Value.Line(), RulePrefix+written, "a method's name is up to 40 letters from a to z, digits and hyphens")
		case key == "":
			return nil, Faultf(a.Value.Line(), a.Key, "a rule's keys go in a table with its name, as in [method.mine]")
		case i < 0 && len(rules) == maxRules:
			return nil, Faultf(a.Value.Line(), RulePrefix+name, "a scenario may have %d methods of its own", maxRules)
		case i < 0:
			i, rules = len(rules), append(rules, Rule{Name: name})
		}
		torch, optax := RulePrefix+written+"."+rule.Torch, RulePrefix+written+"."+rule.Optax
		namesLibrary := func(other Assignment) bool { return other.Key == torch || other.Key == optax }
		v, err := acceptInRule(key, a.Value, rules[i].Library() != "" || slices.ContainsFunc(set, namesLibrary))
		if err != nil {
			return nil, Blame(a.Value.Line(), a.Key, err)
		}
		table := slices.Clone(Table(rules[i].Table))
		if at := slices.IndexFunc(table, func(old Assignment) bool { return old.Key == key }); at >= 0 && !v.IsZero() {
			table[at].Value = v // the first parameter is the main one, so each keeps its place
		} else {
			table = table.With(key, v)
		}
		rules[i] = Rule{Name: name, Table: rule.Table(table)}
	}
	return rules, nil
}

func acceptInRule(key string, v Value, ofLibrary bool) (Value, error) {
	if name, ok := strings.CutPrefix(key, rule.ParametersPrefix); ok && ofLibrary {
		return rule.LibraryParameter(name, v).Accept(v)
	} else if ok {
		return rule.Parameter(name).Accept(v)
	}
	if _, isNumber := v.Number(); isNumber && strings.HasPrefix(key, rule.StatePrefix) {
		return Parameter{Kind: catalogue.KindNumber}.Accept(v)
	} else if strings.HasPrefix(key, rule.StatePrefix) {
		return Parameter{Kind: catalogue.KindFormula}.Accept(v)
	}
	if p, ok := Find(RuleParameters, key); ok {
		return p.Accept(v)
	}
	if key == "parameters" || key == "state" {
		return v, errors.New("is a table of names and first values, as in " + key + " = { m = 0 }")
	}
	head, _, _ := strings.Cut(key, ".")
	return v, errors.New("unknown key; " + spelling.Suggest(head, append(Names(RuleParameters), "parameters", "state")))
}

func (r *Rule) compile() (err error) {
	if r.method.Name != "" {
		return nil
	}
	r.method, err = r.Method(r.Name)
	if fault, ok := errors.AsType[*catalogue.KeyError](err); ok {
		// A fault of a whole inner table is shown at its first key, and one of a default at the rule's.
		at := slices.IndexFunc(r.Table, func(a Assignment) bool { return strings.HasPrefix(a.Key+".", fault.Key+".") })
		return Blame(r.Table[max(at, 0)].Value.Line(), RulePrefix+r.Name+"."+fault.Key, fault.Err)
	}
	return err
}

// Pinpoint moves a fault in a rule from the line of its key to that of its statement.
func (d *Document) Pinpoint(err error) error {
	e, _ := errors.AsType[*Error](err)
	if fault, ok := errors.AsType[*typed.Error](err); ok && e != nil && fault.Line > 0 && d.texts[e.Key] > 0 {
		e.Line = d.texts[e.Key] + fault.Line - 1
	}
	return err
}

// withRules replaces the rules. A lane loses the settings that its method no longer has.
func (s *Settings) withRules(rules []Rule) (*Settings, error) {
	next := s.Clone()
	next.Rules, next.methods = rules, nil
	for i := range rules {
		if err := rules[i].compile(); err != nil {
			return nil, err
		}
		next.methods = append(next.methods, rules[i].method)
	}
	for _, m := range catalogue.Methods() {
		if next.Rule(m.Name) == nil {
			next.methods = append(next.methods, m)
		}
	}
	for i, lane := range next.Lanes {
		if err := next.checkKeys(lane); err != nil {
			return nil, next.Lane(i).Args(lane).Blame("method", err)
		}
		next.Lanes[i] = next.Lane(i).keepKnown(lane)
	}
	return next, nil
}

// Rule returns the scenario's own rule with this name, or nil.
func (s *Settings) Rule(name string) rule.Table { return findRule(s.Rules, name) }

func findRule(rules []Rule, name string) rule.Table {
	if i := slices.IndexFunc(rules, func(r Rule) bool { return r.Name == name }); i >= 0 {
		return append(rule.Table{}, rules[i].Table...)
	}
	return nil
}

// WithRule adds a rule, or replaces the whole of the one with its name.
func (s *Settings) WithRule(r Rule) (*Settings, error) {
	rules := slices.Clone(s.Rules)
	if i := slices.IndexFunc(rules, func(old Rule) bool { return old.Name == r.Name }); i >= 0 {
		rules[i] = r
	} else if rules = append(rules, r); len(rules) > maxRules {
		return nil, Faultf(0, RulePrefix+r.Name, "a scenario may have %d methods of its own", maxRules)
	}
	return s.withRules(rules)
}

// ReadRules reads TOML that holds nothing but rules.
func ReadRules(source string) ([]Rule, error) { return readRules(source, true) }

func readRules(source string, compiled bool) ([]Rule, error) {
	d, err := Decode([]byte(source))
	if err != nil {
		return nil, err
	}
	set, err := d.Flatten("", d.Root)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(set, func(a Assignment) bool { return !strings.HasPrefix(a.Key, RulePrefix) }); i >= 0 {
		return nil, Faultf(set[i].Value.Line(), set[i].Key, "is outside the method's table, which begins with [method.NAME]")
	}
	rules, err := assignRules(nil, set)
	for i := 0; err == nil && compiled && i < len(rules); i++ {
		err = d.Pinpoint(rules[i].compile())
	}
	return rules, err
}

func embeddedRules(source string) []Rule {
	rules, err := readRules(source, false)
	if err != nil {
		panic(err)
	}
	return rules
}

var (
	shippedRules = embeddedRules(rule.Shipped)
	twinRules    = sync.OnceValue(func() []Rule { return embeddedRules(typed.Twins) })
)

func init() {
	for _, r := range shippedRules {
		catalogue.RegisterMethod(r.ShippedMethod(r.Name))
	}
}

// RuleOf is the rule of any method that the lanes can name. One written in Go has its typed twin,
// unless another program added it; then the rule is nil.
func (s *Settings) RuleOf(name string) rule.Table {
	if own := s.Rule(name); own != nil {
		return own
	}
	table := catalogueRule(name)
	if constraint, _ := ConstraintOf(s.Problem); constraint == nil && table != nil {
		return table.Unconstrained()
	}
	if table != nil && !Table(table).Has("move") {
		return rule.Table(Table(table).With("move", catalogue.Text(formula.ProximalMove)))
	}
	return table
}

func catalogueRule(name string) rule.Table {
	if shipped := findRule(shippedRules, name); shipped != nil {
		return shipped
	}
	twin, m := Table(findRule(twinRules(), name)), catalogue.Methods().Find(name)
	if twin == nil {
		return nil
	}
	twin = twin.With("summary", catalogue.Text(m.Summary))
	if m.Source != "" {
		twin = twin.With("source", catalogue.Text(m.Source))
	}
	return rule.Table(twin)
}
