package schema

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A Comment is one line's remark in a TOML file, tied to the key or table that it is about.
type Comment struct {
	Path string // as in "lane.2.step"; "" is the top of the file
	text string // with any blank line that followed it
	side side
}

// A side is where a comment stands, from its key.
type side int

const (
	above side = iota
	beside
	below
)

// Comments lists those of valid TOML, in order.
func Comments(source []byte) []Comment {
	offsets := commentOffsets(source)
	if len(offsets) == 0 {
		return nil
	}
	o := outlineOf(source)
	lines, starts, paths := strings.Split(string(source), "\n"), o.keyLines(), o.pathsByLine()
	isBlank := func(line int) bool { return line > len(lines) || strings.TrimSpace(lines[line-1]) == "" }
	comments := make([]Comment, len(offsets))
	blockStart, lastLine := 0, -1 // of the comments that follow each other with no key or blank line between
	for i, offset := range offsets {
		line, _ := slices.BinarySearch(o.lineStarts, offset+1)
		indent, remark := string(source[o.lineStarts[line-1]:offset]), lines[line-1][offset-o.lineStarts[line-1]:]
		next, _ := slices.BinarySearch(starts, line+1)
		if strings.TrimSpace(indent) != "" {
			comments[i] = Comment{paths[starts[next-1]], remark, beside}
			continue
		}
		if line != lastLine+1 {
			blockStart = i
		}
		lastLine = line
		c := Comment{text: remark + "\n"}
		switch {
		case next == 0:
		case next == len(starts):
			c.Path, c.side = paths[starts[next-1]], below
		default:
			c.Path = paths[starts[next]]
		}
		comments[i] = c
		if !isBlank(line + 1) {
			continue
		}
		// A block that touches the key before it, and not the one after, is a key switched off or an afterthought.
		if next > 0 && !isBlank(line-(i-blockStart)-1) {
			for j := blockStart; j <= i; j++ {
				comments[j].Path, comments[j].side = paths[starts[next-1]], below
			}
		} else if c.side == above {
			comments[i].text += "\n"
		}
	}
	return comments
}

func commentOffsets(source []byte) (offsets []int) {
	if !bytes.ContainsRune(source, '#') {
		return nil
	}
	var visit func(*unstable.Node)
	visit = func(node *unstable.Node) {
		if node.Kind == unstable.Comment {
			offsets = append(offsets, int(node.Raw.Offset))
		}
		for children := node.Children(); children.Next(); {
			visit(children.Node())
		}
	}
	parser := unstable.Parser{KeepComments: true}
	for parser.Reset(source); parser.NextExpression(); {
		for node := parser.Expression(); node != nil; node = node.Next() {
			visit(node)
		}
	}
	slices.Sort(offsets)
	return offsets
}

// keyLines are the lines on which a key or a table begins, in order.
func (o *outline) keyLines() []int { return slices.Compact(slices.Sorted(maps.Values(o.Lines))) }

// pathsByLine gives each such line its deepest path, and of those the first.
func (o *outline) pathsByLine() map[int]string {
	paths := map[int]string{}
	for path, line := range o.Lines {
		other, seen := paths[line]
		deeper := strings.Count(path, ".") - strings.Count(other, ".")
		if !seen || deeper > 0 || deeper == 0 && o.order[path] < o.order[other] {
			paths[line] = path
		}
	}
	return paths
}

// WithComments puts comments into TOML that has none. One whose key is gone stands under the
// heading of the key's table, and if that is gone too, at the end.
func WithComments(written string, comments []Comment) string {
	if len(comments) == 0 {
		return written
	}
	o := outlineOf([]byte(written))
	lines, starts := strings.Split(strings.TrimSuffix(written, "\n"), "\n"), o.keyLines()
	// endOf is the last line of what begins on a line, since a text may have several.
	endOf := func(start int) int {
		end := len(lines)
		if next, _ := slices.BinarySearch(starts, start+1); next < len(starts) {
			end = starts[next] - 1
		}
		for lines[end-1] == "" {
			end--
		}
		return end
	}
	type spot struct {
		line int
		side side
	}
	at := map[spot][]string{}
	for _, c := range comments {
		path := c.Path
		for o.Lines[path] == 0 && strings.Contains(path, ".") && !isItem(path) {
			path = path[:strings.LastIndex(path, ".")]
		}
		s := spot{o.Lines[path], c.side}
		switch {
		case c.Path == "":
			s.line = 1
		case s.line == 0:
			s = spot{len(lines), below}
		case path != c.Path:
			s = spot{endOf(s.line), below}
		case c.side != above:
			s.line = endOf(s.line)
		}
		if s.side == below {
			c.text = strings.TrimRight(c.text, "\n") + "\n"
		}
		at[s] = append(at[s], c.text)
	}
	var b strings.Builder
	for i, line := range lines {
		b.WriteString(strings.Join(at[spot{i + 1, above}], ""))
		b.WriteString(strings.Join(append([]string{line}, at[spot{i + 1, beside}]...), "  ") + "\n")
		b.WriteString(strings.Join(at[spot{i + 1, below}], ""))
	}
	return b.String()
}

// isItem reports whether a path is that of a whole lane or event.
func isItem(path string) bool {
	array, number, _ := strings.Cut(path, ".")
	return (array == "lane" || array == "event") && !strings.Contains(number, ".")
}

// CommentBytes is the most that these comments add to a file.
func CommentBytes(comments []Comment) (n int) {
	for _, c := range comments {
		n += len(c.text) + len("  ")
	}
	return n
}
