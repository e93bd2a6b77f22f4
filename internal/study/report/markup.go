package report

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"driftscope/internal/render/text"
)

// texSymbols are the commands of mathematics that a label may use, by the characters that they set.
var texSymbols = map[rune]string{
	'α': "alpha", 'β': "beta", 'γ': "gamma", 'δ': "delta", 'ε': "varepsilon", 'ϵ': "epsilon", 'ζ': "zeta", 'η': "eta", 'θ': "theta",
	'ι': "iota", 'κ': "kappa", 'λ': "lambda", 'μ': "mu", 'µ': "mu", 'ν': "nu", 'ξ': "xi", 'π': "pi", 'ρ': "rho", 'σ': "sigma", 'τ': "tau",
	'υ': "upsilon", 'φ': "varphi", 'ϕ': "phi", 'χ': "chi", 'ψ': "psi", 'ω': "omega", 'Γ': "Gamma", 'Δ': "Delta", 'Θ': "Theta",
	'Λ': "Lambda", 'Ξ': "Xi", 'Π': "Pi", 'Σ': "Sigma", 'Φ': "Phi", 'Ψ': "Psi", 'Ω': "Omega", 'ℓ': "ell", '∇': "nabla", '∞': "infty",
	'≤': "le", '≥': "ge", '≠': "ne", '≈': "approx", '∝': "propto", '±': "pm", '×': "times", '·': "cdot", '→': "to", '√': "surd", '‖': "Vert",
}

// texCharacters are those that text mode would misread, or that pdfLaTeX's default fonts lack.
var texCharacters = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'^': `\textasciicircum{}`, '~': `\textasciitilde{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'`': `\textasciigrave{}`, '"': `\texttt{"}`, '−': `$-$`, '–': `\textendash{}`, '—': `\textemdash{}`, '…': `\ldots{}`, '’': `'`,
	'²': `$^2$`, '³': `$^3$`, '₀': `$_0$`, '₁': `$_1$`, '₂': `$_2$`,
}

// accented matches a decomposed Latin letter that those fonts can compose.
var accented = regexp.MustCompile(`^[A-Za-z][\x{300}-\x{302}\x{308}\x{30c}]$`)

var texAccents = map[rune]string{0x300: "`", 0x301: "'", 0x302: "^", 0x308: `"`, 0x30c: "v"}

// plainMath matches mathematics such as $\beta_1 = 10^{-3}$, by a grammar so small that whatever it
// matches compiles, and can do nothing but set symbols.
var plainMath = func() *regexp.Regexp {
	var names []string
	for _, name := range texSymbols {
		names = append(names, name)
	}
	command := `\\(?:` + strings.Join(names, "|") + `)`
	atom := `(?:[A-Za-z0-9=+\-/.,()]|` + command + `\b)`
	script := `(?:` + atom + `|\{(?:` + atom + `| )+\})`
	scripts := `(?:_` + script + `(?:\^` + script + `)?|\^` + script + `(?:_` + script + `)?)`
	return regexp.MustCompile(`\$(?:(?:` + atom + `|` + command + `)` + scripts + `|` + atom + `| )+\$`)
}()

// label makes a user's text safe. Plain mathematics between dollars stays so, as in a figure.
func (m Markup) label(s string) string {
	escape := [...]func(string) string{texText, markdownText}[m]
	var b strings.Builder
	s, from := text.Safe(s), 0
	for _, span := range plainMath.FindAllStringIndex(s, -1) {
		if math := s[span[0]:span[1]]; strings.ContainsAny(math, `\_^=`) { // "$5 or $6" is text
			b.WriteString(escape(s[from:span[0]]) + math)
			from = span[1]
		}
	}
	b.WriteString(escape(s[from:]))
	return m.either("{"+b.String()+"}", b.String()) // or a leading [ or * would belong to the row before
}

func texText(s string) string {
	var b strings.Builder
	for _, c := range norm.NFC.String(s) {
		switch parts := norm.NFD.String(string(c)); {
		case texCharacters[c] != "":
			b.WriteString(texCharacters[c])
		case texSymbols[c] != "":
			b.WriteString(`\ensuremath{\` + texSymbols[c] + `}`)
		case c <= unicode.MaxASCII:
			b.WriteRune(c)
		case accented.MatchString(parts):
			b.WriteString(`\` + texAccents[[]rune(parts)[1]] + "{" + parts[:1] + "}")
		default: // XeTeX and LuaTeX take any character, and pdfTeX would stop at this one
			fmt.Fprintf(&b, `\ifdefined\Umathcode %c\else[U+%04X]\fi{}`, c, c)
		}
	}
	return strings.ReplaceAll(b.String(), "--", "-{}-{}")
}

var markdownSpecial = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&$]")

func markdownText(s string) string { return markdownSpecial.ReplaceAllString(s, `\$0`) }
