//go:build unix

package python_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"driftscope/problems/python"
	"driftscope/problems/python/pythontest"
)

// The model starts a child, and then hangs in C with the interpreter's lock. Both hold a named
// pipe open, whose end shows that both are gone.
func TestNoProcessOutlivesAKilledProgram(t *testing.T) {
	interpreter := pythontest.Interpreter(t, "numpy")
	if model := os.Getenv("HANG_IN"); model != "" {
		_, err := python.Load(t.Context(), model, python.Options{Interpreter: interpreter, Timeout: time.Minute, Processes: 1})
		t.Fatal(err)
	}
	model := write(t, `import ctypes, subprocess
pipe = open("pipe", "wb", buffering=0)
subprocess.Popen(["sleep", "60"], stdout=pipe)
pipe.write(b"!")
ctypes.PyDLL(None).sleep(60)`)
	path := filepath.Join(filepath.Dir(model), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	program := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
	program.Env = append(os.Environ(), "HANG_IN="+model)
	if err := program.Start(); err != nil {
		t.Fatal(err)
	}
	pipe, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = pipe.Close() }()
	if _, err := pipe.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	_ = program.Process.Kill()
	_ = program.Wait()
	began := time.Now()
	if _, err := io.ReadAll(pipe); err != nil || time.Since(began) > 30*time.Second {
		t.Errorf("the processes lived on for %v (%v)", time.Since(began), err)
	}
}
