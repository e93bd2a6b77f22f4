package presets

// A Field is one setting as an editor shows it.
type Field struct {
	Parameter
	Key string // in full, as in "lane.2.step"
	// Group is the key's table: "" for the top level, then "problem", "noise",
	// "lane.1" and so on, "rates" and "view".
	Group     string
	Value     Value // zero when there is none, or only a built scenario can tell
	IsDefault bool  // the scenario does not spell the value out
	Restarts  bool  // see [Restarts]
}

// Fields lists every setting that the present names have, in the order of a file.
func (s *Scenario) Fields() []Field {
	var fields []Field
	for _, p := range s.parts() {
		a := p.arguments(*p.table)
		for _, parameter := range a.parameters {
			f := Field{Parameter: parameter.clone(), Key: p.prefix + parameter.Name, Group: p.prefix[:max(0, len(p.prefix)-1)]}
			f.Value, f.IsDefault, f.Restarts = a.value(f.Name), !a.given.has(f.Name), Restarts(f.Key)
			switch {
			case f.Key == dataKey:
				f.Value = Text(s.dataPath())
			case f.Name == scheduleParameter.Name:
				f.Value = Text(scheduleOf(a.given).Name)
			}
			fields = append(fields, f)
		}
	}
	return fields
}

// Fields lists the settings in force at k, with the defaults that are computed
// from the problem filled in.
func (b *Built) Fields(k int) []Field {
	now := b.Scenario.At(k)
	computed := map[string]Value{}
	for i, label := range now.labels() {
		computed[laneSection(i).prefix+"label"] = Text(label)
		if a, err := b.fitLane(i, now.lanes[i], b.startModel); err == nil {
			for _, fitted := range a.given {
				computed[a.prefix+fitted.Key] = fitted.Value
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
