package presets

import (
	"slices"

	"driftscope/presets/catalogue"
)

// An Assignment gives the setting with a dotted Key, such as "lane.2.step", a Value.
type Assignment = catalogue.Assignment

// Text returns s as the value of an [Assignment]. Package catalogue makes the other kinds.
func Text(s string) catalogue.Value { return catalogue.Text(s) }

func cloneEntries(entries []catalogue.Entry) []catalogue.Entry {
	for i := range entries {
		entries[i] = cloneEntry(entries[i])
	}
	return entries
}

func cloneEntry(e catalogue.Entry) catalogue.Entry {
	e.Parameters = cloneParameters(e.Parameters)
	return e
}

func cloneParameters(parameters []catalogue.Parameter) []catalogue.Parameter {
	clones := slices.Clone(parameters)
	for i := range clones {
		clones[i].Choices = slices.Clone(clones[i].Choices)
	}
	return clones
}
