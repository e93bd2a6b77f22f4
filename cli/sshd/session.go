package sshd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime/debug"
	"time"

	"charm.land/ssh"

	"driftscope/internal/render/text"
	"driftscope/presets"
)

// A farewell is why a session was ended for its visitor, in words for them.
type farewell string

func (f farewell) Error() string { return string(f) }

const (
	errFull        farewell = "Sorry, every seat is taken just now. Please try again in a few minutes."
	errInterrupted farewell = "Interrupted."
	errShutdown    farewell = "The server is shutting down. Goodbye!"
	errInternal    farewell = "Sorry, this session hit a fault and had to end. The host's log has the details."
)

var errStalled = errors.New("the client stopped reading")

// A visit is one session.
type visit struct {
	*Server
	session  ssh.Session
	channel  *channel
	log      *slog.Logger
	out, err io.Writer

	ctx context.Context // its cause says why the session was ended
	end context.CancelCauseFunc
}

func (s *Server) handle(session ssh.Session) {
	v := &visit{Server: s, session: session, channel: session.Context().(*channel)}
	v.log = s.Log.With("from", session.RemoteAddr().String(), "user", text.Truncate(session.User(), 64))
	v.out, v.err = impatient{session, v}, impatient{session.Stderr(), v}
	v.ctx, v.end = context.WithCancelCause(v.channel.life)
	defer v.end(nil)
	defer context.AfterFunc(s.ctx, func() { v.end(errShutdown) })()

	began := time.Now()
	status, outcome := v.conclude(v.serve())
	v.log.Info("left", "status", status, "outcome", outcome, "seconds", int(time.Since(began).Seconds()))
	_ = session.Exit(status) // fails only if they have gone
}

func (v *visit) serve() (err error) {
	release, ok := v.seats.take(v.session.RemoteAddr())
	if !ok {
		return errFull
	}
	defer release()
	v.channel.connection.addSeat(1)
	defer v.channel.connection.addSeat(-1)
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	v.log.Info("arrived", "command", text.Truncate(v.session.RawCommand(), 200), "term", text.Truncate(v.channel.term, 64), "sessions", v.seats.count())
	return v.command(v.session.Command())
}

// conclude tells the visitor what they should know of err, and gives their exit status.
func (v *visit) conclude(err error) (status int, outcome string) {
	if errors.Is(err, context.Canceled) {
		err = context.Cause(v.ctx)
	}
	_, typed := errors.AsType[*presets.Error](err)
	_, polite := errors.AsType[farewell](err)
	switch {
	case err == nil:
		return 0, "done"
	case typed || errors.Is(err, errUsage):
		fmt.Fprintln(v.err, text.SafeLines(err.Error()))
		return 2, "bad command"
	case errors.Is(err, errStalled):
		return 1, err.Error()
	case errors.Is(err, context.Canceled) || errors.Is(err, io.EOF):
		return 1, "the client has gone"
	case !polite:
		v.log.Error("session failed", "cause", err.Error())
		err = errInternal
	}
	fmt.Fprintln(v.err, err)
	return 1, err.Error()
}

// impatient writes to a visitor, and hangs up if they do not take it.
type impatient struct {
	w io.Writer
	v *visit
}

func (i impatient) Write(p []byte) (int, error) {
	stalled := time.AfterFunc(i.v.timeouts.stall, func() {
		i.v.end(errStalled)
		i.v.channel.connection.hangUp()
	})
	defer stalled.Stop()
	return i.w.Write(p)
}
