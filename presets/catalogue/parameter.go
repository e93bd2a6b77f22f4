package catalogue

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"driftscope/core/spelling"
	"driftscope/presets/internal/literal"
)

// A Kind is the type of a parameter.
type Kind string

// The kinds of parameter.
const (
	KindNumber  Kind = "number"
	KindWhole   Kind = "whole number"
	KindFlag    Kind = "true or false"
	KindName    Kind = "name" // one of the parameter's Choices
	KindText    Kind = "text"
	KindFormula Kind = "formula"
	KindPath    Kind = "path"
	KindColumn  Kind = "column" // a name, or a number from 1
)

// A Role says what a parameter does, so that keys, limits and studies need not know its name.
type Role int

// The roles. Most parameters have none.
const (
	RoleStep        Role = iota + 1 // is the step or multiplies it; the step keys move a lane's first
	RoleMix                         // sets the mix
	RoleMain                        // the parameter of a method that is most worth tuning, beside the step
	RoleBatch                       // a number of samples
	RoleNoiseLevel                  // G is proportional to it
	RoleNoiseGrowth                 // B is proportional to it
	RoleDim                         // the number of coordinates
	RoleSeed                        // decides random draws, and so is not for tuning
)

const maxFormulaBytes = 4 << 10

// A Parameter describes one setting.
type Parameter struct {
	Name string
	Help string // one line
	Kind Kind
	List bool // it takes a list of such values as well as one
	// Choices are the names that a KindName takes, or the words that a number
	// may be replaced by, such as "dynamic".
	Choices []string
	// Open says that a KindName also takes other names, which only a built scenario can check.
	Open bool
	// Default is the value when none is given. It is zero when the default
	// depends on other settings; DefaultText then says how.
	Default Value
	// Sampled, unless it is zero, is the default of a method's parameter under the noise sampling.
	Sampled Value
	// MayVary says that a formula in k, N and the constants may take the number's place.
	MayVary bool
	// Required says that there is no default at all.
	Required bool
	// MayBeEmpty says that an empty text is a value, and does not ask for the default.
	MayBeEmpty bool
	// Derived describes a default that is computed.
	Derived string
	// Fit computes such a default for a method's parameter.
	Fit    func(Scales) float64
	Bounds Interval // of a number
	Role   Role
}

func numberParameter(name string, value float64, s Interval, help string) Parameter {
	return Parameter{Name: name, Help: help, Kind: KindNumber, Default: Number(value), Bounds: s}
}

func wholeParameter(name string, value float64, s Interval, help string) Parameter {
	return Parameter{Name: name, Help: help, Kind: KindWhole, Default: Number(value), Bounds: s}
}

func flagParameter(name string, value bool, help string) Parameter {
	return Parameter{Name: name, Help: help, Kind: KindFlag, Default: Bool(value)}
}

// textParameter describes a text, formula, path or column; "" is no default.
func textParameter(name string, kind Kind, value, help string) Parameter {
	p := Parameter{Name: name, Help: help, Kind: kind, Bounds: Between(1, literal.MaxWhole)}
	if value != "" {
		p.Default = Text(value)
	}
	return p
}

func nameParameter(name, value string, choices []string, help string) Parameter {
	p := textParameter(name, KindName, value, help)
	p.Choices = choices
	return p
}

// derivedFrom replaces the default by a description of how it is found.
func (p Parameter) derivedFrom(how string) Parameter {
	p.Default, p.Derived = Value{}, how
	return p
}

// fitted gives a lane parameter a default that is computed from the problem.
func (p Parameter) fitted(how string, fit func(Scales) float64) Parameter {
	p.Fit = fit
	return p.derivedFrom(how)
}

func (p Parameter) withDefault(v Value) Parameter {
	p.Default = v
	return p
}

func (p Parameter) orWord(word string) Parameter {
	p.Choices = append(slices.Clip(p.Choices), word)
	return p
}

func (p Parameter) orFormula() Parameter {
	p.MayVary = true
	return p
}

func (p Parameter) orList() Parameter {
	p.List = true
	return p
}

func (p Parameter) mandatory() Parameter {
	p.Required = true
	return p.derivedFrom("")
}

func (p Parameter) as(role Role) Parameter {
	p.Role = role
	return p
}

// DefaultText describes the default.
func (p Parameter) DefaultText() string {
	switch {
	case p.Required:
		return "required"
	case p.Derived != "":
		return p.Derived
	case p.Default.IsZero():
		return "none"
	}
	return p.Default.String()
}

// Range describes the values allowed, as in "a number in (0, 1]".
func (p Parameter) Range() string {
	text := "a " + string(p.Kind)
	switch p.Kind {
	case KindNumber, KindWhole:
		text = strings.TrimSpace(text + " " + p.Bounds.String())
		for _, word := range p.Choices {
			text += ", or " + literal.Quote(word)
		}
		if p.MayVary {
			text += ", or a formula in k and N"
		}
	case KindFlag:
		text = string(p.Kind)
	case KindName:
		text = "one of " + strings.Join(p.Choices, ", ")
		if p.Open {
			text += ", or a metric of the scenario's own"
		}
	case KindColumn:
		text = "a column's name, or its number from 1"
	case KindText, KindFormula, KindPath:
	}
	if p.List {
		text += ", or a list of them"
	}
	if p.Kind == KindColumn && len(p.Choices) > 0 {
		text += ", or " + literal.Quote(p.Choices[0])
	}
	return text
}

