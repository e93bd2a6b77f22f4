package presets

import (
	"fmt"
	"path/filepath"
	"strings"
)

// TOML writes the scenario for a file in the folder dir, from which a relative
// data path is made to start. Reading it gives the same run, bit for bit.
func (s *Scenario) TOML(dir string) []byte {
	s = s.clone()
	if path := s.problem.get("data").text; path != "" && !filepath.IsAbs(path) {
		s.problem = s.problem.with("data", Text(rebase(s.dataPath(), dir)))
	}
	for _, key := range []string{"iterations", "trials", "seed"} {
		s.run = s.run.with(key, s.Get(key))
	}
	s.noise = s.noise.with("name", s.Get("noise.name"))

	var b strings.Builder
	fmt.Fprintf(&b, "format = %d\n", Format)
	for _, p := range s.parts() {
		p.write(&b)
	}
	for _, e := range s.events {
		e.write(&b)
	}
	return []byte(b.String())
}

func rebase(path, dir string) string {
	path = filepath.Join(realDir(filepath.Dir(path)), filepath.Base(path))
	if relative, err := filepath.Rel(realDir(dir), path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// write gives the table's settings in the catalogue's order.
func (p part) write(b *strings.Builder) {
	header := "\n[" + strings.TrimSuffix(p.prefix, ".") + "]\n"
	if strings.HasPrefix(p.prefix, "lane.") {
		header = "\n[[lane]]\n"
	}
	if p.prefix != "" && len(*p.table) > 0 {
		b.WriteString(header)
	}
	constantsHeader := "\n[problem.constants]\n"
	for _, parameter := range p.parameters(*p.table) {
		v := p.table.get(parameter.Name)
		if v.IsZero() {
			continue
		}
		key, isConstant := strings.CutPrefix(parameter.Name, constantsPrefix)
		if isConstant {
			b.WriteString(constantsHeader)
			constantsHeader = ""
		}
		fmt.Fprintf(b, "%s = %s\n", key, v.toml())
	}
}

func (e Event) write(b *strings.Builder) {
	fmt.Fprintf(b, "\n[[event]]\nat = %d\n", e.At)
	if e.Say != "" {
		fmt.Fprintf(b, "say = %s\n", quote(e.Say))
	}
	if e.Pause {
		b.WriteString("pause = true\n")
	}
	var view, set []string
	for _, a := range e.View.table() {
		view = append(view, a.Key+" = "+a.Value.toml())
	}
	for _, a := range e.Set {
		value := a.Value.toml()
		if a.Value.IsZero() && strings.HasSuffix(a.Key, ".label") {
			value = `""` // "default" would be a label like any other
		}
		set = append(set, quote(a.Key)+" = "+value)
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
