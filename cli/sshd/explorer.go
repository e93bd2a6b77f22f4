package sshd

import (
	"cmp"
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/time/rate"

	"driftscope/internal/render/text"
	"driftscope/presets"
	"driftscope/tui"
	"driftscope/tui/worker"
)

// explore runs the explorer on the named scenarios, or on the host's.
func (v *visit) explore(names []string, ascii, mono bool) error {
	scenarios, lecture := v.Scenarios, v.Lecture
	if len(names) > 0 {
		scenarios, lecture = make([]*presets.Scenario, len(names)), nil
	}
	for i, name := range names {
		var err error
		if scenarios[i], err = v.scenario(name); err != nil {
			return err
		}
	}
	w := worker.Start(v.ctx, worker.Options{
		Builder: v.builder, Pool: v.Pool.Share(1), CheckpointMemory: checkpointMemory, UndoDepth: undoDepth,
		Burst:         3 * time.Millisecond, // within one of the pool's turns, so that a key throws no work away
		FrameInterval: func() time.Duration { return frameInterval(int(v.moving.Load()), v.Pool.Size()) },
	})
	defer w.Close()
	// With no Save and no Export, and a builder that reads no files, the model cannot reach the host's disk.
	model := tui.New(v.ctx, tui.Options{Worker: w, Scenarios: scenarios, ASCII: ascii, Mono: mono, Follow: lecture})
	err := v.drive(model)
	w.Close()
	if s := w.Scenario(); model.WantsCopy() && s != nil {
		fmt.Fprintln(v.out, text.SafeLines(string(s.TOML(""))))
	}
	return cmp.Or(model.Err(), w.Err(), v.ctx.Err(), err)
}

// drive runs the model on the visitor's terminal. When the visit ends the model quits as it does for
// q, and so restores the terminal.
func (v *visit) drive(model *tui.Model) error {
	var size tea.WindowSizeMsg
	select {
	case size = <-v.channel.sizes:
	case <-v.ctx.Done():
		return nil
	}
	g := v.newGate(model.Following)
	g.size = size
	defer g.close()
	screen := &painter{Model: model, out: v.out, profile: v.colours()}
	program := screen.program(tea.WithInput(v.keyboard()), tea.WithEnvironment(v.environment()),
		tea.WithWindowSize(size.Width, size.Height), tea.WithoutSignalHandler(), tea.WithFilter(g.pass))
	go func() {
		for {
			select {
			case size := <-v.channel.sizes:
				program.Send(size)
			case <-v.ctx.Done():
				return
			}
		}
	}()
	defer screen.takeOver()()
	_, err := program.Run()
	return err
}

// A gate sees each message on its way to the model. It paces them, notices idleness, and keeps the
// server's count of moving runs.
type gate struct {
	visit  *visit
	pace   *rate.Limiter
	idle   *time.Timer
	moving int32
	size   tea.WindowSizeMsg
}

func (v *visit) newGate(following func() bool) *gate {
	tooLong := farewell(fmt.Sprintf("No key was pressed for %v, so your seat has been freed. Come back any time.", v.IdleTimeout))
	idle := time.AfterFunc(v.IdleTimeout, func() {
		if !following() { // only a key ends that, and it starts the wait again
			v.end(tooLong)
		}
	})
	return &gate{visit: v, pace: rate.NewLimiter(messagesPerSecond, messagesPerSecond), idle: idle}
}

func (g *gate) pass(_ tea.Model, msg tea.Msg) tea.Msg {
	if g.visit.ctx.Err() != nil {
		return tea.Quit() // ahead of any keys that are still waiting
	}
	switch msg := msg.(type) {
	case tea.MouseMotionMsg:
		if g.pace.Tokens() < messagesPerSecond/2 {
			return nil // the next one will do
		}
	case tea.KeyPressMsg, tea.MouseClickMsg, tea.MouseWheelMsg, tea.PasteMsg:
		g.idle.Reset(g.visit.IdleTimeout)
	case tea.WindowSizeMsg: // a terminal can also report its size among the keys
		_ = g.pace.Wait(g.visit.ctx)
		g.size = resized(g.size, msg.Width, msg.Height)
		return g.size
	case *worker.Frame:
		g.setMoving(msg.Status == worker.Running || msg.Status == worker.Seeking)
	}
	_ = g.pace.Wait(g.visit.ctx) // fails only once the visit has ended
	return msg
}

func (g *gate) setMoving(moving bool) {
	now := int32(0)
	if moving {
		now = 1
	}
	g.visit.moving.Add(now - g.moving)
	g.moving = now
}

func (g *gate) close() {
	g.idle.Stop()
	g.setMoving(false)
}
