package worker_test

import (
	"context"
	"fmt"
	"strings"
	"time"

	"driftscope/core"
	"driftscope/presets"
	"driftscope/tui/worker"
)

const race = `format = 1
iterations = 400
trials = 3
[problem]
name = "nonconvex"
dim = 3
[noise]
name = "bg0"
[[lane]]
method = "sgd"
step = 0.01
[[lane]]
method = "storm"
schedule = "average-smooth"
`

type failer interface {
	Helper()
	Fatal(...any)
}

// driver sends commands to a worker and waits for their effect.
type driver struct {
	*worker.Worker
	t     failer
	frame *worker.Frame
}

func parse(t failer, source string) *presets.Scenario {
	t.Helper()
	scenario, err := presets.Parse("test.toml", strings.NewReader(source))
	if err != nil {
		t.Fatal(err, "\n", source)
	}
	return scenario
}

// paused starts a worker on a scenario, at rest at iteration 0.
func paused(t failer, source string, options worker.Options) *driver {
	d := &driver{Worker: worker.Start(context.Background(), options), t: t}
	d.Pause(true)
	d.settle(d.Load(parse(t, source)))
	return d
}

func (d *driver) until(wanted func(*worker.Frame) bool) *worker.Frame {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute) // only against a hang
	defer cancel()
	for d.frame == nil || !wanted(d.frame) {
		frame, ok := d.Next(ctx, d.frame)
		if !ok {
			d.t.Fatal(fmt.Sprintf("no such frame came (%v); the last was %+v", d.Err(), d.frame))
		}
		d.frame = frame
	}
	return d.frame
}

// settle waits until a command has been carried out and the run is at rest.
func (d *driver) settle(ticket worker.Ticket) *worker.Frame {
	d.t.Helper()
	return d.until(func(f *worker.Frame) bool { return f.Applied >= ticket && f.Status >= worker.Paused })
}

func (d *driver) steps(n int) *worker.Frame {
	d.t.Helper()
	for range n - 1 {
		d.Step()
	}
	return d.settle(d.Step())
}

// play runs flat out until the run ends or waits.
func (d *driver) play() *worker.Frame {
	d.t.Helper()
	for range 12 {
		d.Faster()
	}
	return d.settle(d.Pause(false))
}

func (d *driver) set(at int, typed ...string) *worker.Frame {
	d.t.Helper()
	var set []presets.Assignment
	for _, text := range typed {
		a, err := presets.ParseAssignment(text)
		if err != nil {
			d.t.Fatal(err)
		}
		set = append(set, a)
	}
	return d.settle(d.Set(set, at))
}

// events spells out a frame's events.
func events(f *worker.Frame) string {
	var lines []string
	for _, e := range f.Scenario.Events() {
		lines = append(lines, fmt.Sprint(e.At, e.Set))
	}
	return strings.Join(lines, " ")
}

// results spells out a lane's history and losses, to the last bit.
func results(report core.Report) string {
	var text strings.Builder
	for _, p := range append(report.History, report.Now) {
		fmt.Fprint(&text, p.K, report.Losses)
		for _, m := range core.BuiltIn().Summary() {
			if p == report.Now || !m.OnRequest && m.Of.IsZero() {
				fmt.Fprint(&text, p.Stat(m))
			}
		}
		fmt.Fprintln(&text)
	}
	return text.String()
}
