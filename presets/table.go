package presets

import "slices"

// A table holds the settings that one part of a scenario spells out, under
// their short keys. It is never changed in place, so scenarios can share it.
type table []Assignment

func (t table) get(key string) Value {
	for i := range t {
		if t[i].Key == key {
			return t[i].Value
		}
	}
	return Value{}
}

func (t table) has(key string) bool { return !t.get(key).IsZero() }

// with sets key, or removes it when v is zero.
func (t table) with(key string, v Value) table {
	t = t.keep(func(a Assignment) bool { return a.Key != key })
	if v.IsZero() {
		return t
	}
	return append(t, Assignment{key, v})
}

// withDefaults adds the settings of defaults that t lacks.
func (t table) withDefaults(defaults table) table {
	return slices.Concat(t, defaults.keep(func(a Assignment) bool { return !t.has(a.Key) }))
}

func (t table) keep(wanted func(Assignment) bool) table {
	return slices.DeleteFunc(slices.Clone(t), func(a Assignment) bool { return !wanted(a) })
}

// changesTo lists the assignments that turn t into next.
func (t table) changesTo(next table) []Assignment {
	var changes []Assignment
	for _, a := range next {
		if !t.get(a.Key).Equal(a.Value) {
			changes = append(changes, a)
		}
	}
	for _, a := range t {
		if !next.has(a.Key) {
			changes = append(changes, Assignment{Key: a.Key})
		}
	}
	return changes
}

// arguments are a checked table seen through its parameters, which supply the
// defaults. Constructors in the catalogue read their settings from it.
type arguments struct {
	prefix     string // such as "lane.2."
	given      table
	parameters []Parameter
}

// value returns the setting, its default, or zero when it has neither.
func (a arguments) value(name string) Value {
	if v := a.given.get(name); !v.IsZero() {
		return v
	}
	p, _ := findParameter(a.parameters, name)
	return p.Default
}

func (a arguments) has(name string) bool       { return !a.value(name).IsZero() }
func (a arguments) number(name string) float64 { return a.value(name).number }
func (a arguments) whole(name string) int      { return int(a.value(name).number) }
func (a arguments) flag(name string) bool      { return a.value(name).truth }
func (a arguments) text(name string) string    { return a.value(name).String() }

// list returns the items of a setting that may be one value or a list.
func (a arguments) list(name string) []Value {
	v := a.value(name)
	if v.kind == listValue || v.IsZero() {
		return v.items
	}
	return []Value{v}
}

func (a arguments) numbers(name string) []float64 {
	var numbers []float64
	for _, item := range a.list(name) {
		numbers = append(numbers, item.number)
	}
	return numbers
}

func (a arguments) texts(name string) []string {
	var texts []string
	for _, item := range a.list(name) {
		texts = append(texts, item.String())
	}
	return texts
}

// blame reports err, if there is one, as a fault of the named setting.
func (a arguments) blame(name string, err error) error {
	return blame(a.line(name), a.prefix+name, err)
}

// line is the setting's line or, for a default, the line that names the
// problem, the noise or the method.
func (a arguments) line(name string) int {
	for _, key := range []string{name, "name", "method"} {
		if v := a.given.get(key); !v.IsZero() {
			return v.line
		}
	}
	return 0
}
