package tex

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestMathematicsIsSet(t *testing.T) {
	for label, want := range map[string]string{
		`$\beta = 0.9$`:               "/β = 0.9",
		`lr $10^{-3}$, $\gamma_0$`:    "lr 10↑−↑3, /γ↓0",
		`$\|\nabla f(x_k)\|^2$`:       "‖∇/f(/x↓/k)‖↑2",
		`$-\frac{1}{4+\alpha}$`:       "−1/(4 + /α)",
		`$\mathrm{top-k}\ \sqrt{T}$`:  "top-k √/T",
		`from $5 to $10`:              "from $5 to $10",
		`$\unknown$ and $x^{2$ and $`: `$\unknown$ and $x^{2$ and $`,
		`$x_$ $}$ $\$ $\sqrt[3]x$`:    `$x_$ $}$ $\$ $\sqrt[3]x$`,
	} {
		var got strings.Builder
		for _, s := range Spans(label) {
			mark := map[bool]string{s.Rise > 0: "↑"}[true] + map[bool]string{s.Rise < 0: "↓"}[true] + map[bool]string{true: "/"}[s.Italic]
			fmt.Fprint(&got, mark, strings.ReplaceAll(s.Text, thinSpace, " "))
		}
		if got.String() != want {
			t.Errorf("%s is set as %s, want %s", label, &got, want)
		}
	}
}

// labels gives each for LaTeX, Markdown and a terminal.
var labels = map[string][3]string{
	`$\|x_k - x^*\|^2$`:        {`$\|x_k - x^*\|^2$`, `$\Vert x_k - x^*\Vert^2$`, "‖x_k − x*‖²"},
	`$\hat v_k$`:               {`$\hat v_k$`, `$\hat v_k$`, "v\u0302_k"},
	`$\beta_1 = 10^{-3}$ & co`: {`$\beta_1 = 10^{-3}$ \& co`, `$\beta_1 = 10^{-3}$ \& co`, "β_1 = 10⁻³ & co"},
	`$x_\text{a b}<5%$`:        {`$x_{\mathrm{a \ b}}<5\%$`, `$x_{\mathrm{a \ b}}\lt5\%$`, "x_(a b) < 5%"},
	`$\input{x}$`:              {`\$\textbackslash{}input\{x\}\$`, `\$\\input{x}\$`, `$\input{x}$`},
	`$a_1_2$ or $5`:            {`\$a\_1\_2\$ or \$5`, `\$a\_1\_2\$ or \$5`, `$a_1_2$ or $5`},
	`[*] --x <b>#`:             {`[*] -{}-{}x \textless{}b\textgreater{}\#`, `\[\*\] --x \<b\>#`, `[*] --x <b>#`},
	"μ²-SGD é 梯":               {`\ensuremath{\mu}$^2$-SGD \'{e} \ifdefined\Umathcode 梯\else[U+68AF]\fi{}`, "μ²-SGD é 梯", "μ²-SGD é 梯"},
	"ñ ç ß í ệ þ":              {`\~{n} \c{c} ß \'{\i} \d{\^{e}} {\fontencoding{T1}\selectfont\th}`, "ñ ç ß í ệ þ", "ñ ç ß í ệ þ"},
}

func TestALabelMeansTheSameEverywhere(t *testing.T) {
	for label, want := range labels {
		if got := [3]string{LaTeX(label), Markdown(label), Plain(label)}; got != want {
			t.Errorf("%s gives %q, want %q", label, got, want)
		}
	}
}

func TestEveryLabelCompiles(t *testing.T) {
	if _, err := exec.LookPath("pdflatex"); err != nil {
		t.Skip("there is no pdflatex")
	}
	rows := slices.Collect(maps.Keys(labels))
	for c := range rune(0x2300) {
		if _, known := latexCharacter(c); known || c < 0x100 {
			rows = append(rows, strings.ReplaceAll("@@x $x_@ @$", "@", string(c)))
		}
	}
	rows = append(rows, native, raised, lowered)
	for command := range symbols {
		rows = append(rows, strings.ReplaceAll(`$@_1^{@}$ $x_@ x$ $@^@ = \hat@ x$`, "@", command))
	}
	tokens := strings.Fields(`x 1 é α _ ^ { } ' ~ % & [ - \, \| \ne \dots \log \left \right \hat \frac \sqrt \text \mathbb \mathcal`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		formula := "$"
		for range 1 + random.IntN(6) {
			formula += tokens[random.IntN(len(tokens))] + strings.Repeat(" ", random.IntN(2))
		}
		rows = append(rows, formula+"{x}$")
	}
	for i, row := range rows {
		rows[i] = LaTeX(row)
	}
	document := `\documentclass{article}\begin{document}` + strings.Join(rows, "\n\n")
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "t.tex"), []byte(document+`\end{document}`), 0o600); err != nil {
		t.Fatal(err)
	}
	latex := exec.CommandContext(t.Context(), "pdflatex", "-halt-on-error", "-draftmode", "t.tex")
	latex.Dir = dir
	if log, err := latex.CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, log[max(0, len(log)-600):])
	}
}
