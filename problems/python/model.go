// Package python evaluates a model written in Python, in processes of the user's interpreter.
package python

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Options say how a file is run.
type Options struct {
	Interpreter string        // a path, or a name on PATH
	Seed        uint64        // for random, numpy.random and torch, before the file runs
	Timeout     time.Duration // for one call; loading may take loadingFactor times as long
	Processes   int           // the most that run at once; 0 means one for each core
	Output      io.Writer     // gets what the file prints, from several goroutines; may be nil
	Unchecked   bool          // skip the checks that the gradients are those of the loss
	Metrics     string        // the name of the function that gives metrics, or ""
	Init        string        // the name of the function that gives a fresh start, or ""
}

const loadingFactor = 5

// A description is what a process found in the file.
type description struct {
	wire
	Library, Precision string
	Device             string // "" for the CPU
	RowCount           int    `json:"rows"` // 0 if the file has none
	Random             bool   // a sample is more than its rows: the file has dropout, or draws of its own
	Stateful           bool   // a call depends on those before it
	Metrics            []string
	Notes, Warnings    []string
	Imports            []string  // the user's modules that it imported
	Reads              []string  // the files that it read while it loaded, other than the libraries' and the system's
	Start              []float64 `json:"-"`
	startValue         float64
	startGradient      []float64
}

// A Model is a loaded file. It is safe for concurrent use.
type Model struct {
	description
	options Options
	path    string
	source  []byte // as it was loaded, so that later processes do not see an edit
	pool    pool

	versions string // of the imports, when they were loaded
	failed   atomic.Bool
	batches  checkedBatches

	optimizers sync.Map // of *Optimizer, by a hash of what Optimizer was given
	oneProcess bool     // there will never be two at once
	dropped    droppedTickets
}

// Load runs the file. Close ends the processes, as does the end of this program.
func Load(ctx context.Context, path string, options Options) (*Model, error) {
	interpreter, err := exec.LookPath(options.Interpreter)
	if err != nil {
		return nil, fmt.Errorf("cannot start the interpreter %q: %w", options.Interpreter, errors.Unwrap(err))
	}
	m := &Model{options: options}
	if m.source, err = os.ReadFile(path); err != nil {
		return nil, err
	}
	if m.options.Interpreter, err = filepath.Abs(interpreter); err != nil {
		return nil, err
	}
	m.path = asPythonSees(path)
	m.pool.init(cmp.Or(options.Processes, runtime.NumCPU()), options.Timeout, m.startAnother)
	if err := m.startFirst(ctx); err != nil {
		return nil, m.named(err)
	}
	m.versions = versionsOf(m.Imports)
	return m, nil
}

func versionsOf(files []string) string {
	var versions strings.Builder
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			fmt.Fprintln(&versions, info.Size(), info.ModTime().UnixNano())
		}
	}
	return versions.String()
}

// Stale reports whether a call has failed, or one of the user's modules that the file imports has changed.
func (m *Model) Stale() bool { return m.failed.Load() || versionsOf(m.Imports) != m.versions }

// Files lists the user's files that the file imported or read while it loaded.
func (m *Model) Files() []string {
	files := slices.Concat(m.Imports, m.Reads)
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return file == m.path })
}

// String says what was loaded.
func (m *Model) String() string {
	loaded := fmt.Sprintf("%s is a %s model in %s", filepath.Base(m.path), m.Library, m.Precision)
	if m.Device != "" {
		loaded += " on " + m.Device
	}
	if m.RowCount > 0 {
		loaded += fmt.Sprintf(", with %d rows", m.RowCount)
	}
	return loaded
}

// Epsilon implements [core.Rounded].
func (m *Model) Epsilon() float64 {
	return cmp.Or(map[string]float64{"float64": 0x1p-52, "float32": 0x1p-23, "float16": 0x1p-10}[m.Precision], 0x1p-7)
}

// named puts the file's name before an error.
func (m *Model) named(err error) error { return fmt.Errorf("%s: %w", filepath.Base(m.path), err) }

// do makes a call in any of the processes.
func (m *Model) do(c *call, interrupted func() bool) error {
	err := m.pool.do(c, interrupted)
	if err == nil {
		return nil
	}
	if !errors.Is(err, context.Canceled) {
		m.failed.Store(true)
	}
	return m.named(err)
}

// Close ends the processes. Calls under way, and later ones, fail with context.Canceled.
func (m *Model) Close() error {
	m.pool.stop()
	return nil
}
