package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file follows Weka's description of ARFF, with KEEL's @inputs and @outputs and MEKA's -C.

var (
	arffStart  = regexp.MustCompile(`(?i)\A(\s*%.*\n)*\s*@relation\s`)
	mekaLabels = regexp.MustCompile(`:.*-[Cc] +(-?\d+)`)
)

// attribute is what ARFF declares of a column.
type attribute struct {
	isNumeric bool
	levels    map[string]bool // nil unless it is nominal
	omitted   string          // the value that a sparse row leaves out
}

func readARFF(ctx context.Context, text string, b *builder) error {
	l, err := arffLayout(text)
	if err != nil {
		return err
	}
	t, err := newTableReader(b, l)
	if err != nil {
		return err
	}
	text = text[l.first.offset:]
	lines := strings.Count(text, "\n")
	// Sparse rows and weights say much in few bytes. Written out, they must fit in a file.
	const mostCells = maxBytes / len("0,")
	errTooLong := fmt.Errorf("written out in full, %w; save it as LIBSVM", errTooLarge)
	if lines*len(l.columns) > mostCells {
		return errTooLong
	}
	b.reserve(lines, min(lines*len(l.columns), len(text)))
	number, offset, rows := l.first.line-1, 0, 0
	for line := range strings.Lines(text) {
		number, offset = number+1, offset+len(line)
		cells, weight, err := arffRow(line, l.attributes)
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		b.set.weighted = b.set.weighted || weight > 1
		rows += weight
		if rows*len(cells) > mostCells {
			return errTooLong
		}
		for range weight {
			err = cmp.Or(ctx.Err(), t.addRow(ctx, cells, number, offset, len(text)))
			if err != nil {
				return err
			}
		}
	}
	if b.set.weighted {
		b.set.note("A row of weight w counts as w rows.")
	}
	return t.finishColumns()
}

// arffLayout reads the declarations above @data.
func arffLayout(text string) (layout, error) {
	l := layout{description: "from ARFF", first: record{line: 1}, whyUnused: "not among the @inputs"}
	var names record
	var relation string
	var inputs, outputs []string
	for line := range strings.Lines(text) {
		words, braced, err := arffWords(line, ", \t")
		switch {
		case err != nil, len(words) == 0:
		case strings.EqualFold("@relation", words[0]):
			relation = line
		case containsFold([]string{"@inputs", "@input"}, words[0]):
			inputs = words[1:]
		case containsFold([]string{"@outputs", "@output"}, words[0]):
			outputs = words[1:]
		case strings.EqualFold("@attribute", words[0]):
			var a attribute
			a, err = declaration(words, braced)
			if err == nil {
				names.cells, l.attributes = append(names.cells, words[1]), append(l.attributes, a)
			}
		}
		if err != nil {
			return l, fmt.Errorf("line %d: %w", l.first.line, err)
		}
		l.first.line, l.first.offset = l.first.line+1, l.first.offset+len(line)
		if len(words) > 0 && strings.EqualFold("@data", words[0]) {
			names.line = l.first.line - 1
			l.headers = []record{names}
			l.nameColumns(names, 0)
			return l, l.declareRoles(relation, inputs, outputs)
		}
	}
	return l, errors.New("there are no rows after a line @data")
}

// declaration reads a line @attribute NAME TYPE or @attribute NAME {LEVEL, …}.
func declaration(words []string, braced string) (attribute, error) {
	switch {
	case len(words) >= 2 && braced != "":
		levels, _, err := arffWords(braced, ",\t")
		if len(levels) == 1 {
			levels, _, err = arffWords(braced, " ")
		}
		if err != nil || len(levels) == 0 {
			return attribute{}, fmt.Errorf("%s has no levels that can be read", quote(words[1]))
		}
		a := attribute{levels: map[string]bool{}, omitted: levels[0]}
		for _, level := range levels {
			a.levels[level] = true
		}
		return a, nil
	case len(words) < 3:
		return attribute{}, errors.New("an @attribute needs a name and a type")
	}
	kind, _, _ := strings.Cut(strings.ToLower(words[2]), "[") // KEEL adds the range
	switch kind {
	case "numeric", "real", "integer":
		return attribute{isNumeric: true, omitted: "0"}, nil
	case "string", "date":
		return attribute{}, nil
	}
	return attribute{}, fmt.Errorf("%s has the type %s; those that can be read are numeric, string, date and {levels}", quote(words[1]), quote(words[2]))
}

