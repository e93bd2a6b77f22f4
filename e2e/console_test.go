//go:build unix

package e2e

import (
	"io"
	"os"
	"os/exec"
	"regexp"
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
	t        testing.TB
	cmd      *exec.Cmd
	pty, tty *os.File
	modes    *term.State // before the program ran

	mu       sync.Mutex
	emulator *vt.Emulator
	received int // bytes
}

func launch(t testing.TB, dir string, args ...string) *console {
	return launchProgram(t, "driftscope", dir, args...)
}

func launchProgram(t testing.TB, program, dir string, args ...string) *console {
	c := &console{t: t, cmd: exec.Command(program, args...), emulator: vt.NewEmulator(160, 45)}
	var err error
	c.pty, c.tty, err = pty.Open()
	check(t, err)
	check(t, pty.Setsize(c.pty, &pty.Winsize{Cols: 160, Rows: 45}))
	c.modes, err = term.GetState(c.tty.Fd())
	check(t, err)
	c.cmd.Dir, c.cmd.Env = dir, append(os.Environ(), "TERM=xterm-256color", "XDG_STATE_HOME="+dir+"-state")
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
	c.received += len(p)
	return c.emulator.Write(p)
}

func (c *console) press(keys string) *console {
	_, err := io.WriteString(c.pty, keys)
	check(c.t, err)
	return c
}

func (c *console) see(pattern string) *console {
	c.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(2 * time.Millisecond) {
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
