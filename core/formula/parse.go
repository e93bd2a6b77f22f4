package formula

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// typeset turns the signs of a formula pasted from a paper into ASCII, one
// character for one so that columns stay true.
var typeset = strings.NewReplacer("−", "-", "–", "-", "×", "*", "·", "*", "⋅", "*", "∗", "*", "÷", "/")

// pasted matches what NumPy and MATLAB need and we do not: a module's name, and the dot of .^ .* ./
var pasted = regexp.MustCompile(`\b(np|numpy|jnp|torch|math|Math)\.(linalg\.)?|\.[*/^]`)

// blank replaces text by spaces, so that lines and columns stay true.
func blank(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' {
			return r
		}
		return ' '
	}, text)
}

func locationAt(offset int) file.Location { return file.Location{From: offset, To: offset} }

func checkSize(source string) error {
	if len(source) > MaxBytes {
		return errorAt(source[:MaxBytes], MaxBytes, "a formula may have %d bytes, and this one has %d", MaxBytes, len(source))
	}
	return nil
}

func parse(source string) (ast.Node, error) {
	if err := checkSize(source); err != nil {
		return nil, err
	}
	if strings.TrimSpace(source) == "" {
		return nil, errorAt(source, 0, "the formula is empty")
	}
	text := pasted.ReplaceAllStringFunc(typeset.Replace(source), func(match string) string {
		name := strings.TrimRight(match, "*/^")
		return blank(name) + match[len(name):]
	})
	if err := checkCharacters(text); err != nil {
		return nil, err
	}
	tree, err := parser.Parse(text)
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		return nil, syntaxError(text, syntax)
	}
	if err != nil {
		return nil, err
	}
	return tree.Node, nil
}

// checkCharacters finds unbalanced and deep brackets, and expr's comments:
// k//100 would silently mean k.
func checkCharacters(text string) error {
	runes := []rune(text)
	var open []int
	for at, r := range runes {
		switch {
		case r == '(' || r == '[' || r == '{':
			if open = append(open, at); len(open) > MaxDepth {
				return errorAt(text, at, "brackets may be nested %d deep", MaxDepth)
			}
		case r == ')' || r == ']' || r == '}':
			if len(open) == 0 {
				return errorAt(text, at, "this %c closes nothing", r)
			}
			open = open[:len(open)-1]
		case r == '/' && at > 0 && runes[at-1] == '/':
			return errorAt(text, at-1, "there is no // operator; write floor(a/b)")
		case r == '*' && at > 0 && runes[at-1] == '/':
			return errorAt(text, at, "unexpected * after /")
		case r == ':' && at > 0 && runes[at-1] == ':':
			return errorAt(text, at-1, "a slice takes no step; write indices, "+indexForm)
		case strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹", r):
			return errorAt(text, at, "write a power with ^, as in x^2")
		}
	}
	if len(open) > 0 {
		at := open[len(open)-1]
		return errorAt(text, at, "this %c is never closed", runes[at])
	}
	return nil
}

// syntaxError words the parser's complaint for someone who is typing
// mathematics, not a program.
func syntaxError(text string, err *file.Error) *Error {
	runes := []rune(text)
	from := min(max(err.From, 0), len(runes))
	token := string(runes[from:min(max(err.To, from), len(runes))])
	const multiply = "write * to multiply, as in 2*x"
	switch message := err.Message; {
	case strings.Contains(message, "token EOF"), strings.Contains(message, "end of expression"):
		return errorAt(text, utf8.RuneCountInString(strings.TrimRightFunc(text, unicode.IsSpace)), "the formula ends too early")
	case strings.HasPrefix(message, "bad number syntax"):
		_, word, _ := strings.Cut(message, ": ")
		return errorAt(text, from, "%s is not a number; %s", word, multiply)
	case strings.Contains(message, "literal"):
		return errorAt(text, from, "cannot read what ends here as a number; write a large one as 1e20")
	case token == "=":
		return errorAt(text, from, "unexpected =; give only the right-hand side")
	case token == "|":
		return errorAt(text, from, "unexpected |; write abs(x) for |x|")
	case token == "@":
		return errorAt(text, from, `unexpected "@"; write dot(a, b) for a @ b`)
	case token == ":":
		return errorAt(text, from, "unexpected colon; for a range of coordinates write indices, "+indexForm)
	case token == ",":
		return errorAt(text, from, "unexpected comma; write decimals with a point, as in 0.5")
	case token == "(", strings.Contains(message, "token Identifier"), strings.Contains(message, "token Number"):
		return errorAt(text, from, "an operator is missing before %q; %s", token, multiply)
	case strings.HasPrefix(message, "expected at least"):
		return errorAt(text, from, "an argument is missing")
	}
	return errorAt(text, from, "unexpected %q", token)
}

// coordinateNumber reads a name such as x3 or x_3.
func coordinateNumber(name string) (int, bool) {
	digits, ok := strings.CutPrefix(name, "x")
	n, err := strconv.Atoi(strings.TrimPrefix(digits, "_"))
	return n, ok && err == nil
}

// dimFinder collects what a formula says about its dimension.
type dimFinder struct{ dim int }

func impliedDim(tree ast.Node) int {
	finder := dimFinder{dim: 1}
	ast.Walk(&tree, &finder)
	return min(finder.dim, MaxDim)
}

// Visit implements [ast.Visitor].
func (f *dimFinder) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if j, ok := coordinateNumber(n.Value); ok {
			f.dim = max(f.dim, j)
		}
		f.dim = max(f.dim, map[string]int{"y": 2, "d": defaultDim, "prod": defaultDim}[n.Value])
	case *ast.MemberNode:
		if j, ok := n.Property.(*ast.IntegerNode); ok {
			f.dim = max(f.dim, j.Value)
		}
	}
	if name, _, _ := asCall(*node); slices.Contains([]string{"sum", "mean", "norm", "dot", "len"}, name) {
		f.dim = max(f.dim, defaultDim)
	}
}

// checkName says why a user may not call something so.
func checkName(name string, reserved func(string) bool) error {
	tree, _ := parse(name)
	if identifier, ok := tree.(*ast.IdentifierNode); !ok || identifier.Value != name {
		return fmt.Errorf("%q cannot be a name in a formula; use letters, digits and _", name)
	}
	if reserved(name) {
		return fmt.Errorf("%s already has a meaning; choose another name", name)
	}
	return nil
}