func (p Parameter) isFreeText() bool {
	return p.Kind == KindText || p.Kind == KindPath || p.Kind == KindColumn
}

// Accept checks v and returns it in its canonical form, which is the zero
// Value when v asks for the default.
func (p Parameter) Accept(v Value) (Value, error) {
	if v.IsZero() || p.isFreeText() && !p.MayBeEmpty && v.Equal(Text("")) || !p.isFreeText() && literal.Fold(v.text) == literal.Default {
		return Value{line: v.line}, nil
	}
	items := v.items
	if v.kind == textValue && p.Kind != KindText && strings.Contains(v.typed, ",") {
		for item := range strings.SplitSeq(strings.Trim(v.typed, "[]"), ",") {
			items = append(items, ParseValue(item))
		}
	}
	if !p.List || v.kind != listValue && items == nil {
		accepted, err := p.acceptOne(v)
		accepted.line = v.line
		return accepted, err
	}
	list := Value{kind: listValue, items: make([]Value, len(items)), line: v.line}
	for i, item := range items {
		var err error
		if list.items[i], err = p.acceptOne(item); err != nil {
			return Value{}, fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return list, nil
}

func (p Parameter) acceptOne(v Value) (Value, error) {
	if v.kind == textValue && slices.Contains(p.Choices, literal.Fold(v.text)) {
		return Text(literal.Fold(v.text)), nil
	}
	switch p.Kind {
	case KindNumber, KindWhole:
		if p.acceptsNumber(v) {
			return Number(cmp.Or(v.number, 0)), nil // −0 becomes 0
		}
		if word := strings.TrimPrefix(strings.ToLower(fmt.Sprint(v.number)), "+"); math.IsInf(v.number, 0) && slices.Contains(p.Choices, word) {
			return Text(word), nil // JSON has no infinite number
		}
		if p.MayVary && v.kind == textValue && ParseValue(v.text).kind == textValue {
			return p.acceptFormula(v)
		}
	case KindFlag:
		if v.kind == boolValue {
			return Bool(v.truth), nil
		}
	case KindName:
		if v.kind == textValue && p.Open {
			return Text(strings.TrimSpace(v.text)), nil
		}
		if v.kind == textValue {
			return Value{}, fmt.Errorf("unknown name %s; %s", literal.Excerpt(v.TOML()), spelling.Suggest(literal.Fold(v.text), p.Choices))
		}
	case KindText, KindFormula, KindPath, KindColumn:
		return p.acceptText(v)
	}
	return Value{}, p.refuse(v)
}

func (p Parameter) acceptsNumber(v Value) bool {
	return v.kind == numberValue && !math.IsInf(v.number, 0) && !math.IsNaN(v.number) && p.Bounds.Holds(v.number) &&
		(p.Kind == KindNumber || v.number == math.Trunc(v.number))
}

func (p Parameter) acceptFormula(v Value) (Value, error) {
	if _, err := newSequence(p.Name, v.text, scheduleNames); err != nil {
		return Value{}, fmt.Errorf("%w; %w", p.refuse(v), err)
	}
	return Text(v.text), nil
}

func (p Parameter) acceptText(v Value) (Value, error) {
	switch {
	case p.Kind == KindColumn && v.kind == numberValue:
		if !p.acceptsNumber(v) {
			return Value{}, p.refuse(v)
		}
		return Number(v.number), nil
	case v.kind == textValue:
	case v.typed != "":
		v = Text(v.typed)
	case v.kind == numberValue, v.kind == boolValue && p.Kind == KindText:
		v = Text(v.String())
	default:
		return Value{}, p.refuse(v)
	}
	if p.Kind == KindFormula && len(v.text) > maxFormulaBytes {
		return Value{}, fmt.Errorf("the formula has %d bytes; the limit is 4 KiB", len(v.text))
	}
	if !utf8.ValidString(v.text) {
		return Value{}, fmt.Errorf("%s is not UTF-8 text", literal.Excerpt(v.TOML()))
	}
	return Text(v.text), nil
}

func (p Parameter) refuse(v Value) error {
	hint := ""
	switch {
	case v.kind == numberValue && p.Kind == KindWhole && p.Bounds != anyNumber && v.number > p.Bounds.High:
		return fmt.Errorf("%s is past the limit: it must be %s", literal.Excerpt(v.TOML()), p.Range())
	case v.kind == textValue && p.Kind == KindNumber && isScheduleFormula(p.Name, v.text):
		hint = `; a formula needs schedule = "` + ownSchedules[0].Name + `"`
	case v.kind == textValue && v.typed == "":
		if bare := ParseValue(v.text); bare.kind == numberValue || bare.kind == boolValue {
			hint = "; leave out the quotes"
		}
	}
	return fmt.Errorf("must be %s, not %s%s", p.Range(), literal.Excerpt(v.TOML()), hint)
}
