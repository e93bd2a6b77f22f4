package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestTheWorkedExample saves the page's scenario, runs its commands, and looks for each block of text
// in the output of the command before it.
func TestTheWorkedExample(t *testing.T) {
	page, err := os.ReadFile("../docs/paper.md")
	if err != nil {
		t.Fatal(err)
	}
	var script, scenario string
	blocks := regexp.MustCompile("(?s)```(toml|sh|text)\n(.*?)```")
	for _, block := range blocks.FindAllStringSubmatch(strings.ReplaceAll(string(page), "\r\n", "\n"), -1) {
		switch kind, content := block[1], block[2]; kind {
		case "toml":
			scenario = content
		case "sh":
			script += "exec " + content
		case "text":
			script += "stdout '" + strings.NewReplacer("\n", `\n`, "'", "''").Replace(regexp.QuoteMeta(content)) + "'\n"
		}
	}
	script += "grep '^%PDF' profile.pdf\ngrep '^%PDF' steps.pdf\ngrep '^%PDF' curves.pdf\ngrep '^.NSTORM. & ' results.tex\ngrep '^3,NSTORM,128,0,' trials.csv\n"
	path := filepath.Join(t.TempDir(), "paper.txtar")
	if err := os.WriteFile(path, []byte(script+"-- mine.toml --\n"+scenario), 0o600); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Files: []string{path}})
}
