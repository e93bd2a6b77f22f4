package theme

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/unicode/norm"
)

// spelled writes mathematics out, where one character would not be understood.
var spelled = strings.NewReplacer(
	"‖", "|", "∇", "grad ", "²", "^2", "³", "^3", "√", "sqrt", "±", "+-", "≤", "<=", "≥", ">=", "≠", "!=",
	"→", "->", "←", "<-", "∞", "inf", "α", "alpha", "β", "beta", "γ", "gamma", "Δ", "Delta", "λ", "lambda",
	"μ", "mu", "σ", "sigma", "ξ", "xi", "Σ", "sum", "½", "1/2", "¼", "1/4", "⅔", "2/3",
)

// Spell returns s with its mathematical signs written out if the theme is
// ASCII. That changes its width, so call it before laying s out.
func (t *Theme) Spell(s string) string {
	if !t.ASCII {
		return s
	}
	return spelled.Replace(s)
}

// lookalikes maps a character to the ASCII one that takes its cell.
var lookalikes = func() map[rune]byte {
	m := map[rune]byte{}
	for ascii, runes := range map[byte]string{
		'-': "─–—−╴╶⁻", '|': "│‖▏▕▌", '+': "┤├┬┴┼┿└┘┌┐±✓✔", '.': "╭╮·…⋅∙", '\'': "╰╯‘’′", ':': "╎┊┆",
		'#': "═║╔╗╚╝█▀▄■▓", '=': "━┏┓┗┛≡", '!': "┃", '~': "╌┄≈", '%': "▒", ',': "░", '*': "•★◆†▲", 'O': "●◉", 'o': "○◇", 'x': "×✗✕ξ",
		'^': "↑", 'v': "▼↓√", '>': "▶▸►→≥›", '<': "◀◂←≤‹", '"': "“”", '[': "⌈⌊", ']': "⌉⌋",
		'D': "∇Δ", 'S': "Σ", 'a': "α", 'b': "β", 'g': "γ", 'l': "λ", 'm': "μ", 's': "σ", 'r': "ρ", 'n': "η", 'e': "ε",
	} {
		for _, r := range runes {
			m[r] = ascii
		}
	}
	return m
}()

// Finish is the last pass over a laid-out screen. If the theme is ASCII, it
// replaces every other character by as many ASCII ones as it had cells.
func (t *Theme) Finish(screen string) string {
	if !t.ASCII {
		return screen
	}
	var b strings.Builder
	b.Grow(len(screen))
	for len(screen) > 0 {
		cluster, width := ansi.FirstGraphemeCluster(screen, ansi.GraphemeWidth)
		screen = screen[len(cluster):]
		if len(cluster) == 1 {
			b.WriteString(cluster)
			continue
		}
		for range width {
			b.WriteByte(lookalike(cluster))
		}
	}
	return b.String()
}

func lookalike(cluster string) byte {
	r, _ := utf8.DecodeRuneInString(cluster)
	if ascii, ok := lookalikes[r]; ok {
		return ascii
	}
	if base := norm.NFKD.String(cluster)[0]; base < utf8.RuneSelf { // é is e, and ² is 2
		return base
	}
	return '?'
}
