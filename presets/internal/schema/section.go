package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"driftscope/core/spelling"
	"driftscope/presets/catalogue"
)

// A Section is the set of rules for one table of a scenario.
type Section struct {
	Prefix string
	// names are the keys that choose entries of the catalogue, and so decide
	// which other keys there are.
	names      []string
	Parameters func(Table) []Parameter
	// renamed, if set, adjusts next after set has changed a name in old.
	renamed func(old, next Table, set []Assignment) (Table, error)
	// admit, if set, describes a key that the user names, and that the table does not have yet.
	admit func(t Table, key string) (Parameter, error)
	open  string // begins every such key
	// misplaced, if set, explains a key that belongs to some other name.
	misplaced func(t Table, key string) string
}

// Args sees a table through the parameters that its names give it.
func (sec Section) Args(t Table) Args {
	return newArgs(sec.Prefix, t, sec.Parameters(t))
}

// Apply makes the assignments, whose keys are short: first the names, then,
// having dropped what the new names lack, the rest.
func (sec Section) Apply(old Table, set []Assignment) (Table, error) {
	if len(set) == 0 {
		return old, nil
	}
	next, err := sec.rename(old, set)
	if err != nil {
		return nil, err
	}
	parameters := sec.Parameters(next)
	for _, a := range set {
		if _, known := Find(parameters, a.Key); !known && !sec.admits(a.Key) {
			return nil, sec.unknown(next.WithDefaults(set), parameters, a)
		}
		if next, err = sec.assign(next, parameters, a); err != nil {
			return nil, err
		}
	}
	return next, nil
}

func (sec Section) admits(key string) bool {
	return sec.admit != nil && strings.HasPrefix(key, sec.open)
}

func (sec Section) rename(old Table, set []Assignment) (next Table, err error) {
	next = old
	for _, name := range sec.names {
		for _, a := range set {
			if a.Key != name {
				continue
			}
			if next, err = sec.assign(next, sec.Parameters(next), a); err != nil {
				return nil, err
			}
		}
	}
	if !slices.ContainsFunc(sec.names, func(name string) bool { return !old.Get(name).Equal(next.Get(name)) }) {
		return next, nil
	}
	if sec.renamed != nil {
		named := sec.Args(next)
		if next, err = sec.renamed(old, next, set); err != nil {
			return nil, named.Blame(sec.names[len(sec.names)-1], err)
		}
	}
	return sec.keepKnown(next), nil
}

// keepKnown drops the settings that the table's names do not take.
func (sec Section) keepKnown(t Table) (kept Table) {
	parameters := sec.Parameters(t)
	for _, a := range t {
		if p, ok := Find(parameters, a.Key); ok {
			if v, err := p.Accept(a.Value); err == nil {
				kept = kept.With(a.Key, v)
			}
		}
	}
	return kept
}

func (sec Section) assign(t Table, parameters []Parameter, a Assignment) (Table, error) {
	p, ok := Find(parameters, a.Key)
	if !ok && !sec.admits(a.Key) {
		return nil, sec.unknown(t, parameters, a)
	}
	if !ok {
		var err error
		if p, err = sec.admit(t, a.Key); err != nil {
			return nil, Blame(a.Value.Line(), sec.Prefix+a.Key, err)
		}
	}
	v, err := p.Accept(a.Value)
	if err == nil && p.Required && v.IsZero() {
		err = fmt.Errorf("has no default; it must be %s", p.Range())
	}
	if err != nil {
		return nil, Blame(a.Value.Line(), sec.Prefix+a.Key, err)
	}
	return t.With(p.Name, v), nil
}

// unknown explains a key that is not among the parameters.
func (sec Section) unknown(t Table, parameters []Parameter, a Assignment) error {
	advice := spelling.Suggest(a.Key, Names(parameters))
	why := "unknown key; " + advice
	// Without its name a table lacks most keys, so the name is the real fault.
	if err := sec.Complete(t, a.Value.Line()); err != nil && len(sec.names) > 0 && !t.Has(sec.names[0]) {
		if advice != spelling.Suggest(sec.names[0], sec.names) {
			return err
		}
	} else if _, ok := Find(RunParameters, a.Key); ok && sec.Prefix != "" {
		why = "unknown key here; " + a.Key + " belongs at the top of the file, before the first [table]"
	} else if sec.misplaced != nil {
		why = cmp.Or(sec.misplaced(t, a.Key), why)
	}
	return Faultf(a.Value.Line(), sec.Prefix+a.Key, "%s", why)
}

// Complete checks that nothing required is missing from a table that begins at line.
func (sec Section) Complete(t Table, line int) error {
	for _, p := range sec.Parameters(t) {
		if p.Required && !t.Has(p.Name) {
			return Faultf(line, sec.Prefix+p.Name, "is missing; it must be %s", p.Range())
		}
	}
	return nil
}

// changes lists the fewest assignments that turn old into next, with full keys.
func (sec Section) changes(old, next Table) []Assignment {
	if len(old.ChangesTo(next)) == 0 {
		return nil
	}
	var names []Assignment
	renamed := old
	for _, name := range sec.names {
		if !renamed.Get(name).Equal(next.Get(name)) {
			names = append(names, Assignment{Key: name, Value: next.Get(name)})
			var err error
			if renamed, err = sec.rename(old, names); err != nil {
				// The names are valid only together.
				names = nil
				for _, name := range sec.names {
					names = append(names, Assignment{Key: name, Value: next.Get(name)})
				}
				renamed, _ = sec.rename(old, names)
				break
			}
		}
	}
	rest := renamed.ChangesTo(next)
	order := Names(sec.Parameters(next))
	slices.SortStableFunc(rest, func(a, b Assignment) int { return slices.Index(order, a.Key) - slices.Index(order, b.Key) })
	changes := slices.Concat(names, rest)
	for i := range changes {
		changes[i].Key, changes[i].Value = sec.Prefix+changes[i].Key, changes[i].Value.AtLine(0)
	}
	return changes
}

// belongsTo explains that key is a parameter of other entries than the one
// called name, or gives "" when it is nobody's.
func belongsTo(kind, name, key string, entries []catalogue.Entry) string {
	var owners []string
	var own []Parameter
	for _, e := range entries {
		if _, ok := Find(e.Parameters, key); ok {
			owners = append(owners, e.Name)
		}
		if e.Name == name {
			own = e.Parameters
		}
	}
	if len(owners) == 0 {
		return ""
	}
	why := fmt.Sprintf("the %s %s has no such parameter; it belongs to %s", kind, name, strings.Join(owners, ", "))
	if len(own) > 0 && len(own) <= 3 {
		why += fmt.Sprintf(" (%s takes %s)", name, strings.Join(Names(own), ", "))
	}
	return why
}
