package tex

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"driftscope/internal/render/text"
)

// Plain writes a label for a terminal: $\|x_k\|^2$ is ‖x_k‖². It is safe if the label was.
func Plain(label string) string {
	if !strings.Contains(label, "$") {
		return label
	}
	var b strings.Builder
	for spans := Spans(label); len(spans) > 0; {
		rise, run := spans[0].Rise, ""
		for ; len(spans) > 0 && spans[0].Rise == rise; spans = spans[1:] {
			run += spans[0].Text
		}
		b.WriteString(plainScript(plainSigns.Replace(run), rise))
	}
	return b.String()
}

var plainSigns = strings.NewReplacer(thinSpace, " ", hairSpace, " ", "\u2003", " ", "∗", "*")

func plainScript(s string, rise float64) string {
	sign := "_"
	switch {
	case rise == 0 || s == "*":
		return s
	case rise > 0 && strings.Trim(s, "−0123456789") == "":
		return text.Superscript(s)
	case rise > 0:
		sign = "^"
	}
	if len([]rune(s)) > 1 {
		return sign + "(" + s + ")"
	}
	return sign + s
}

// LaTeX writes a label so that it compiles with no package.
func LaTeX(label string) string { return write(label, latexText, latexToken) }

// Markdown writes a label for a cell of a table.
func Markdown(label string) string {
	return write(label, MarkdownText, func(token string) string { return cmp.Or(markdownTokens[token], token) })
}

func write(label string, escapeText, escapeToken func(string) string) string {
	var b strings.Builder
	for _, p := range read(text.Safe(label)) {
		b.WriteString(escapeText(p.text))
		formula, last := "", ""
		for _, token := range p.tokens {
			token = escapeToken(cmp.Or(plainTokens[token], token))
			if endsInCommand.MatchString(last) && unicode.IsLetter([]rune(token)[0]) {
				formula += " "
			}
			formula, last = formula+token, token
		}
		if formula != "" {
			b.WriteString("$" + formula + "$")
		}
	}
	return b.String()
}

var endsInCommand = regexp.MustCompile(`\\[A-Za-z]+$`)

// plainTokens replace those that need a package or a partner, or that TeX would misread.
var plainTokens = map[string]string{
	`\text`: `\mathrm`, `\operatorname`: `\mathrm`, `\lVert`: `\|`, `\rVert`: `\|`, `\left`: "{}", `\right`: "{}",
	"%": `\%`, "#": `\#`, "&": `\&`, "'": "{'}",
}

// markdownTokens replace those that would end a cell, or open a tag or a link.
var markdownTokens = map[string]string{`\|`: `\Vert`, "|": `\vert`, "<": `\lt`, ">": `\gt`, "[": `\lbrack`, "]": `\rbrack`}

var markdownSpecial = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&$]")

// MarkdownText escapes s, dollar signs too.
func MarkdownText(s string) string { return markdownSpecial.ReplaceAllString(s, `\$0`) }

func latexToken(token string) string {
	switch {
	case token == `\mathbb`:
		return `\providecommand{\mathbb}{\mathbf}\mathbb`
	case token[0] <= unicode.MaxASCII:
		return token
	}
	return cmp.Or(commands[token], `\mbox{`+latexText(token)+`}`)
}

func latexText(s string) string {
	var b strings.Builder
	for _, c := range norm.NFC.String(s) {
		written, ok := latexCharacter(c)
		if !ok { // XeTeX and LuaTeX take any character, and pdfTeX would stop at this one
			written = fmt.Sprintf(`\ifdefined\Umathcode %c\else[U+%04X]\fi{}`, c, c)
		}
		b.WriteString(written)
	}
	return strings.ReplaceAll(b.String(), "--", "-{}-{}")
}

// latexCharacter reports false if pdfLaTeX has no such character.
func latexCharacter(c rune) (string, bool) {
	composed, compatible := []rune(norm.NFD.String(string(c))), []rune(norm.NFKC.String(string(c)))
	switch {
	case escaped[c] != "":
		return escaped[c], true
	case c <= unicode.MaxASCII:
		return string(c), true
	case inT1[c] != "":
		return withT1(inT1[c]), true
	case commands[string(c)] != "":
		return `\ensuremath{` + commands[string(c)] + `}`, true
	case strings.ContainsRune(native, c):
		return string(c), true
	case strings.ContainsRune(raised, c):
		return `$^` + latexToken(string(compatible)) + `$`, true
	case strings.ContainsRune(lowered, c):
		return `$_` + latexToken(string(compatible)) + `$`, true
	case unicode.Is(unicode.Zs, c):
		return "~", true
	case len(composed) > 1 && unicode.Is(unicode.Latin, c):
		return accented(composed[0], composed[1:])
	}
	return "", false
}

// accented reports false for two accents over one letter, which TeX would set side by side.
func accented(letter rune, marks []rune) (string, bool) {
	written, ok := latexCharacter(letter)
	slices.Sort(marks) // the one above must be next to the letter
	for i, mark := range marks {
		above := mark <= lastMarkAbove
		if above && (written == "i" || written == "j") {
			written = `\` + written // without its dot
		}
		ok = ok && textAccents[mark] != "" && (i == 0 || !above)
		written = textAccents[mark] + "{" + written + "}"
	}
	if slices.Contains(marks, ogonek) {
		written = withT1(written)
	}
	return written, ok
}

// withT1 sets what LaTeX's default encoding lacks in the one that has it.
func withT1(command string) string { return `{\fontencoding{T1}\selectfont` + command + `}` }

const (
	// native are the characters that pdfLaTeX reads as they are, and sets in its default fonts.
	native  = "¡¢£¤¥¦§¨©ª¬®¯°´¶¸º¼½¾¿ÆØßæ÷øıĲĳŁłŒœƒǄǅǆǇǈǉǊǋǌȷˆˇ˜˘˙˝฿ẞ‐‑‒–—―‘’“”‡•‰‱※‽⁄⁎⁒₡₤₦₩₫€₱℃№℗℞℠™℧℮␢␣◦◯♪ﬀﬁﬂﬃﬄﬅﬆ\u00ad\u200c\ufeff"
	raised  = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿᵀ"
	lowered = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼ"

	lastMarkAbove = '\u030c'
	ogonek        = '\u0328'
)

// escaped are the characters that text mode would misread.
var escaped = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'^': `\textasciicircum{}`, '~': `\textasciitilde{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'`': `\textasciigrave{}`, '"': `\texttt{"}`,
}

var inT1 = map[rune]string{
	'Ð': `\DH`, 'ð': `\dh`, 'Þ': `\TH`, 'þ': `\th`, 'Đ': `\DJ`, 'đ': `\dj`, 'Ŋ': `\NG`, 'ŋ': `\ng`, '˛': `\k{}`,
	'«': `\guillemotleft`, '»': `\guillemotright`, '‹': `\guilsinglleft`, '›': `\guilsinglright`, '‚': `\quotesinglbase`, '„': `\quotedblbase`,
}

var textAccents = map[rune]string{
	0x300: "\\`", 0x301: `\'`, 0x302: `\^`, 0x303: `\~`, 0x304: `\=`, 0x306: `\u`, 0x307: `\.`, 0x308: `\"`, 0x30a: `\r`, 0x30b: `\H`,
	0x30c: `\v`, 0x323: `\d`, 0x326: `\textcommabelow`, 0x327: `\c`, ogonek: `\k`, 0x331: `\b`,
}
