package schema

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"driftscope/problems"
)

// No scenario comes near these. They are checked before decoding, whose time
// grows with the square of a table's keys.
const (
	maxTableKeys = 256
	maxPathBytes = 200
	maxCommas    = 400_000 // a few lists with a number for each coordinate
)

// An outline says where the keys of a TOML file stand. Its paths are dotted,
// and the tables of an array count from 1, as in "lane.2.step".
type outline struct {
	Lines map[string]int
	order map[string]int // of first appearance
	texts map[string]int // the first line of the text of each string in triple quotes
	fault error          // set if the file is too odd to decode

	keys       map[string]int // how many each table has
	source     []byte
	lineStarts []int
}

// outlineOf reads as far as the syntax is right, and leaves that fault for the
// decoder to report.
func outlineOf(source []byte) *outline {
	o := &outline{source: source, texts: map[string]int{}, Lines: map[string]int{}, order: map[string]int{}, keys: map[string]int{}, lineStarts: []int{0}}
	commas := 0
	for i, c := range source {
		switch c {
		case '\n':
			o.lineStarts = append(o.lineStarts, i+1)
		case ',':
			commas++
		}
		if commas > maxCommas {
			o.fault = Faultf(len(o.lineStarts), "", "the lists are past the limit of %d items in all; a start may have %d", maxCommas, problems.MaxDim)
			return o
		}
	}
	var parser unstable.Parser
	parser.Reset(source)
	current, arrays := "", map[string]int{}
	for o.fault == nil && parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			o.addValue(o.addKey(current, node, nil), node.Value())
			continue
		}
		current = o.addKey("", node, arrays)
		if node.Kind == unstable.ArrayTable {
			arrays[current]++
			current = join(current, strconv.Itoa(arrays[current]))
			o.Lines[current] = o.lineOf(node.Child())
		}
	}
	return o
}

// addKey records each part of a dotted key and returns its full path. A header
// such as [event.set] belongs to the latest table of its array.
func (o *outline) addKey(path string, node *unstable.Node, arrays map[string]int) string {
	for parts := node.Key(); o.fault == nil && parts.Next(); {
		if n := arrays[path]; n > 0 {
			path = join(path, strconv.Itoa(n))
		}
		parent, line := path, o.lineOf(parts.Node())
		path = join(path, string(parts.Node().Data))
		if _, seen := o.order[path]; !seen {
			o.Lines[path], o.order[path] = line, len(o.order)
			o.keys[parent]++
		}
		if o.keys[parent] > maxTableKeys {
			o.fault = Faultf(line, "", "a table has more than %d keys; this is not a scenario", maxTableKeys)
		} else if len(path) > maxPathBytes {
			o.fault = Faultf(line, "", "a key is longer than %d bytes; this is not a scenario", maxPathBytes)
		}
	}
	return path
}

func (o *outline) addValue(path string, node *unstable.Node) {
	if node.Kind == unstable.String {
		if raw := string(o.source[node.Raw.Offset:][:node.Raw.Length]); strings.HasPrefix(raw, `"""`) || strings.HasPrefix(raw, "'''") {
			o.texts[strings.ToLower(path)] = o.lineOf(node) + strings.Count(raw[:4], "\n")
		}
	}
	n := 0
	for children := node.Children(); o.fault == nil && children.Next(); {
		n++
		switch child := children.Node(); {
		case node.Kind == unstable.InlineTable:
			o.addValue(o.addKey(path, child, nil), child.Value())
		case child.Kind == unstable.Array:
			o.addValue(path, child)
		case child.Kind == unstable.InlineTable:
			item := join(path, strconv.Itoa(n))
			o.Lines[item] = o.lineOf(child)
			o.addValue(item, child)
		}
	}
}

func (o *outline) lineOf(node *unstable.Node) int {
	line, _ := slices.BinarySearch(o.lineStarts, int(node.Raw.Offset)+1)
	return line
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}
