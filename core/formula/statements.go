package formula

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/expr-lang/expr/ast"
)

// statement is name = value, or name += value and the like.
type statement struct {
	name     string
	offset   int    // of the name, in characters
	operator string // of a compound assignment
	value    ast.Node
}

var (
	comment    = regexp.MustCompile(`#.*`)
	assignment = regexp.MustCompile(`^([\pL_][\pL\pN_]*)\s*(?:←|:=|([-+*/]?)=)`)
)

// joiners are the operators that carry a statement over the end of a line, on either side of it.
const joiners = "+-*/^%?:&|<>=←"

// parseStatements reads statements, one a line or joined by semicolons.
func parseStatements(source string) ([]statement, error) {
	if err := checkSize(source); err != nil {
		return nil, err
	}
	text := []rune(comment.ReplaceAllStringFunc(typeset.Replace(source), blank))
	var statements []statement
	for from := 0; from < len(text); {
		if unicode.IsSpace(text[from]) || text[from] == ';' {
			from++
			continue
		}
		to := statementEnd(text, from)
		before, own := blank(string(text[:from])), string(text[from:to])
		match := assignment.FindStringSubmatch(own)
		if match == nil || strings.HasPrefix(own[len(match[0]):], "=") {
			return nil, errorAt(source, from, "a statement is name = formula, as in x = x - step*v")
		}
		if strings.TrimSpace(own[len(match[0]):]) == "" {
			return nil, errorAt(source, from, "%s is given no value", match[1])
		}
		value, err := parse(before + blank(match[0]) + own[len(match[0]):])
		if err != nil {
			return nil, err
		}
		statements, from = append(statements, statement{match[1], from, match[2], value}), to
	}
	return statements, nil
}

// statementEnd finds the semicolon or the end of a line that is outside brackets, and that no
// operator adjoins. A line that is itself an assignment always starts a statement.
func statementEnd(text []rune, from int) int {
	depth, last := 0, ' '
	for at := from; at < len(text); at++ {
		switch r := text[at]; {
		case strings.ContainsRune("([{", r):
			depth++
		case strings.ContainsRune(")]}", r):
			depth--
		case r == ';' && depth <= 0:
			return at
		case r == '\n':
			rest := strings.TrimSpace(string(text[at:]))
			head := assignment.FindString(rest)
			joined := depth > 0 || strings.ContainsRune(joiners, last) || strings.IndexAny(rest, joiners) == 0
			if !joined || head != "" && !strings.HasPrefix(rest[len(head):], "=") {
				return at
			}
		}
		if !unicode.IsSpace(text[at]) {
			last = text[at]
		}
	}
	return len(text)
}