// declareRoles finds the outputs, and the columns that are neither inputs nor outputs.
func (l *layout) declareRoles(relation string, inputs, outputs []string) error {
	labels := 0 // so many of the first columns, or of the last if it is negative
	if match := mekaLabels.FindStringSubmatch(relation); match != nil {
		labels, _ = strconv.Atoi(match[1])
	}
	for _, name := range slices.Concat(inputs, outputs) {
		if j, _ := l.findName(name); j < 0 {
			return fmt.Errorf("%s is among the @inputs or @outputs, and is no @attribute", quote(name))
		}
	}
	for j, column := range l.columns {
		switch {
		case containsFold(outputs, column.Name), j < labels, j >= len(l.columns)+labels:
			l.outputs = append(l.outputs, j)
		case inputs != nil && outputs != nil && !containsFold(inputs, column.Name):
			l.unused = append(l.unused, j)
		}
	}
	return nil
}

// arffRow returns the cells of a dense or sparse row and its weight, which is 0 for a comment.
func arffRow(line string, attributes []attribute) (cells []string, weight int, err error) {
	line = strings.TrimSpace(line)
	cells, braced, err := arffWords(line, ", \t")
	switch {
	case strings.HasPrefix(line, "{") && err == nil:
		cells, err = sparseCells(braced, attributes)
		if err == nil {
			_, braced, err = arffWords(line[len("{}")+len(braced):], ",")
		}
	case err != nil, len(cells) > len(attributes): // Some programs leave a value with a space unquoted.
		cells, braced, err = arffWords(line, ",")
	case len(cells) == 0:
		return nil, 0, nil
	}
	if err != nil {
		return nil, 0, err
	}
	if len(cells) != len(attributes) {
		return nil, 0, fmt.Errorf("the row has %d values and the file %d attributes", len(cells), len(attributes))
	}
	if braced == "" {
		return cells, 1, nil
	}
	w, err := strconv.ParseFloat(strings.TrimSpace(braced), 64)
	if err != nil || w != math.Trunc(w) || w < 0 || w > maxRows {
		return nil, 0, fmt.Errorf("the weight %s is not a count of rows; scale the weights to whole numbers, or remove them", quote(braced))
	}
	return cells, int(w), nil
}

// sparseCells fills in a row that is given as pairs of an index from 0 and a value.
func sparseCells(pairs string, attributes []attribute) ([]string, error) {
	words, _, err := arffWords(pairs, ", \t")
	cells := make([]string, len(attributes))
	for j, a := range attributes {
		cells[j] = a.omitted
	}
	previous := -1
	for pair := range slices.Chunk(words, 2) {
		j, notWhole := strconv.Atoi(pair[0])
		if notWhole != nil || len(pair) < 2 || j <= previous || j >= len(cells) {
			return nil, fmt.Errorf("%s is not an index and its value; the indices rise from 0 to at most %d", quote(strings.Join(pair, " ")), len(cells)-1)
		}
		cells[j], previous = pair[1], j
	}
	return cells, err
}

var arffEscapes = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\%`, `%`, `\t`, "\t", `\n`, "\n", `\r`, "\r")

// arffWords splits a line at any of the separators, up to a comment or to text in braces, which it
// returns as it is. A bare ? becomes an empty word, as does the gap between two commas.
func arffWords(line, separators string) (words []string, braced string, err error) {
	const blanks = " \t\n"
	ends := separators + "%{\n"
	for {
		line = strings.TrimLeft(line, blanks)
		if line == "" || line[0] == '%' {
			return words, "", nil
		}
		var word string
		switch line[0] {
		case '{':
			end := closing(line, '}')
			if end < 0 {
				return nil, "", errors.New("a brace is never closed")
			}
			return words, line[1:end], nil
		case '\'', '"':
			end := closing(line, line[0])
			if end < 0 {
				return nil, "", errors.New("a quote is never closed")
			}
			word, line = arffEscapes.Replace(line[1:end]), line[end+1:]
		default:
			end := strings.IndexAny(line, ends)
			if end < 0 {
				end = len(line)
			}
			word, line = strings.TrimRight(line[:end], blanks), line[end:]
			if word == "?" {
				word = ""
			}
		}
		words = append(words, word)
		line = strings.TrimPrefix(strings.TrimLeft(line, blanks), ",")
	}
}

// closing returns the place of the character that closes the quote or brace at the start of text, or −1.
func closing(text string, closer byte) int {
	for i := 1; i < len(text); i++ {
		c := text[i]
		startsQuote := (c == '\'' || c == '"') && strings.IndexByte("{, \t", text[i-1]) >= 0
		switch {
		case c == closer:
			return i
		case c == '\\':
			i++
		case closer == '}' && startsQuote:
			i += max(0, closing(text[i:], c))
		}
	}
	return -1
}
