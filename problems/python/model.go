// Package python evaluates a model written in Python, in processes of the user's interpreter.
package python

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"gonum.org/v1/gonum/floats"
)

// Options say how a file is run.
type Options struct {
	Interpreter string        // a path, or a name on PATH
	Seed        uint64        // for random, numpy.random and torch, before the file runs
	Timeout     time.Duration // for one call; loading may take loadingFactor times as long
	Processes   int           // the most that run at once; 0 means one for each core
	Output      io.Writer     // gets what the file prints, from several goroutines; may be nil
}

const loadingFactor = 5

// A description is what a process found in the file.
type description struct {
	Library, Precision string
	RowCount           int `json:"rows"` // 0 if the file has none
	Notes, Warnings    []string
	Imports            []string  // the files of its own folder that it imported
	Start              []float64 `json:"-"`
	atStart            []float64 // f, then ∇f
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
	if m.path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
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

// Stale reports whether a call has failed, or a module that the file imports from its folder has changed.
func (m *Model) Stale() bool { return m.failed.Load() || versionsOf(m.Imports) != m.versions }

// String says what was loaded.
func (m *Model) String() string {
	loaded := fmt.Sprintf("%s is a %s model in %s", filepath.Base(m.path), m.Library, m.Precision)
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

const unrepeatable = "defines another problem each time it is loaded: give its random generator a seed, as in default_rng(0)"

// startFirst loads the file in two processes side by side, which takes no longer than in one, and
// shows whether they define the same problem.
func (m *Model) startFirst(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var (
		second    *process
		described description
		loaded    = make(chan struct{})
	)
	go func() {
		defer close(loaded)
		if m.pool.most > 1 {
			second, described, _ = m.start(ctx, true) // the first reports errors, or works alone
		}
	}()
	first, d, err := m.start(ctx, false)
	if err != nil {
		cancel()
	}
	<-loaded
	if m.description = d; second != nil && (err != nil || !d.same(described)) {
		second.kill()
		second, m.Warnings = nil, append(m.Warnings, "the file "+unrepeatable+". Until then it runs on one core, and no run repeats")
	}
	if err != nil {
		return err
	}
	if second == nil {
		m.pool.most = 1
		m.pool.adopt(first)
	} else {
		m.pool.adopt(first, second)
	}
	return nil
}

func (m *Model) startAnother(ctx context.Context) (*process, error) {
	p, d, err := m.start(ctx, true)
	if err == nil && !m.same(d) {
		p.kill()
		return nil, errors.New("what the file reads has changed since it was loaded, or it " + unrepeatable)
	}
	return p, err
}

func (d description) same(other description) bool {
	largest := floats.Norm(d.atStart, math.Inf(1))
	near := func(a, b float64) bool { return !(math.Abs(a-b) > 1e-5*largest) } // a GPU sums in any order
	return d.RowCount == other.RowCount && slices.Equal(d.Start, other.Start) && slices.EqualFunc(d.atStart, other.atStart, near)
}

// start loads the file in a new process, which if quiet prints nothing while it does.
func (m *Model) start(ctx context.Context, quiet bool) (*process, description, error) {
	var d description
	settings, err := json.Marshal(struct {
		Path  string `json:"path"`
		Seed  uint64 `json:"seed"`
		Quiet bool   `json:"quiet"`
	}{m.path, m.options.Seed, quiet})
	if err != nil {
		return nil, d, err
	}
	p, err := startProcess(m.options.Interpreter, filepath.Dir(m.path), m.options.Output)
	if err != nil {
		return nil, d, fmt.Errorf("cannot start the interpreter: %w", err)
	}
	stop := context.AfterFunc(ctx, p.kill)
	err = p.within(loadingFactor*m.options.Timeout, func() error {
		if err := p.greet(settings, m.source); err != nil {
			return err
		}
		return d.receive(p)
	})
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		p.kill()
		return nil, d, err
	}
	return p, d, nil
}

func (d *description) receive(p *process) error {
	facts, err := receive[byte](p, nil)
	if err != nil {
		return err
	}
	if d.Start, err = receive(p, d.Start); err != nil {
		return err
	}
	if d.atStart, err = receive(p, d.atStart); err != nil {
		return err
	}
	return json.Unmarshal(facts, d)
}

// Close ends the processes. Calls under way, and later ones, fail with context.Canceled.
func (m *Model) Close() error {
	m.pool.stop()
	return nil
}
