package python

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const unrepeatable = "defines another problem each time it is loaded: give its random generator a seed"

// startFirst loads the file in two processes side by side, which takes no longer than in one, and
// shows whether they define the same problem. A model that keeps state or uses a GPU keeps only the first.
func (m *Model) startFirst(ctx context.Context) error {
	secondCtx, dropSecond := context.WithCancel(ctx)
	defer dropSecond()
	var (
		second    *process
		described description
		loaded    = make(chan struct{})
	)
	go func() {
		defer close(loaded)
		if m.pool.most > 1 {
			second, described, _ = m.start(secondCtx, false) // the first reports errors, or works alone
		}
	}()
	first, d, err := m.start(ctx, true)
	alone := err != nil || d.Stateful || d.Device != ""
	if alone {
		dropSecond()
	}
	<-loaded
	m.description = d
	if second != nil && !alone && !d.same(described) {
		alone = true
		m.Warnings = append(m.Warnings, "the file "+unrepeatable+". Until then it runs on one core, and no run repeats")
	}
	if second != nil && !alone {
		m.pool.adopt(first, second)
		return nil
	}
	if second != nil {
		second.exit()
	}
	if err == nil {
		m.pool.most, m.oneProcess = 1, true
		m.pool.adopt(first)
	}
	return err
}

// startAnother adds a process, or replaces one that has crashed.
func (m *Model) startAnother(ctx context.Context) (*process, error) {
	p, d, err := m.start(ctx, m.Device != "")
	if err == nil && !m.same(d) {
		p.exit()
		return nil, errors.New("what the file reads has changed since it was loaded, or it " + unrepeatable)
	}
	return p, err
}

func (d description) same(other description) bool {
	largest := max(math.Abs(d.startValue), floats.Norm(d.startGradient, math.Inf(1)))
	near := func(a, b float64) bool { return !(math.Abs(a-b) > 1e-5*largest) } // a GPU sums in any order
	return d.RowCount == other.RowCount && slices.Equal(d.Start, other.Start) &&
		near(d.startValue, other.startValue) && slices.EqualFunc(d.startGradient, other.startGradient, near)
}

type loadRequest struct {
	Do      string `json:"do"`
	Path    string `json:"path"`
	Seed    uint64 `json:"seed"`
	First   bool   `json:"first"`
	Check   bool   `json:"check"`
	Metrics string `json:"metrics"`
	Init    string `json:"init"`
}

// start loads the file in a new process. Only the first prints while it does, checks the model,
// and may use a GPU.
func (m *Model) start(ctx context.Context, first bool) (*process, description, error) {
	var (
		d         description
		variables []string
	)
	if !first {
		variables = withoutDevices
	}
	o := m.options
	c := newCall(loadRequest{"load", m.path, o.Seed, first, !o.Unchecked, o.Metrics, o.Init}, m.source)
	p, err := startWith(ctx, o, filepath.Dir(m.path), variables, c)
	if err != nil {
		return nil, d, err
	}
	d.Start, d.startValue, d.startGradient = numbersOf[float64](c.reply[1]), numbersOf[float64](c.reply[2])[0], numbersOf[float64](c.reply[3])
	if err := json.Unmarshal(c.reply[0], &d); err != nil {
		p.exit()
		return nil, d, err
	}
	return p, d, nil
}

// startWith starts a process, and makes its first call.
func startWith(ctx context.Context, o Options, folder string, variables []string, c *call) (*process, error) {
	p, err := startProcess(o, folder, variables)
	if err != nil {
		return nil, fmt.Errorf("cannot start the interpreter: %w", err)
	}
	stop := context.AfterFunc(ctx, p.exit)
	err = p.within(loadingFactor*o.Timeout, func() error {
		if err := p.greet(); err != nil {
			return err
		}
		return p.exchange(c)
	})
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		p.exit()
		return nil, err
	}
	return p, nil
}
