package presets

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A document is a decoded TOML file that knows where its keys stand.
type document struct {
	root map[string]any
	// lines maps a dotted path to its line. The tables of an array count
	// from 1, as in "lane.2.step".
	lines      map[string]int
	lineStarts []int
}

func decode(source []byte) (*document, error) {
	d := &document{lines: map[string]int{}, lineStarts: []int{0}}
	for i, c := range source {
		if c == '\n' {
			d.lineStarts = append(d.lineStarts, i+1)
		}
	}
	d.locate(source)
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

// locate fills d.lines. Syntax errors are left for the decoder to report.
func (d *document) locate(source []byte) {
	var parser unstable.Parser
	parser.Reset(source)
	current, counts := "", map[string]int{}
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			d.locateValue(d.locateKey(current, node, nil), node.Value())
			continue
		}
		current = d.locateKey("", node, counts)
		if node.Kind == unstable.ArrayTable {
			counts[current]++
			current = join(current, strconv.Itoa(counts[current]))
			d.lines[current] = d.lineOf(node.Child())
		}
	}
}

// locateKey records each part of a dotted key and returns its full path. A
// header such as [event.set] belongs to the latest table of its array.
func (d *document) locateKey(path string, node *unstable.Node, counts map[string]int) string {
	for parts := node.Key(); parts.Next(); {
		if n := counts[path]; n > 0 {
			path = join(path, strconv.Itoa(n))
		}
		path = join(path, string(parts.Node().Data))
		if d.lines[path] == 0 {
			d.lines[path] = d.lineOf(parts.Node())
		}
	}
	return path
}

func (d *document) locateValue(path string, node *unstable.Node) {
	n := 0
	for children := node.Children(); children.Next(); {
		n++
		switch child := children.Node(); {
		case node.Kind == unstable.InlineTable:
			d.locateValue(d.locateKey(path, child, nil), child.Value())
		case child.Kind == unstable.InlineTable:
			item := join(path, strconv.Itoa(n))
			d.lines[item] = d.lineOf(child)
			d.locateValue(item, child)
		}
	}
}

func (d *document) lineOf(node *unstable.Node) int {
	line, _ := slices.BinarySearch(d.lineStarts, int(node.Raw.Offset)+1)
	return line
}

// join extends a path. Paths are cut at a length that no valid key reaches,
// so that absurd nesting costs little.
func join(path, key string) string {
	const longest = 200
	if path != "" {
		key = path + "." + key
	}
	return key[:min(len(key), longest)]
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
				return faultf(v.line, key, "must be a number, a text, true, false or a list of these")
			}
			if seen[key] {
				return faultf(v.line, key, "is set twice")
			}
			flat, seen[key] = append(flat, Assignment{key, v}), true
		}
		return nil
	}
	err := walk("", decoded)
	slices.SortStableFunc(flat, func(a, b Assignment) int { return a.Value.line - b.Value.line })
	return flat, err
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
