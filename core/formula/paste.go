package formula

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser/lexer"
)

// typeset turns the signs of a formula pasted from a paper into ASCII, one character for one.
var typeset = strings.NewReplacer(
	"−", "-", "–", "-", "×", "*", "·", "*", "⋅", "*", "∗", "*", "⊙", "*", "÷", "/",
	"₀", "0", "₁", "1", "₂", "2", "₃", "3", "₄", "4", "₅", "5", "₆", "6", "₇", "7", "₈", "8", "₉", "9",
)

// spelledOut is for the signs that take more characters in ASCII.
var spelledOut = strings.NewReplacer(
	"≤", "<=", "≥", ">=", "≠", "!=", "½", "(1/2)", "¼", "(1/4)",
	"⁻", "-", "⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9",
)

var (
	// module is the prefix of a function in Python or JavaScript, whose arrays count from 0.
	module = regexp.MustCompile(`\b(?:(?:np|numpy|jnp|jax|torch|tf|scipy|math|Math|F)\.)(?:(?:numpy|linalg|nn|functional|special|math)\.)*`)
	// matlabDot is that of .^ .* and ./
	matlabDot = regexp.MustCompile(`\.[*/^]`)
	// respelled also matches names, so that the 2 of log2( is not taken for a factor.
	respelled = regexp.MustCompile(`[\pL_][\pL\d_]*|(?P<factor>(?:[\d.]+(?:[eE][-+]?\d+)?|[½¼])\()|(?P<power>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)|[≤≥≠½¼]`)
	// tightOperator ends a text after which 2(x) would be unclear, as in 1/2(x).
	tightOperator = regexp.MustCompile(`(?:[/%^]|\*\*)[-+\s]*$`)
)

// pitfalls are what a pasted formula may hold that we do not read, or would read wrongly.
var pitfalls = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`[\\$]|[_^}]\{`), `LaTeX is not read; write plain text, such as sum(x[i]^2)/2 for \frac{1}{2}\sum_i x_i^2`},
	{regexp.MustCompile(`//`), "there is no // operator; write floor(a/b)"},
	{regexp.MustCompile(`/\*`), "unexpected * after /"},
	{regexp.MustCompile(`::`), "a slice takes no step; write indices, " + indexForm},
	{regexp.MustCompile(`[‖∥]`), "write norm(x) for ‖x‖"},
	{regexp.MustCompile(`√`), "write sqrt(a) for √a"},
	{regexp.MustCompile(`∑`), "write sum(…) for ∑, with x[i] inside"},
	{regexp.MustCompile(`∇`), "∇ is not read; in a rule, v and grad(x) are gradients"},
	{regexp.MustCompile(`['ᵀ⊤⟨]|\.T\b`), "there are no transposes; write dot(a, b) for an inner product"},
	{regexp.MustCompile(`~`), "write != for ~=, and not for ~"},
}

// plainText is a formula in the parser's syntax.
type plainText struct {
	text    string
	origins []int // for each of its characters, and its end, the offset in what was typed
}

func (p *plainText) origin(offset int) int { return p.origins[min(max(offset, 0), len(p.origins)-1)] }

// Visit implements [ast.Visitor]. It moves each node to its place in what was typed.
func (p *plainText) Visit(node *ast.Node) {
	(*node).SetLocation(locationAt(p.origin((*node).Location().From)))
}

