//go:build unix

package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// A console is the real program on a real pseudo-terminal.
type console struct {
	t        *testing.T
	cmd      *exec.Cmd
	pty, tty *os.File
	modes    *term.State // before the program ran

	mu       sync.Mutex
	emulator *vt.Emulator
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func launch(t *testing.T, dir string, args ...string) *console {
	c := &console{t: t, cmd: exec.Command("driftscope", args...), emulator: vt.NewEmulator(100, 30)}
	var err error
	c.pty, c.tty, err = pty.Open()
	check(t, err)
	check(t, pty.Setsize(c.pty, &pty.Winsize{Cols: 100, Rows: 30}))
	c.modes, err = term.GetState(c.tty.Fd())
	check(t, err)
	c.cmd.Dir, c.cmd.Env = dir, append(os.Environ(), "TERM=xterm-256color")
	c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = c.tty, c.tty, c.tty
	c.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	check(t, c.cmd.Start())
	go func() { _, _ = io.Copy(io.Discard, c.emulator) }()
	go func() { _, _ = io.Copy(c, c.pty) }()
	t.Cleanup(func() { _, _, _ = c.cmd.Process.Kill(), c.tty.Close(), c.pty.Close() })
	return c
}

func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.emulator.Write(p)
}

func (c *console) press(keys string) *console {
	_, err := io.WriteString(c.pty, keys)
	check(c.t, err)
	return c
}

func (c *console) see(pattern string) *console {
	c.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		c.mu.Lock()
		screen := c.emulator.String()
		c.mu.Unlock()
		if regexp.MustCompile(pattern).MatchString(screen) {
			return c
		} else if time.Now().After(deadline) {
			c.t.Fatalf("the screen never showed %s:\n%s", pattern, screen)
		}
	}
}

func TestEveryExitRestoresTheTerminalAndRecords(t *testing.T) {
	for how, end := range map[string]func(*console){
		"q":       func(c *console) { c.press("q") },
		"ctrl+c":  func(c *console) { c.press("\x03") },
		"SIGTERM": func(c *console) { check(t, c.cmd.Process.Signal(syscall.SIGTERM)) },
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
