// Package schema says which keys the tables of a scenario have, and keeps their values valid. It
// takes the keys that depend on a name from the catalogue.
package schema

import (
	"errors"
	"slices"

	"driftscope/presets/catalogue"
)

// Value is the catalogue's.
type Value = catalogue.Value

// Assignment is the catalogue's.
type Assignment = catalogue.Assignment

// Parameter is the catalogue's.
type Parameter = catalogue.Parameter

// A Table holds the settings that one part of a scenario spells out, under
// their short keys. It is never changed in place, so scenarios can share it.
type Table []Assignment

// Get returns the setting, or zero.
func (t Table) Get(key string) Value {
	for i := range t {
		if t[i].Key == key {
			return t[i].Value
		}
	}
	return Value{}
}

// Has reports whether the table spells the setting out.
func (t Table) Has(key string) bool { return !t.Get(key).IsZero() }

// With sets key, or removes it when v is zero.
func (t Table) With(key string, v Value) Table {
	t = t.Keep(func(a Assignment) bool { return a.Key != key })
	if v.IsZero() {
		return t
	}
	return append(t, Assignment{Key: key, Value: v})
}

// WithDefaults adds the settings of defaults that t lacks.
func (t Table) WithDefaults(defaults Table) Table {
	return slices.Concat(t, defaults.Keep(func(a Assignment) bool { return !t.Has(a.Key) }))
}

// Keep returns the settings that are wanted.
func (t Table) Keep(wanted func(Assignment) bool) Table {
	return slices.DeleteFunc(slices.Clone(t), func(a Assignment) bool { return !wanted(a) })
}

// ChangesTo lists the assignments that turn t into next.
func (t Table) ChangesTo(next Table) []Assignment {
	var changes []Assignment
	for _, a := range next {
		if !t.Get(a.Key).Equal(a.Value) {
			changes = append(changes, a)
		}
	}
	for _, a := range t {
		if !next.Has(a.Key) {
			changes = append(changes, Assignment{Key: a.Key})
		}
	}
	return changes
}

// Args are a checked table seen through its parameters, which supply the defaults.
type Args struct {
	catalogue.Arguments
	Prefix     string // such as "lane.2."
	Given      Table
	Parameters []Parameter
}

func newArgs(prefix string, given Table, parameters []Parameter) Args {
	return Args{Prefix: prefix, Given: given, Parameters: parameters, Arguments: func(name string) Value {
		if v := given.Get(name); !v.IsZero() {
			return v
		}
		for i := range parameters { // Find would copy the whole parameter
			if parameters[i].Name == name {
				return parameters[i].Default
			}
		}
		return Value{}
	}}
}

// Value returns the setting, its default, or zero when it has neither.
func (a Args) Value(name string) Value { return a.Arguments(name) }

// With spells out one setting, unchecked.
func (a Args) With(name string, v Value) Args {
	return newArgs(a.Prefix, a.Given.With(name, v), a.Parameters)
}

// Blame reports err, if there is one, as a fault of the setting that it names, or else of this one.
func (a Args) Blame(name string, err error) error {
	if fault, ok := errors.AsType[*catalogue.KeyError](err); ok {
		name, err = fault.Key, fault.Err
	}
	return Blame(a.Line(name), a.Prefix+name, err)
}

// Line is the setting's line or, for a default, the line that names the
// problem, the noise or the method.
func (a Args) Line(name string) int {
	for _, key := range []string{name, "name", "method"} {
		if v := a.Given.Get(key); !v.IsZero() {
			return v.Line()
		}
	}
	return 0
}

// Find looks a parameter up by its name.
func Find(parameters []Parameter, name string) (Parameter, bool) {
	for i := range parameters {
		if parameters[i].Name == name {
			return parameters[i], true
		}
	}
	return Parameter{}, false
}

// KeyFor names the first parameter that has this role, or is "".
func KeyFor(parameters []Parameter, role catalogue.Role) string {
	for i := range parameters {
		if parameters[i].Role == role {
			return parameters[i].Name
		}
	}
	return ""
}

// Names lists the parameters' names.
func Names(parameters []Parameter) []string {
	names := make([]string, len(parameters))
	for i, p := range parameters {
		names[i] = p.Name
	}
	return names
}