// respell reads what NumPy, MATLAB and papers write in other ways than we do.
func respell(source string) (*plainText, error) {
	text := module.ReplaceAllStringFunc(typeset.Replace(source), blank)
	text = matlabDot.ReplaceAllStringFunc(text, func(operator string) string { return " " + operator[1:] })
	for _, pitfall := range pitfalls {
		if at := pitfall.pattern.FindStringIndex(text); at != nil {
			return nil, errorAt(source, utf8.RuneCountInString(text[:at[0]]), "%s", pitfall.advice)
		}
	}
	var (
		plain   strings.Builder
		origins []int
		offset  int
	)
	put := func(typed, meant string) {
		length := utf8.RuneCountInString(typed)
		for i := range utf8.RuneCountInString(meant) {
			origins = append(origins, offset+min(i, length-1))
		}
		plain.WriteString(meant)
		offset += length
	}
	done := 0
	for _, match := range respelled.FindAllStringSubmatchIndex(text, -1) {
		from, to := match[0], match[1]
		has := func(group string) bool { return match[2*respelled.SubexpIndex(group)] >= 0 }
		meant := spelledOut.Replace(text[from:to])
		switch {
		case has("power"):
			meant = "^(" + meant + ")"
		case has("factor") && !tightOperator.MatchString(text[:from]):
			meant = strings.TrimSuffix(meant, "(") + "*("
		}
		put(text[done:from], text[done:from])
		put(text[from:to], meant)
		done = to
	}
	put(text[done:], text[done:])
	return &plainText{plain.String(), append(origins, offset)}, nil
}

var (
	orderings   = []string{"<", "<=", ">", ">="}
	connectives = []string{"&&", "||", "and", "or", "?", ":", ",", ";"}
)

// checkTokens finds brackets that are unbalanced or deep, and tests that languages read in
// different ways. It gives the offset of a fault, and words it.
func checkTokens(text string) (offset int, fault string) {
	tokens, err := lexer.Lex(file.NewSource(text))
	if err != nil {
		return 0, "" // the parser will say
	}
	type level struct {
		opening lexer.Token
		ordered bool // there has been a < or the like since the last connective
	}
	levels := []level{{}}
	for i, token := range tokens {
		switch inner := &levels[len(levels)-1]; {
		case opens(token) && len(levels) > MaxDepth:
			return token.From, fmt.Sprintf("brackets may be nested %d deep", MaxDepth)
		case opens(token):
			levels = append(levels, level{opening: token})
		case token.Kind == lexer.Bracket && len(levels) == 1:
			return token.From, "this " + token.Value + " closes nothing"
		case token.Kind == lexer.Bracket:
			levels = levels[:len(levels)-1]
		case token.Is(lexer.Operator, orderings...) && inner.ordered:
			return token.From, "write a < b < c as a < b && b < c"
		case token.Is(lexer.Operator, orderings...):
			inner.ordered = true
		case token.Is(lexer.Operator, connectives...):
			inner.ordered = false
		case token.Is(lexer.Operator, "not", "!") && !standsAlone(tokens[i+1:]):
			return token.From, "it is unclear how far this negation reaches; write not (a > b), or (not a) > b"
		}
	}
	if last := levels[len(levels)-1].opening; len(levels) > 1 {
		return last.From, "this " + last.Value + " is never closed"
	}
	return 0, ""
}

func opens(token lexer.Token) bool { return token.Is(lexer.Bracket, "(", "[", "{") }

// standsAlone reports whether no arithmetic or comparison follows the first operand.
func standsAlone(tokens []lexer.Token) bool {
	depth := 0
	for _, token := range tokens {
		switch {
		case opens(token):
			depth++
		case token.Kind == lexer.Bracket && depth == 0:
			return true
		case token.Kind == lexer.Bracket:
			depth--
		case depth == 0 && token.Kind == lexer.Operator:
			return operators[token.Value] == nil && !slices.Contains(orderings, token.Value)
		}
	}
	return true
}

// moduleOf gives the prefix, such as "np.", with which a call was written.
func (c *compiler) moduleOf(call ast.Node) string {
	before := string([]rune(c.source)[:call.Location().From])
	if all := module.FindAllStringIndex(before, -1); len(all) > 0 && all[len(all)-1][1] == len(before) {
		return before[all[len(all)-1][0]:]
	}
	return ""
}

// takesAxis reports whether a call is NumPy's max or min, as opposed to maximum or minimum.
func (c *compiler) takesAxis(call ast.Node) bool {
	prefix, written := c.moduleOf(call), string([]rune(c.source)[call.Location().From:])
	isNumPy := strings.HasSuffix(prefix, "np.") || strings.HasSuffix(prefix, "numpy.")
	return isNumPy && !strings.HasPrefix(written, "maximum") && !strings.HasPrefix(written, "minimum")
}
