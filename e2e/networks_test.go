package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"driftscope/problems/python/pythontest"
)

// TestTheDigitsExample saves the page's files and runs its commands, with shorter runs and one interpreter.
func TestTheDigitsExample(t *testing.T) {
	t.Parallel()
	pythontest.Interpreter(t, "torch")
	interpreter := pythontest.Interpreter(t, "sklearn")
	page, err := os.ReadFile("../docs/networks.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := map[string]string{}
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(strings.ReplaceAll(string(page), "\r\n", "\n"), -1) {
		blocks[block[1]] = block[2]
	}
	script := strings.NewReplacer(
		"driftscope ", "exec driftscope ", "python3", "$PYTHON --workers 1", "--auto", "--auto --set iterations=4 --set trials=2",
	).Replace(blocks["sh"])
	script += `stdout 'val_loss'
grep '^%PDF' digits.pdf
grep -count=3 '\{(mine|torch-adamw|muon)\}+ & .*\$[012]\.\d' digits.tex
grep 'digits.py:muon' tuned.toml
`
	path := filepath.Join(t.TempDir(), "digits.txtar")
	if err := os.WriteFile(path, []byte(script+"-- digits.py --\n"+blocks["python"]+"-- digits.toml --\n"+blocks["toml"]), 0o600); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Files: []string{path}, Setup: func(env *testscript.Env) error { env.Setenv("PYTHON", interpreter); return nil }})
}
