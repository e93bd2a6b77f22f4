package report

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestMeasurementsShareTheirLastPlace(t *testing.T) {
	for want, v := range map[string][2]float64{
		"0.0143 ± 0.0031": {0.01434, 0.0031}, "6.490 ± 0.004": {6.49, 0.004}, "1.0000 ± 0.0000": {1, 1e-15}, "10.0": {9.9996, 0},
		"(5.40 ± 2.00)e-4": {5.4e-4, 2e-4}, "(0.30 ± 1.20)e5": {3e4, 1.2e5}, "-78.3": {-78.33, 0}, "0": {}, "–": {math.NaN(), 0},
	} {
		if got := Markdown.measurement(v[0], v[1]); got != want {
			t.Errorf("%v is %q, want %q", v, got, want)
		}
	}
}

var awkwardLabels = map[string][2]string{
	`$\beta_1 = 10^{-3}$ & co`: {`{$\beta_1 = 10^{-3}$ \& co}`, `$\beta_1 = 10^{-3}$ \& co`},
	`$\input{x}$`:              {`{\$\textbackslash{}input\{x\}\$}`, `\$\\input{x}\$`},
	`$a_1_2$ or $5`:            {`{\$a\_1\_2\$ or \$5}`, `\$a\_1\_2\$ or \$5`},
	`[*] --x <b>#`:             {`{[*] -{}-{}x \textless{}b\textgreater{}\#}`, `\[\*\] --x \<b\>#`},
	"μ²-SGD é 梯":               {`{\ensuremath{\mu}$^2$-SGD \'{e} \ifdefined\Umathcode 梯\else[U+68AF]\fi{}}`, "μ²-SGD é 梯"},
}

func TestLabelsStayText(t *testing.T) {
	for label, want := range awkwardLabels {
		if got := [2]string{TeX.label(label), Markdown.label(label)}; got != want {
			t.Errorf("%s gives %q, want %q", label, got, want)
		}
	}
}

func TestEveryLabelCompiles(t *testing.T) {
	if _, err := exec.LookPath("pdflatex"); err != nil {
		t.Skip("there is no pdflatex")
	}
	var rows []string
	for label := range awkwardLabels {
		rows = append(rows, TeX.label(label))
	}
	for c := range rune(0x400) {
		rows = append(rows, TeX.label(string(c)+"x"))
	}
	for c := range texCharacters {
		rows = append(rows, TeX.label(string([]rune{c, c})))
	}
	for c, name := range texSymbols {
		rows = append(rows, TeX.label(string(c)+strings.ReplaceAll(` $@_1^{@}$ $x_@$ $@^@ = 1$`, "@", `\`+name)))
	}
	dir := t.TempDir()
	document := `\documentclass{article}\begin{document}\noindent ` + strings.Join(rows, "\\\\\n") + `\end{document}`
	if err := os.WriteFile(filepath.Join(dir, "t.tex"), []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	latex := exec.CommandContext(t.Context(), "pdflatex", "-halt-on-error", "-draftmode", "t.tex")
	latex.Dir = dir
	if log, err := latex.CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, log[max(0, len(log)-600):])
	}
}
