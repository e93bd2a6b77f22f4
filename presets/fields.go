package presets

import (
	"slices"
	"sort"
	"strings"

	"driftscope/presets/catalogue"
)

// A Field is one setting as an editor shows it.
type Field struct {
	catalogue.Parameter
	Key string // in full, as in "lane.2.step"
	// Group is the key's table: "" for the top level, then "problem", "noise",
	// "lane.1" and so on, "rates" and "view".
	Group     string
	Value     catalogue.Value // zero when there is none, or only a built scenario can tell
	IsDefault bool            // the scenario does not spell the value out
	Restarts  bool            // see [Restarts]
}

// Fields lists every setting that the present names have, in the order of a file. A path is as
// its author wrote it; [Scenario.Inputs] finds the files.
func (s *Scenario) Fields() (fields []Field) {
	for f := range s.eachField {
		f.Choices = slices.Clone(f.Choices)
		fields = append(fields, f)
	}
	return fields
}

// eachField yields the fields, which share their Choices with the catalogue.
func (s *Scenario) eachField(yield func(Field) bool) {
	shown := s.settings.Clone()
	shown.Problem = s.mapPaths(s.spell)
	for _, p := range shown.Parts() {
		a := p.Args(*p.Table)
		for _, parameter := range a.Parameters {
			f := Field{Parameter: parameter, Key: p.Prefix + parameter.Name, Group: strings.TrimSuffix(p.Prefix, ".")}
			f.Value, f.IsDefault, f.Restarts = a.Value(f.Name), !a.Given.Has(f.Name), Restarts(f.Key)
			if f.Name == "schedule" && IsEventKey(f.Key) {
				f.Value = Text(shown.ScheduleOf(a.Given).Name)
			}
			if !yield(f) {
				return
			}
		}
	}
}

// Fields lists the settings in force at k, with the defaults that are computed
// from the problem filled in.
func (b *Built) Fields(k int) []Field {
	now := b.Scenario.At(k)
	computed := map[string]catalogue.Value{}
	stage := b.stages[max(0, sort.Search(len(b.stages), func(i int) bool { return b.stages[i].At > k })-1)]
	for i, label := range now.settings.Labels() {
		computed[now.settings.Lane(i).Prefix+"first_batch"] = catalogue.Number(stage.Lanes[i].Rates.FirstBatch)
		computed[now.settings.Lane(i).Prefix+"label"] = Text(label)
		if a, err := b.fit.Lane(i, now.settings.Lanes[i]); err == nil {
			for _, fitted := range a.Given {
				computed[a.Prefix+fitted.Key] = fitted.Value
			}
		}
	}
	fields := now.Fields()
	for i, f := range fields {
		if v, ok := computed[f.Key]; ok && f.IsDefault {
			fields[i].Value = v
		}
	}
	return fields
}
