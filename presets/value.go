package presets

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
)

type valueKind int

const (
	noValue valueKind = iota
	numberValue
	boolValue
	textValue
	listValue
)

// A Value is a number, a boolean, a text or a list of values. The zero Value
// is no value: assigning it puts a setting back to its default.
type Value struct {
	kind   valueKind
	number float64
	truth  bool
	text   string
	items  []Value

	// typed is what the user typed, kept until the setting's kind is known:
	// 007 is a number as a seed and a text as a label.
	typed string
	// line is the value's line in the scenario file, or 0.
	line int
}

// Number returns x as a Value.
func Number(x float64) Value { return Value{kind: numberValue, number: x} }

// Bool returns b as a Value.
func Bool(b bool) Value { return Value{kind: boolValue, truth: b} }

// Text returns s as a Value.
func Text(s string) Value { return Value{kind: textValue, text: s} }

// List returns a list of values.
func List(items ...Value) Value { return Value{kind: listValue, items: slices.Clone(items)} }

// ParseValue reads a value as typed on a command line or in the editor: as in
// TOML, except that a text needs no quotes and a list no brackets. Nothing at
// all gives the zero Value.
func ParseValue(typed string) Value {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return Value{}
	}
	v := Text(typed)
	if x, err := strconv.ParseFloat(typed, 64); err == nil {
		v = Number(x)
	} else if literal, ok := parseLiteral(typed); ok {
		if literal.kind == textValue {
			return literal
		}
		v = literal
	}
	v.typed = typed
	return v
}

func parseLiteral(typed string) (Value, bool) {
	var document map[string]any
	if toml.Unmarshal([]byte("v = "+typed), &document) != nil || len(document) != 1 {
		return Value{}, false
	}
	return valueOf(document["v"])
}

// valueOf converts what the TOML decoder gives. Tables and dates are not values.
func valueOf(decoded any) (Value, bool) {
	switch d := decoded.(type) {
	case int64:
		return Number(float64(d)), true
	case float64:
		return Number(d), true
	case bool:
		return Bool(d), true
	case string:
		return Text(d), true
	case []any:
		list := Value{kind: listValue, items: make([]Value, len(d))}
		for i, item := range d {
			var ok bool
			if list.items[i], ok = valueOf(item); !ok {
				return Value{}, false
			}
		}
		return list, true
	}
	return Value{}, false
}

// IsZero reports whether v is no value.
func (v Value) IsZero() bool { return v.kind == noValue }

// Number returns the number that v holds, if it holds one.
func (v Value) Number() (float64, bool) { return v.number, v.kind == numberValue }

// Bool returns the boolean that v holds, if it holds one.
func (v Value) Bool() (value, ok bool) { return v.truth, v.kind == boolValue }

// Text returns the text that v holds, if it holds one.
func (v Value) Text() (string, bool) { return v.text, v.kind == textValue }

// List returns the items that v holds, if it is a list.
func (v Value) List() ([]Value, bool) { return slices.Clone(v.items), v.kind == listValue }

// Equal reports whether v and w hold the same thing.
func (v Value) Equal(w Value) bool {
	return v.kind == w.kind && v.number == w.number && v.truth == w.truth && v.text == w.text &&
		slices.EqualFunc(v.items, w.items, Value.Equal)
}

// String returns v as one would type it: exact, and a text without quotes.
func (v Value) String() string {
	if v.kind == textValue || v.kind == noValue {
		return v.text
	}
	return v.toml()
}

func (v Value) toml() string {
	switch v.kind {
	case numberValue:
		return formatNumber(v.number)
	case boolValue:
		return strconv.FormatBool(v.truth)
	case textValue:
		return quote(v.text)
	case listValue:
		items := make([]string, len(v.items))
		for i, item := range v.items {
			items[i] = item.toml()
		}
		return "[" + strings.Join(items, ", ") + "]"
	default:
		return quote(defaultWord)
	}
}

// formatNumber gives the shortest text that reads back as exactly x.
func formatNumber(x float64) string {
	plain := strconv.FormatFloat(x, 'f', -1, 64)
	size := math.Abs(x)
	if x == 0 || size >= 1e-3 && size < 1e6 || math.IsNaN(x) || math.IsInf(x, 0) {
		return plain
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', -1, 64), "e")
	if size >= 1 && size <= maxWhole && len(mantissa) > 3 {
		return plain
	}
	power, _ := strconv.Atoi(exponent)
	return mantissa + "e" + strconv.Itoa(power)
}

// quote writes a TOML basic string. Unlike the encoder's, it escapes every
// control character, so a scenario is safe to print to a terminal.
func quote(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r == '\n':
			b.WriteString(`\n`)
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}

// An Assignment gives the setting with a dotted key, such as "lane.2.step", a
// value.
type Assignment struct {
	Key   string
	Value Value
}

// ParseAssignment reads "key=value", the argument of --set.
func ParseAssignment(typed string) (Assignment, error) {
	key, value, found := strings.Cut(typed, "=")
	key = strings.Trim(key, " \t\"'")
	if !found || key == "" {
		return Assignment{}, &Error{Cause: fmt.Sprintf("%s is not of the form key=value, as in noise.b=4", excerpt(Text(typed)))}
	}
	if strings.TrimSpace(value) == "" {
		return Assignment{}, &Error{Key: key, Cause: `has no value after "="`}
	}
	return Assignment{key, ParseValue(value)}, nil
}

// String returns "key = value".
func (a Assignment) String() string {
	if a.Value.IsZero() {
		return a.Key + " = " + defaultWord
	}
	return a.Key + " = " + a.Value.String()
}
