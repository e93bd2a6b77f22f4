package python

import (
	"bufio"
	"bytes"
	"cmp"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

// host is the script that every process runs. Its docstring gives the protocol.
//
//go:embed host.py
var host []byte

const (
	hostName = "<driftscope>"
	greeting = "driftscope host 1\n"
	// bootstrap reads the host from standard input, since Windows limits a command line. It keeps
	// the model's folder from hiding the modules that the host imports.
	bootstrap = `import sys
sys.version_info >= (3, 9) or sys.exit("driftscope needs Python 3.9 or later")
sys.path[:] = filter(None, sys.path)
exec(compile(sys.stdin.buffer.read(%d), "` + hostName + `", "exec"))`
	// lastWords is how long a process that is ending may take to finish its output.
	lastWords = time.Second
)

// environment gives each process one thread, and no window or claim on a whole GPU.
var environment = []string{
	"OMP_NUM_THREADS=1", "MKL_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "VECLIB_MAXIMUM_THREADS=1", "NUMBA_NUM_THREADS=1",
	"PJRT_NPROC=1", "XLA_PYTHON_CLIENT_PREALLOCATE=false", "MPLBACKEND=Agg", "PYTHONIOENCODING=utf-8", "PYTHONUNBUFFERED=1",
}

// A process is one interpreter running the host. It serves one goroutine at a time; kill may be
// called by any.
type process struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	output   *tail
	exited   chan struct{}
	// kill ends the process and all that it started.
	kill func()
}

// startProcess runs the interpreter in a folder, and copies what it prints to output.
func startProcess(interpreter, folder string, output io.Writer) (*process, error) {
	p := &process{output: &tail{copy: output}, exited: make(chan struct{})}
	p.cmd = exec.Command(interpreter, "-c", fmt.Sprintf(bootstrap, len(host)))
	p.cmd.Dir, p.cmd.Env, p.cmd.Stderr, p.cmd.WaitDelay = folder, append(os.Environ(), environment...), p.output, lastWords/10
	// Unlike StdoutPipe's, this pipe keeps a reply that was written just before the exit.
	replies, written, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = written.Close() }() // the child has its own copy
	p.cmd.Stdout, p.replies = written, bufio.NewReaderSize(replies, 1<<16)
	if p.requests, err = p.cmd.StdinPipe(); err != nil {
		return nil, errors.Join(err, replies.Close())
	}
	release, err := startTethered(p.cmd)
	if err != nil {
		return nil, errors.Join(err, replies.Close())
	}
	release = sync.OnceFunc(release)
	p.kill = func() {
		release()
		<-p.exited
		_ = replies.Close()
	}
	go func() {
		_ = p.cmd.Wait() // ProcessState has the outcome
		release()        // a child that it left behind would hold the pipes open
		close(p.exited)
	}()
	return p, nil
}

// greet sends the host, skips what a wrapper or a site file prints first, and sends the messages.
func (p *process) greet(messages ...[]byte) error {
	if _, err := p.requests.Write(host); err != nil {
		return err
	}
	for line := ""; line != greeting; {
		var err error
		if line, err = p.replies.ReadString('\n'); err != nil {
			return err
		}
	}
	var request []byte
	for _, m := range messages {
		request = append(binary.NativeEndian.AppendUint64(request, uint64(len(m))), m...)
	}
	_, err := p.requests.Write(request)
	return err
}

// A refusal is an error that the host reported, and survived.
type refusal string

func (r refusal) Error() string { return string(r) }

// receive reads one reply, into buffer if it has room.
func receive[T byte | float64](p *process, buffer []T) ([]T, error) {
	var header [2]int64
	if _, err := io.ReadFull(p.replies, bytesOf(header[:])); err != nil {
		return nil, err
	}
	if failed, size := header[0] != 0, header[1]; failed {
		message := make([]byte, size)
		_, err := io.ReadFull(p.replies, message)
		return nil, cmp.Or[error](err, refusal(message))
	}
	n := int(header[1]) / int(unsafe.Sizeof(buffer[0]))
	buffer = slices.Grow(buffer[:0], n)[:n]
	_, err := io.ReadFull(p.replies, bytesOf(buffer))
	return buffer, err
}

// within runs an exchange. Any error but a refusal has ended the process, and says how.
func (p *process) within(limit time.Duration, exchange func() error) error {
	var hung atomic.Bool
	timer := time.AfterFunc(limit, func() {
		hung.Store(true)
		_ = p.cmd.Process.Signal(syscall.SIGTERM) // the host prints where it is
		p.end()
	})
	err := exchange()
	if _, refused := errors.AsType[refusal](err); timer.Stop() && (err == nil || refused) {
		return err
	}
	p.end()
	if hung.Load() {
		return fmt.Errorf("no answer in %v, so Python was stopped; if it needs longer, raise problem.timeout%s", limit, p.output)
	}
	return fmt.Errorf("%s ended without an answer (%v)%s", p.cmd.Path, p.cmd.ProcessState, p.output)
}

func (p *process) end() {
	select {
	case <-p.exited:
	case <-time.After(lastWords):
	}
	p.kill()
}

func bytesOf[T byte | int64 | float64](numbers []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*int(unsafe.Sizeof(numbers[0])))
}

// A tail keeps the end of what a process prints, to explain a crash.
type tail struct {
	copy io.Writer // may be nil
	mu   sync.Mutex
	kept []byte
}

func (t *tail) Write(printed []byte) (int, error) {
	const most = 8 << 10
	if t.copy != nil {
		_, _ = t.copy.Write(printed) // a closed terminal is no fault of the model
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, printed...)
	t.kept = slices.Delete(t.kept, 0, max(0, len(t.kept)-most))
	return len(printed), nil
}

// String is the last lines, each after a line break, without the host's own frames.
func (t *tail) String() string {
	const most = 24
	t.mu.Lock()
	defer t.mu.Unlock()
	var lines []string
	for line := range bytes.Lines(t.kept) {
		if line = bytes.TrimRight(line, " \r\n"); len(line) > 0 && !bytes.Contains(line, []byte(`File "<`)) && !bytes.HasPrefix(line, []byte("Extension modules:")) {
			lines = append(lines, "\n"+string(line))
		}
	}
	return strings.Join(lines[max(0, len(lines)-most):], "")
}
