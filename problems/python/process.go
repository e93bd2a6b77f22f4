package python

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// lastWords is how long a process that has failed may take to finish its output.
	lastWords = time.Second
	// patience is how long one that was asked to exit may take to flush its files and clean up.
	patience = 5 * time.Second
)

// environment gives each process one thread, and no window or claim on a whole GPU.
var environment = []string{
	"OMP_NUM_THREADS=1", "MKL_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "VECLIB_MAXIMUM_THREADS=1", "NUMBA_NUM_THREADS=1",
	"PJRT_NPROC=1", "XLA_PYTHON_CLIENT_PREALLOCATE=false", "MPLBACKEND=Agg", "PYTHONIOENCODING=utf-8", "PYTHONUNBUFFERED=1",
}

// keepingMemory has glibc keep what a gradient frees for the next one, which would else fault in every page anew.
var keepingMemory = []string{"MALLOC_MMAP_THRESHOLD_=33554432", "MALLOC_TRIM_THRESHOLD_=268435456"}

// withoutDevices hides the GPUs from PyTorch and JAX.
var withoutDevices = []string{"CUDA_VISIBLE_DEVICES=", "JAX_PLATFORMS=cpu"}

// A process is one interpreter running the host. It serves one goroutine at a time; kill and exit
// may be called by any.
type process struct {
	cmd      *exec.Cmd
	requests *bufio.Writer
	replies  *bufio.Reader
	output   *tail
	busy     atomic.Bool // with an exchange
	exited   chan struct{}
	// kill ends the process and all that it started.
	kill func()
	// exit lets the process end as a script does, and kills it only if it lingers.
	exit func()
}

// startProcess runs the interpreter in a folder, with these variables added to its environment.
func startProcess(options Options, folder string, variables []string) (*process, error) {
	const buffer = 64 << 10
	p := &process{output: &tail{copy: options.Output}, exited: make(chan struct{})}
	p.cmd = exec.Command(options.Interpreter, "-c", bootstrap)
	p.cmd.Dir, p.cmd.Stderr, p.cmd.WaitDelay = folder, p.output, lastWords/10
	p.cmd.Env = slices.Concat(keepingMemory, os.Environ(), environment, variables, []string{fmt.Sprint("PYTHONHASHSEED=", uint32(options.Seed))})
	// Unlike StdoutPipe's, this pipe keeps a reply that was written just before the exit.
	replies, written, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = written.Close() }() // the child has its own copy
	p.cmd.Stdout = written
	requests, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, errors.Join(err, replies.Close())
	}
	p.requests, p.replies = bufio.NewWriterSize(requests, buffer), bufio.NewReaderSize(replies, buffer)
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
	p.exit = sync.OnceFunc(func() {
		if p.busy.Load() {
			_ = p.cmd.Process.Signal(os.Interrupt) // Windows has no such signal, and waits
		}
		_, _ = requests.Close(), replies.Close()
		p.killAfter(patience)
	})
	go func() {
		_ = p.cmd.Wait() // ProcessState has the outcome
		release()        // a child that it left behind would hold the pipes open
		close(p.exited)
	}()
	return p, nil
}

// within runs an exchange. Any error but a refusal has ended the process, and says how.
func (p *process) within(limit time.Duration, exchange func() error) error {
	var hung atomic.Bool
	timer := time.AfterFunc(limit, func() {
		hung.Store(true)
		_ = p.cmd.Process.Signal(syscall.SIGTERM) // the host prints where it is
		p.killAfter(lastWords)
	})
	p.busy.Store(true)
	err := exchange()
	p.busy.Store(false)
	refused, isRefusal := errors.AsType[refusal](err)
	switch inTime := timer.Stop(); {
	case inTime && err == nil:
		return nil
	case inTime && isRefusal:
		return refusal(p.shortenPaths(string(refused)))
	}
	p.exit()
	output := p.shortenPaths(p.output.String())
	if hung.Load() {
		return fmt.Errorf("no answer in %v, so Python was stopped; if it needs longer, raise problem.timeout%s", limit, output)
	}
	return fmt.Errorf("%s ended without an answer (%v)%s", filepath.Base(p.cmd.Path), p.cmd.ProcessState, output)
}

func (p *process) killAfter(wait time.Duration) {
	select {
	case <-p.exited:
	case <-time.After(wait):
	}
	p.kill()
}

// libraryFolder matches the start of a path in a traceback, up to the package or else the file.
var libraryFolder = regexp.MustCompile(`File "(?:[^"\n]*(?:-packages|python3[.\d]*)|/[^"\n]*|[A-Za-z]:[^"\n]*)[/\\]`)

// shortenPaths keeps this machine's folders out of an error, which a lecture's followers may see.
func (p *process) shortenPaths(text string) string {
	if filepath.Dir(p.cmd.Dir) != p.cmd.Dir { // the root would match every separator
		text = strings.ReplaceAll(text, p.cmd.Dir+string(filepath.Separator), "")
	}
	return libraryFolder.ReplaceAllString(text, `File "`)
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
