// Package tex reads the mathematics that a label has between dollar signs, and writes the label for
// a figure, a terminal, LaTeX or Markdown. What it cannot read is text in all four, so a label can do
// nothing but set symbols.
//
// gonum's LaTeX handler is not used, since it panics on a subscript, a power or a comma.
package tex

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A Span is a stretch of text in one face, size and height. Mathematics is set on one line.
type Span struct {
	Text       string
	Italic     bool
	Size, Rise float64 // in ems of the label
	Stacked    bool    // begins where the script before it began, as the 2 of x_k^2 does
}

const (
	scriptSize = 0.7
	thinSpace  = "\u2009"
	hairSpace  = "\u200a"
)

var (
	// As in Markdown, "$5 and $10" is not mathematics: no space stands just inside a dollar sign.
	mathematics  = regexp.MustCompile(`\$[^\s$]([^$]*[^\s$])?\$`)
	tokenPattern = regexp.MustCompile(`\\[A-Za-z]+|\\?.`)
	wordPattern  = regexp.MustCompile(`(` + mathematics.String() + `|\S)+`)

	scriptRises = map[string]float64{"_": -0.18, "^": 0.38}
	accents     = map[string]string{`\hat`: "\u0302", `\tilde`: "\u0303", `\bar`: "\u0304"}
)

// Words cuts a label at the spaces outside its mathematics.
func Words(label string) []string { return wordPattern.FindAllString(label, -1) }

// Commands lists the tokens that stand for one symbol each.
func Commands() []string { return slices.Sorted(maps.Keys(symbols)) }

// Spans sets a label.
func Spans(label string) (spans []Span) {
	for _, p := range read(label) {
		spans = append(spans, Span{Text: p.text, Size: 1})
		spans = append(spans, p.spans...)
	}
	return spans
}

// A piece of a label is some text, and the formula that follows it, if any.
type piece struct {
	text   string
	spans  []Span
	tokens []string // the formula again, in a form that needs no package
}

func read(label string) (pieces []piece) {
	from := 0
	for _, at := range mathematics.FindAllStringIndex(label, -1) {
		r := reader{unread: tokenPattern.FindAllString(label[at[0]+1:at[1]-1], -1)}
		spans := r.list(Span{Size: 1, Italic: true})
		if !r.failed && len(r.unread) == 0 {
			pieces = append(pieces, piece{label[from:at[0]], spans, r.written})
			from = at[1]
		}
	}
	return append(pieces, piece{text: label[from:]})
}

// A reader sets a formula, and writes it out again as it goes.
type reader struct {
	unread, written []string
	failed          bool
}

// peek is the next token, or "" at the end.
func (r *reader) peek() string {
	if len(r.unread) == 0 {
		return ""
	}
	return r.unread[0]
}

func (r *reader) next() string {
	token := r.peek()
	if token == "" {
		r.failed = true
		return " "
	}
	r.unread = r.unread[1:]
	return token
}

func (r *reader) write(token string) { r.written = append(r.written, token) }

// list reads up to a closing brace or the end.
func (r *reader) list(style Span) (spans []Span) {
	afterOperand, scripts := false, "" // those that the last atom has been given
	for token := r.peek(); token != "" && token != "}"; token = r.peek() {
		switch {
		case token == " " && style.Italic:
			r.write(r.next())
			continue
		case token == "_" || token == "^":
			r.failed = r.failed || strings.Contains(scripts, token)
			r.write(r.next())
			script := r.argument(Span{Italic: style.Italic, Size: scriptSize * style.Size, Rise: style.Rise + scriptRises[token]*style.Size})
			if len(script) > 0 {
				script[0].Stacked = scripts != ""
			}
			spans, scripts = append(spans, script...), scripts+token
			continue
		case style.Italic && style.Size == 1 && afterOperand && strings.ContainsAny(token+symbols[token], spacedSymbols):
			spans, afterOperand = slices.Concat(spans, upright(style, thinSpace), r.atom(style), upright(style, thinSpace)), false
		case token == "," && style.Italic:
			spans, afterOperand = slices.Concat(spans, r.atom(style), upright(style, thinSpace)), false
		default:
			spans, afterOperand = append(spans, r.atom(style)...), !strings.ContainsAny(token, "([")
		}
		scripts = ""
	}
	return spans
}

