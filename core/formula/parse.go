package formula

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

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
	plain, err := respell(source)
	if err != nil {
		return nil, err
	}
	if offset, fault := checkTokens(plain.text); fault != "" {
		return nil, errorAt(source, plain.origin(offset), "%s", fault)
	}
	tree, err := parser.Parse(plain.text)
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		offset, fault := syntaxFault(plain.text, syntax)
		return nil, errorAt(source, plain.origin(offset), "%s", fault)
	}
	if err != nil {
		return nil, err
	}
	ast.Walk(&tree.Node, plain)
	return tree.Node, nil
}

const multiplyAdvice = "write * to multiply, as in 2*x"

// adviceByToken is for the signs that other notations have in places where ours has none.
var adviceByToken = map[string]string{
	"=":   "unexpected =; give only the right-hand side, and arguments without their names",
	"|":   "unexpected |; write abs(x) for |x|, and || for or",
	"&":   "unexpected &; write && for and",
	"@":   `unexpected "@"; write dot(a, b) for a @ b`,
	":":   "unexpected colon; for a range of coordinates write indices, " + indexForm,
	",":   "unexpected comma; write decimals with a point, as in 0.5",
	"if":  "write a choice as test ? a : b",
	"for": "there are no loops; write indices, " + indexForm,
}

// syntaxFault words the parser's complaint for someone who is typing mathematics, not a program.
func syntaxFault(text string, err *file.Error) (offset int, fault string) {
	runes := []rune(text)
	from := min(max(err.From, 0), len(runes))
	token := string(runes[from:min(max(err.To, from), len(runes))])
	switch message := err.Message; {
	case strings.Contains(message, "token EOF"), strings.Contains(message, "end of expression"):
		return utf8.RuneCountInString(strings.TrimRightFunc(text, unicode.IsSpace)), "the formula ends too early"
	case strings.HasPrefix(message, "bad number syntax"):
		_, word, _ := strings.Cut(message, ": ")
		return from, word + " is not a number; " + multiplyAdvice
	case strings.Contains(message, "literal"):
		return from, "cannot read what ends here as a number; write a large one as 1e20"
	case adviceByToken[token] != "":
		return from, adviceByToken[token]
	case token == "(", strings.Contains(message, "token Identifier"), strings.Contains(message, "token Number"):
		return from, fmt.Sprintf("an operator is missing before %q; %s", token, multiplyAdvice)
	case strings.HasPrefix(message, "expected at least"):
		return from, "an argument is missing"
	}
	return from, fmt.Sprintf("unexpected %q", token)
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
	name, args, _ := asCall(*node)
	if slices.Contains([]string{"sum", "mean", "norm", "dot", "len", "logsumexp"}, name) || isExtreme(name) && len(args) == 1 {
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
