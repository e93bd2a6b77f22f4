package rule

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/presets/catalogue"
	"driftscope/problems/python"
)

// The keys that make a table stand for a library's optimizer, in place of statements.
const (
	Torch = "torch"
	Optax = "optax"
)

// rates are the libraries' names for the step.
var rates = map[string]string{Torch: "lr", Optax: "learning_rate"}

// Library is Torch or Optax, or "" for a typed rule.
func (t Table) Library() string {
	for _, library := range []string{Torch, Optax} {
		if t.text(library) != "" {
			return library
		}
	}
	return ""
}

// Target splits the optimizer's FILE:NAME. The file is "" for a name to import.
func (t Table) Target() (file, name string) {
	target := strings.TrimSpace(t.text(t.Library()))
	if at := strings.LastIndex(target, ".py:"); at >= 0 {
		return target[:at+len(".py")], target[at+len(".py:"):]
	}
	return "", target
}

// WithFile returns the table with the path of its optimizer's file replaced, if it has one.
func (t Table) WithFile(replace func(path string) string) Table {
	file, name := t.Target()
	if file == "" {
		return t
	}
	next := slices.Clone(t)
	at := slices.IndexFunc(t, func(a catalogue.Assignment) bool { return a.Key == t.Library() })
	next[at].Value = catalogue.Text(replace(file) + ":" + name)
	return next
}

// LibraryParameter describes a keyword argument by its value: a number, a list of them, a flag or a text.
func LibraryParameter(name string, v catalogue.Value) catalogue.Parameter {
	p := catalogue.Parameter{Name: name, Kind: catalogue.KindNumber, Help: "an argument of the optimizer"}
	if _, isNumber := v.Number(); isNumber {
		return p
	}
	if _, isFlag := v.Bool(); isFlag {
		p.Kind = catalogue.KindFlag
		return p
	}
	p.List = true
	_, isText := v.Text()
	if _, err := p.Accept(v); err != nil && isText { // --set takes a list without its brackets
		p.Kind, p.List = catalogue.KindText, false
	}
	return p
}

var pythonName = regexp.MustCompile(`^[\pL_][\pL\d_]*(\.[\pL_][\pL\d_]*)*$`)

// libraryMethod is the entry of an optimizer that has yet to be loaded. See [Loaded].
func (t Table) libraryMethod(name string) (catalogue.Method, error) {
	library := t.Library()
	file, target := t.Target()
	m := catalogue.Method{
		Entry:      catalogue.Entry{Name: name, Summary: cmp.Or(t.text("summary"), t.text(library)), Source: t.text("source"), Schedule: "constant"},
		Normalized: true,
		Step:       func(s catalogue.Scales, _ catalogue.Arguments) float64 { return s.DescentStep() },
		Build: func(catalogue.Arguments) core.Method {
			return core.Method{Name: name, Estimator: method.Plain{}, Move: unloaded{}}
		},
	}
	if !pythonName.MatchString(target) || strings.Contains(target, ".") != (file == "") {
		example := map[string]string{Torch: "torch.optim.AdamW", Optax: "optax.lamb"}[library]
		return m, catalogue.Blame(library, fmt.Errorf("must be a name to import, such as %q, or FILE.py:NAME", example))
	}
	arguments, hasMain := []string{rates[library] + " = γ"}, false
	for _, a := range t {
		short, isParameter := strings.CutPrefix(a.Key, ParametersPrefix)
		switch {
		case a.Key == library, a.Key == "summary", a.Key == "source":
			continue
		case !isParameter:
			return m, catalogue.Blame(a.Key, fmt.Errorf("cannot go with %s, which names the whole method", library))
		case short == rates[library]:
			return m, catalogue.Blame(a.Key, errors.New("is the lane's step; set step in the lane"))
		case isLaneKey(short):
			return m, catalogue.Blame(a.Key, errors.New("every lane has a key of this name; pass it on from a function of your own"))
		}
		p := LibraryParameter(short, a.Value)
		p.Default = a.Value.AtLine(0)
		if !hasMain && isNumber(p) {
			p.Role, hasMain = catalogue.RoleMain, true
		}
		m.Parameters, arguments = append(m.Parameters, p), append(arguments, short)
	}
	m.Formula = target + "(" + strings.Join(arguments, ", ") + ")"
	return m, nil
}

func isNumber(p catalogue.Parameter) bool { return p.Kind == catalogue.KindNumber && !p.List }

type unloaded struct{}

func (unloaded) Apply(s *core.State) { s.Fail(errors.New("the optimizer has not been loaded")) }

// Keywords is the JSON of an optimizer's keyword arguments. Those that a is silent on have their defaults.
func Keywords(m catalogue.Method, a catalogue.Arguments) json.RawMessage {
	keywords := map[string]json.RawMessage{}
	for _, p := range m.Parameters {
		v := p.Default
		if a != nil && a.Has(p.Name) {
			v = a(p.Name)
		}
		keywords[p.Name] = jsonOf(v)
	}
	text, _ := json.Marshal(keywords) // each part is JSON
	return text
}

func jsonOf(v catalogue.Value) (text json.RawMessage) {
	if items, isList := v.List(); isList {
		parts := make([]json.RawMessage, len(items))
		for i, item := range items {
			parts[i] = jsonOf(item)
		}
		text, _ = json.Marshal(parts)
	} else if x, isNumber := v.Number(); isNumber {
		text, _ = json.Marshal(x) // a setting is finite
	} else if flag, isFlag := v.Bool(); isFlag {
		text, _ = json.Marshal(flag)
	} else {
		text, _ = json.Marshal(v.String())
	}
	return text
}

// Loaded is the entry of an optimizer that can run. A lane keeps its state when a number changes,
// but not a flag or a text, which may decide what the state is.
func Loaded(m catalogue.Method, o *python.Optimizer) catalogue.Method {
	entry := m
	m.Normalized = o.Power > 0.5
	m.Build = func(a catalogue.Arguments) core.Method {
		built := o.Method(entry.Name, Keywords(entry, a))
		for _, p := range entry.Parameters {
			if p.Kind != catalogue.KindNumber {
				built.Identity += a(p.Name).TOML() + " "
			}
		}
		return built
	}
	switch {
	case o.OwnStep > 0:
		m.Step = func(catalogue.Scales, catalogue.Arguments) float64 { return o.OwnStep }
	case o.Speed > 0:
		m.Step = func(s catalogue.Scales, _ catalogue.Arguments) float64 { return s.StepAlong(o.Power, false) / o.Speed }
	}
	return m
}