// argument reads the atom that a script or a command takes. TeX would take just the first token of
// a command's expansion, so anything but a group, a letter or a sign is written in braces.
func (r *reader) argument(style Span) []Span {
	for r.peek() == " " {
		r.write(r.next())
	}
	token := r.peek()
	r.failed = r.failed || token == "[" // as in \sqrt[3]{x}
	if len(token) == 1 && !strings.Contains("'~%#&", token) || strings.ContainsFunc(symbols[token], unicode.IsLetter) {
		return r.atom(style)
	}
	r.write("{")
	defer r.write("}")
	return r.atom(style)
}

// atom reads a symbol, a group in braces, or a command with its arguments.
func (r *reader) atom(style Span) []Span {
	token := r.next()
	r.write(token)
	switch token {
	case "{":
		spans := r.list(style)
		r.write(r.next())
		return spans
	case `\left`, `\right`:
		return r.atom(style)
	case `\mathit`, `\mathcal`:
		return r.argument(style)
	case `\mathrm`, `\text`, `\operatorname`, `\mathbf`, `\mathbb`:
		style.Italic = false
		return r.argument(style)
	case `\frac`:
		return slices.Concat(r.operand(style), upright(style, "/"), r.operand(style))
	case `\sqrt`:
		return append(upright(style, "√"), r.operand(style)...)
	case `\hat`, `\tilde`, `\bar`:
		return append(r.argument(style), upright(style, accents[token])...)
	case `\log`, `\ln`, `\exp`, `\min`, `\max`, `\sin`, `\cos`, `\tanh`, `\sup`, `\inf`:
		return upright(style, token[1:]+hairSpace)
	case " ":
		r.write(`\ `)
	}
	symbol, known := symbols[token]
	switch {
	case known && (style.Italic || token != "-"):
		token = symbol
	case strings.ContainsAny(token, "\\}_^`\""):
		r.failed = true
	}
	letter := []rune(token)[0]
	style.Text = token
	style.Italic = style.Italic && (unicode.IsLower(letter) || unicode.Is(unicode.Latin, letter))
	return []Span{style}
}

// operand is an argument, in brackets if it is more than one symbol with its scripts, or one number.
func (r *reader) operand(style Span) []Span {
	spans, written := r.argument(style), ""
	for _, s := range spans {
		if s.Size == style.Size {
			written += s.Text
		}
	}
	if len([]rune(written)) > 1 && strings.Trim(written, "0123456789.") != "" {
		return slices.Concat(upright(style, "("), spans, upright(style, ")"))
	}
	return spans
}

func upright(style Span, text string) []Span {
	style.Text, style.Italic = text, false
	return []Span{style}
}

const spacedSymbols = "=<>+−±×·≤≥≠≈∼∝∈→←"

// symbols gives the character that each token sets, and commands gives a token for each character.
var symbols, commands = func() (map[string]string, map[string]string) {
	symbols := map[string]string{"-": "−", "*": "∗", "'": "′", "~": " ", `\ `: " ", `\,`: thinSpace, `\;`: " ", `\quad`: "\u2003", `\|`: "‖"}
	commands := map[string]string{"−": "-", "µ": `\mu`, "′": "{'}"}
	for _, c := range `{}%_#&` {
		symbols[`\`+string(c)] = string(c)
	}
	for pair := range strings.FieldsSeq(`alphaα betaβ gammaγ deltaδ epsilonϵ varepsilonε zetaζ etaη thetaθ varthetaϑ iotaι kappaκ lambdaλ
		muμ nuν xiξ piπ varpiϖ rhoρ varrhoϱ sigmaσ varsigmaς tauτ upsilonυ phiϕ varphiφ chiχ psiψ omegaω
		GammaΓ DeltaΔ ThetaΘ LambdaΛ XiΞ PiΠ SigmaΣ UpsilonΥ PhiΦ PsiΨ OmegaΩ nabla∇ partial∂ infty∞ ellℓ sum∑ prod∏ int∫ surd√ top⊤ perp⊥
		star⋆ ast∗ dagger† cdot· circ∘ odot⊙ otimes⊗ oplus⊕ times× pm± mp∓ leq≤ le≤ geq≥ ge≥ ll≪ gg≫ neq≠ ne≠ approx≈ equiv≡ sim∼ propto∝ in∈
		subset⊂ cup∪ cap∩ forall∀ exists∃ rightarrow→ to→ leftarrow← leftrightarrow↔ Rightarrow⇒ uparrow↑ downarrow↓
		langle⟨ rangle⟩ lVert‖ rVert‖ Vert‖ vert| lceil⌈ rceil⌉ lfloor⌊ rfloor⌋ dots… ldots…`) {
		letters := []rune(pair)
		command, character := `\`+string(letters[:len(letters)-1]), string(letters[len(letters)-1:])
		symbols[command], commands[character] = character, command
	}
	return symbols, commands
}()
