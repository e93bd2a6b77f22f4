package presets

import (
	"fmt"
	"path/filepath"
	"strings"

	"driftscope/presets/internal/literal"
	"driftscope/presets/internal/schema"
)

// TOML writes the scenario for a file in the folder dir, from which a relative
// path is made to start. Reading it gives the same run, bit for bit. The comments of the
// file that was read stay with their keys.
func (s *Scenario) TOML(dir string) []byte {
	var b strings.Builder
	s.writeSettings(&b, func(_, path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return rebase(s.locate(path), dir)
	})
	for _, e := range s.events {
		e.write(&b)
	}
	return []byte(schema.WithComments(b.String(), s.writtenComments()))
}

// checkWritten refuses a scenario that would be too long to read once written. The length of its
// paths depends on where it is written, so they have room of their own.
func (s *Scenario) checkWritten(eventBytes int) error {
	const roomForPaths = 64 << 10
	var b strings.Builder
	s.writeSettings(&b, func(_, _ string) string { return "" })
	if b.Len()+eventBytes+schema.CommentBytes(s.comments) > maxScenarioBytes-roomForPaths {
		return schema.Faultf(0, "", "when saved, %v", errTooLong)
	}
	return nil
}

func (s *Scenario) writeSettings(b *strings.Builder, spellPath func(key, path string) string) {
	s = s.clone()
	s.settings.Problem = s.mapPaths(spellPath)
	spelled := []string{"trials", "seed"}
	if s.Budget() == 0 { // which would otherwise decide them
		spelled = append(spelled, "iterations")
	}
	for _, key := range spelled {
		s.settings.Run = s.settings.Run.With(key, s.Get(key))
	}
	if !s.impliesSampling() {
		s.settings.Noise = s.settings.Noise.With("name", s.Get("noise.name"))
	}
	fmt.Fprintf(b, "format = %d\n", Format)
	for _, p := range s.settings.Parts() {
		for _, r := range s.settings.Rules {
			if p.Table == &s.settings.Lanes[0] { // between the noise and the lanes
				b.WriteString("\n" + r.WithFile(func(path string) string { return spellPath("", path) }).TOML(r.Name))
			}
		}
		writePart(b, p)
	}
}

// writePart gives the table's settings in the catalogue's order.
func writePart(b *strings.Builder, p schema.Part) {
	header := "\n[" + strings.TrimSuffix(p.Prefix, ".") + "]\n"
	if strings.HasPrefix(p.Prefix, "lane.") {
		header = "\n[[lane]]\n"
	}
	if p.Prefix != "" && len(*p.Table) > 0 {
		b.WriteString(header)
	}
	constantsHeader := "\n[problem.constants]\n"
	for _, parameter := range p.Parameters(*p.Table) {
		v := p.Table.Get(parameter.Name)
		if v.IsZero() {
			continue
		}
		key, isConstant := strings.CutPrefix(parameter.Name, schema.ConstantsPrefix)
		if isConstant {
			b.WriteString(constantsHeader)
			constantsHeader = ""
		}
		fmt.Fprintf(b, "%s = %s\n", key, v.TOML())
	}
}

func (e Event) write(b *strings.Builder) {
	fmt.Fprintf(b, "\n[[event]]\nat = %d\n", e.At)
	if e.Say != "" {
		fmt.Fprintf(b, "say = %s\n", literal.Quote(e.Say))
	}
	if e.Pause {
		b.WriteString("pause = true\n")
	}
	var view, set []string
	for _, a := range e.View.table() {
		view = append(view, a.Key+" = "+a.Value.TOML())
	}
	for _, a := range e.Set {
		value := a.Value.TOML()
		if a.Value.IsZero() && strings.HasSuffix(a.Key, ".label") {
			value = `""` // "default" would be a label like any other
		}
		set = append(set, literal.Quote(a.Key)+" = "+value)
	}
	if len(view) > 0 {
		fmt.Fprintf(b, "view = { %s }\n", strings.Join(view, ", "))
	}
	const width = 100
	if inline := "set = { " + strings.Join(set, ", ") + " }\n"; len(inline) > width {
		b.WriteString("[event.set]\n" + strings.Join(set, "\n") + "\n")
	} else if len(set) > 0 {
		b.WriteString(inline)
	}
}
