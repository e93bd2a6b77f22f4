package presets

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A document is a decoded TOML file that knows where its keys stand.
type document struct {
	root map[string]any
	*outline
}

func decode(source []byte) (*document, error) {
	d := &document{outline: outlineOf(source)}
	if d.fault != nil {
		return nil, d.fault
	}
	if err := toml.Unmarshal(source, &d.root); err != nil {
		return nil, syntaxError(source, err)
	}
	return d, nil
}

func syntaxError(source []byte, err error) error {
	fault := &Error{Cause: "not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: "), wrapped: err}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		fault.Line, _ = syntax.Position()
		if lines := strings.Split(string(source), "\n"); fault.Line >= 1 && fault.Line <= len(lines) {
			fault.Cause += syntaxHint(lines[fault.Line-1])
		}
	}
	return fault
}

// syntaxHint recognises the commonest slips on a line that does not parse.
func syntaxHint(line string) string {
	_, value, _ := strings.Cut(line, "=")
	value, _, _ = strings.Cut(value, "#")
	value = strings.TrimSpace(value)
	_, valid := parseLiteral(value)
	switch {
	case strings.Contains(line, "\u00a0"):
		return "; the line has a no-break space, as text copied from a web page may"
	case value == "" || valid:
		return ""
	case strings.ContainsAny(value, "“”‘’"):
		return `; use straight quotes (")`
	case ParseValue(strings.ReplaceAll(value, ",", "")).kind == numberValue:
		return "; write numbers like 0.5, 10000 or 1e-3"
	case strings.Contains(value, `\`):
		return "; put a text with backslashes in single quotes"
	case !strings.ContainsAny(value, `"'[{`):
		return "; a text needs quotes, as in " + excerpt(Text(value))
	}
	return ""
}

// flatten lists the values of the table at path in file order, with the keys
// of nested tables dotted.
func (d *document) flatten(path string, decoded map[string]any) ([]Assignment, error) {
	var flat []Assignment
	seen := map[string]bool{}
	var walk func(prefix string, decoded map[string]any) error
	walk = func(prefix string, decoded map[string]any) error {
		for _, short := range slices.Sorted(maps.Keys(decoded)) {
			key := join(prefix, short)
			if nested, ok := decoded[short].(map[string]any); ok {
				if err := walk(key, nested); err != nil {
					return err
				}
				continue
			}
			v, ok := valueOf(decoded[short])
			v.line = d.lines[join(path, key)]
			if !ok {
				return d.notAValue(path, key)
			}
			if seen[key] {
				return faultf(v.line, key, "is set twice")
			}
			flat, seen[key] = append(flat, Assignment{key, v}), true
		}
		return nil
	}
	err := walk("", decoded)
	slices.SortStableFunc(flat, func(a, b Assignment) int { return d.order[join(path, a.Key)] - d.order[join(path, b.Key)] })
	return flat, err
}

// notAValue explains a date, or an array of tables where there is none.
func (d *document) notAValue(path, key string) error {
	line := d.lines[join(path, key)]
	if path == "" {
		if _, _, err := new(Scenario).route(Assignment{key, Value{line: line}}); err != nil {
			return err
		}
	}
	return faultf(line, key, "must be a number, a text, true, false or a list of these")
}

// tables removes and returns the array of tables under a top-level key.
func (d *document) tables(key string) ([]map[string]any, error) {
	decoded, present := d.root[key]
	delete(d.root, key)
	items, ok := decoded.([]any)
	tables := make([]map[string]any, len(items))
	for i := 0; ok && i < len(items); i++ {
		tables[i], ok = items[i].(map[string]any)
	}
	if present && !ok {
		return nil, faultf(d.lines[key], key, "begin each %s with [[%s]], in double brackets", key, key)
	}
	return tables, nil
}
