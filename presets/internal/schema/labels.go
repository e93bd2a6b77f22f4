package schema

import (
	"slices"
	"strconv"
	"strings"

	"driftscope/core/ladder"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/literal"
)

// Labels names each unlabelled lane by its method and kind of batch, followed
// by as many of its settings as it takes to tell it from its twins.
func (s *Settings) Labels() []string {
	labels := make([]string, len(s.Lanes))
	for i, lane := range s.Lanes {
		if labels[i] = lane.Get("label").String(); labels[i] == "" {
			labels[i] = lane.Get("method").String()
			if lane.Get("batch").String() == literal.Dynamic {
				labels[i] += " " + literal.Dynamic
			}
		}
	}
	for _, key := range s.tellingKeys() {
		before := slices.Clone(labels)
		for i, lane := range s.Lanes {
			for j, other := range s.Lanes {
				if before[i] == before[j] && !lane.Has("label") && !other.Has("label") && s.detail(lane, key) != s.detail(other, key) {
					labels[i] = before[i] + s.detail(lane, key)
				}
			}
		}
	}
	for i := range labels {
		for slices.Contains(labels[:i], labels[i]) {
			labels[i] += " (" + strconv.Itoa(i+1) + ")"
		}
	}
	return labels
}

// tellingKeys are the keys that the lanes set, the most telling first.
func (s *Settings) tellingKeys() []string {
	var rest []string
	for _, lane := range s.Lanes {
		for _, a := range lane {
			if !strings.HasPrefix(a.Key, SearchPrefix) && !isFlagOfSearch(a) {
				rest = append(rest, a.Key)
			}
		}
	}
	slices.Sort(rest)
	return slices.Concat([]string{"schedule", "batch", "step", "step_scale"}, slices.Compact(rest))
}

// detail is what a setting adds to a label.
func (s *Settings) detail(lane Table, key string) string {
	v := lane.Get(key)
	switch {
	case key == "schedule":
		return " " + s.ScheduleOf(lane).Name
	case v.IsZero() || v.Equal(catalogue.Text(literal.Dynamic)):
		return ""
	}
	if x, ok := v.Number(); ok {
		v = catalogue.Number(ladder.Significant(x, 4))
	}
	return " " + key + "=" + v.String()
}
