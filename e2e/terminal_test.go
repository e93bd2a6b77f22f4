//go:build unix

package e2e

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/term"
)

func TestEveryExitRestoresTheTerminalAndRecords(t *testing.T) {
	for how, end := range map[string]func(*console){
		"q":       func(c *console) { c.press("q") },
		"ctrl+c":  func(c *console) { c.press("\x03") },
		"SIGTERM": func(c *console) { check(t, c.cmd.Process.Signal(syscall.SIGTERM)) },
		"SIGQUIT": func(c *console) { check(t, c.cmd.Process.Signal(syscall.SIGQUIT)) },
		"SIGHUP":  func(c *console) { check(t, c.cmd.Process.Signal(syscall.SIGHUP)) },
	} {
		t.Run(how, func(t *testing.T) {
			dir := t.TempDir()
			c := launch(t, dir, "play", "cubic", "--record", "kept.toml").see("gradient norm").press("B").see("B 1 → 2")
			end(c)
			c.see("Recorded kept.toml")
			modes, err := term.GetState(c.tty.Fd())
			if err := c.cmd.Wait(); (err == nil) == strings.HasPrefix(how, "SIG") {
				t.Errorf("it ended with %v", err)
			}
			c.mu.Lock()
			defer c.mu.Unlock()
			if err == nil && *modes != *c.modes || c.emulator.IsAltScreen() {
				t.Error("the terminal was not restored")
			}
			if kept, _ := os.ReadFile(filepath.Join(dir, "kept.toml")); !bytes.Contains(kept, []byte(`"noise.b" = 2`)) {
				t.Errorf("recorded:\n%s", kept)
			}
		})
	}
}

func TestSavingAndExportingWriteFiles(t *testing.T) {
	dir := t.TempDir()
	c := launch(t, dir, "play", "cubic", "--set", "view.seconds=0.01").see("finished")
	c.press("wa.toml\r").see("Saved a.toml").press("wa.toml\r").see("That file exists").press("y").see("Saved a.toml")
	c.press("Ea.doc\r").see("end the name with").press("\x15a.csv\r").see("Exported a.csv").press("Ea.svg\r").see("Exported a.svg")
	for name, want := range map[string]string{"a.toml": "bg0-alpha", "a.csv": "\n2,nstorm,nstorm,10000,3,0,20002,", "a.svg": "gradient norm"} {
		if written, _ := os.ReadFile(filepath.Join(dir, name)); !bytes.Contains(written, []byte(want)) {
			t.Errorf("%s lacks %q", name, want)
		}
	}
}

func TestAnInterruptedRunLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	old := filepath.Join(dir, "out.csv")
	check(t, os.WriteFile(old, []byte("old"), 0o600))
	c := launch(t, dir, "run", "cubic", "--set", "iterations=1e9", "--csv", "out.csv").see(`running .* \d+%`).press("\x03").see("interrupted")
	files, _ := os.ReadDir(dir)
	if kept, _ := os.ReadFile(old); c.cmd.Wait() == nil || string(kept) != "old" || len(files) != 1 {
		t.Errorf("%v, with %q and %v", c.cmd.ProcessState, kept, files)
	}
}

func TestAClosedPipeLosesNoFile(t *testing.T) {
	reader, writer, err := os.Pipe()
	check(t, errors.Join(err, reader.Close()))
	var stderr bytes.Buffer
	cmd := exec.Command("driftscope", "run", "cubic", "--csv", "out.csv")
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), writer, &stderr
	_ = cmd.Run() // SIGPIPE ends it, as it does any filter
	if written, _ := os.ReadFile(filepath.Join(cmd.Dir, "out.csv")); !bytes.Contains(written, []byte("\n5,storm dynamic,storm,10000,")) || stderr.Len() > 0 {
		t.Errorf("%d bytes were written, with %q", len(written), &stderr)
	}
}

func TestRecordingKeepsTheOldFileAndEveryChangedScenario(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "talk.toml"), []byte("# captions typed by hand"), 0o600))
	c := launch(t, dir, "play", "cubic", "rosenbrock", "runaway", "--record", "talk.toml").see("1/3").press("B").see("B 1 → 2")
	c.press(">").see("2/3").press(">").see("3/3 Run").press("G").see("▲ .*G ").press("q").see("now talk.toml.bak1")
	check(t, c.cmd.Wait())
	for name, want := range map[string]string{"talk.toml.bak1": "by hand", "talk-1.toml": `"noise.b" = 2`, "talk.toml": `"noise.g" =`} {
		if written, _ := os.ReadFile(filepath.Join(dir, name)); !bytes.Contains(written, []byte(want)) {
			t.Errorf("%s lacks %q", name, want)
		}
	}
	if files, _ := os.ReadDir(dir); len(files) != 3 {
		t.Errorf("it left %v", files)
	}
}
