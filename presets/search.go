package presets

import (
	"strings"

	"driftscope/presets/catalogue"
	"driftscope/presets/internal/schema"
)

// Search gives the `search` of the lane with this index, from 0: whether the automatic tuner may
// change the lane, and the keys that it is to vary, under their short names. With none, it chooses.
func (s *Scenario) Search(lane int) (keys []Assignment, searched bool) {
	table := s.settings.Lanes[lane]
	for _, a := range table {
		if name, ofSearch := strings.CutPrefix(a.Key, schema.SearchPrefix); ofSearch {
			keys = append(keys, Assignment{Key: name, Value: a.Value})
		}
	}
	return keys, !table.Get(schema.SearchFlag.Name).Equal(catalogue.Bool(false))
}

// SearchRange reads a value of [Scenario.Search] as a range, which two numbers are. Any other lists the values to try.
func SearchRange(v catalogue.Value) (low, high float64, isRange bool) { return schema.SearchRange(v) }
