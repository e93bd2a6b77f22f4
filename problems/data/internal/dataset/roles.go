package dataset

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// role is what a column of a table is for.
type role int

const (
	numeric role = iota
	categorical
	undecided // categorical if its first cell is text, and otherwise numeric
	target
	dropped
)

func (t *tableReader) assignRoles() error {
	for j, feature := range t.columns {
		t.cols[j] = t.defaultColumn(j)
		t.cols[j].Feature = feature
		if identityName.MatchString(feature.Name) {
			t.cols[j].identity = &identity{seen: map[string]bool{}}
		}
	}
	for _, j := range t.unused {
		t.cols[j].role = dropped
	}
	for _, list := range []struct {
		key     string
		columns []Column
		role    role
	}{{"categorical", t.options.Categorical, categorical}, {"drop", t.options.Drop, dropped}} {
		for _, reference := range list.columns {
			j, err := t.find(reference, &t.set)
			if err != nil {
				return fmt.Errorf("%s: %w", list.key, err)
			}
			t.cols[j] = column{Feature: t.columns[j], role: list.role, listed: true, allLevels: list.role == categorical}
		}
	}
	j, err := t.findTarget()
	switch {
	case err != nil:
		return err
	case t.cols[j].listed && t.cols[j].role == dropped:
		return fmt.Errorf("%v is the target; take it out of drop", t.columns[j])
	case t.cols[j].listed:
		return fmt.Errorf("%v is the target; take it out of categorical, or choose another target", t.columns[j])
	}
	t.cols[j].role = target
	t.source += fmt.Sprintf("; the target is %v", t.columns[j])
	if unused := t.where(func(col column) bool { return col.role == dropped && !col.listed }); len(unused) > 0 {
		t.set.note("Left out as %s: %s.", t.whyUnused, Listed(unused))
	}
	return nil
}

// defaultColumn is column j if no key names it. Under "auto", ARFF's declaration decides, but true and false stay 1 and 0.
func (t *tableReader) defaultColumn(j int) column {
	var declared attribute
	if t.attributes != nil {
		declared = t.attributes[j]
	}
	if !t.options.AutoCategorical || declared.isNumeric {
		return column{role: numeric}
	}
	for level := range declared.levels {
		if _, isTruth := truth(level); !isTruth {
			return column{role: categorical, allLevels: true}
		}
	}
	return column{role: undecided}
}

// findTarget takes the last column that is not dropped, unless the user or the file names another.
func (t *tableReader) findTarget() (int, error) {
	if t.options.Target != (Column{}) {
		j, err := t.find(t.options.Target, &t.set)
		if err != nil {
			return 0, fmt.Errorf("target: %w", err)
		}
		return j, nil
	}
	outputs := t.where(func(col column) bool { return col.role != dropped && slices.Contains(t.outputs, col.Number-1) })
	kept := t.where(func(col column) bool { return col.role != dropped })
	switch {
	case len(outputs) == 1:
		return outputs[0].Number - 1, nil
	case len(outputs) > 1:
		others := func(col column) bool {
			return col.listed && col.role == dropped || slices.Contains(outputs[1:], col.Feature)
		}
		return 0, fmt.Errorf("the file declares the outputs %s; choose one and leave the others out, as with target = %d and drop = %s",
			Listed(outputs), outputs[0].Number, t.positions(others))
	case len(kept) == 0:
		return 0, errors.New("drop leaves no column")
	}
	last := kept[len(kept)-1]
	named := t.where(t.isNamedAsTarget)
	if len(named) == 0 || slices.Contains(named, last) {
		return last.Number - 1, nil
	}
	drop := ""
	if identityName.MatchString(last.Name) {
		drop = " and drop = " + t.dropping(func(col column) bool { return col.Feature == last })
	}
	return 0, fmt.Errorf("%v may be the target, though it is not the last; set target = %d%s for it, or target = %d for %v",
		named[0], named[0].Number, drop, last.Number, last)
}

var targetNames = []string{"target", "label", "labels", "class", "outcome", "response", "y"}

// isNamedAsTarget does not count a y that follows an x, which is a coordinate.
func (t *tableReader) isNamedAsTarget(col column) bool {
	isCoordinate := strings.EqualFold(col.Name, "y") && col.Number > 1 && strings.EqualFold(t.cols[col.Number-2].Name, "x")
	return !col.listed && col.role != dropped && containsFold(targetNames, col.Name) && !isCoordinate
}

func (t *tableReader) where(is func(column) bool) []Feature {
	var found []Feature
	for _, col := range t.cols {
		if is(col) {
			found = append(found, col.Feature)
		}
	}
	return found
}

// identityName matches id, index, user_id, PassengerId and the like.
var identityName = regexp.MustCompile(`(?i:^(id|idx|index|rowid|rownames)$|[ _.-]id$|^id[ _.-])|[a-z]I[Dd]$`)

// identity watches the first cells of a column whose name suggests that it only tells the rows apart.
type identity struct {
	first     cell
	seen      map[string]bool
	cells     int
	fractions bool
}

func (id *identity) see(c cell) {
	const enough = 1000
	if id == nil || id.cells >= enough {
		return
	}
	keepFirst(&id.first, c)
	id.seen[c.text] = true
	id.cells++
	id.fractions = id.fractions || isFraction(c.text)
}

// holds allows for some rows that come twice.
func (id *identity) holds() bool {
	return id != nil && id.cells >= leastToCount && !id.fractions && 2*len(id.seen) > id.cells
}

// checkIdentities refuses IDs as the default target. As a feature they are a fault, unless the
// user has said which columns to drop.
func (t *tableReader) checkIdentities() error {
	for j := range t.cols {
		col := &t.cols[j]
		switch {
		case !col.identity.holds():
		case col.role == target && t.options.Target == (Column{}):
			return fmt.Errorf("the default target, %v, seems to hold IDs; name the column to predict with target, and leave the IDs out with drop = %s",
				col.Feature, t.dropping(func(other column) bool { return other.role == target }))
		case col.role == target:
		case t.options.Drop == nil:
			col.faults[identifier] = col.identity.first
		default:
			t.set.warn("The feature in %v seems to hold IDs. If so, leave it out with drop = %s.",
				col.Feature, t.dropping(func(other column) bool { return other.Number == col.Number }))
		}
	}
	return nil
}
