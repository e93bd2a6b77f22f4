// Package sshd serves the explorer over SSH, with a run of their own for each visitor, or a
// presenter's for all of them to follow.
//
// A visitor's model is handed no way to read or write a file, and all runs share one pool and one
// cache of problems.
package sshd

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"slices"
	"sync/atomic"
	"time"

	"charm.land/ssh"
	"charm.land/wish/v2"
	gossh "golang.org/x/crypto/ssh"

	"driftscope/core"
	"driftscope/presets"
	"driftscope/tui"
)

// Config is what the host chooses.
type Config struct {
	HostKey        gossh.Signer
	AuthorizedKeys []gossh.PublicKey // nil admits everyone
	// Scenarios, of which there must be one or more, are played to a visitor who names none.
	Scenarios     []*presets.Scenario
	MaxSessions   int
	MaxPerAddress int // 0 means MaxSessions
	IdleTimeout   time.Duration
	Pool          *core.Pool
	Log           *slog.Logger
	// Lecture, if set, is followed by visitors who name no scenario.
	Lecture *tui.Lecture
}

// A Server serves once.
type Server struct {
	Config
	timeouts timeouts
	builder  *presets.Builder

	ctx    context.Context // ends at shutdown
	seats  tally
	lobby  lobby
	moving atomic.Int32 // explorers whose run is under way
}

// New returns a server, unless one of its scenarios is past what a visitor may run. In a
// lecture such a one can be followed, and is kept from visitors otherwise.
func New(ctx context.Context, c Config) (*Server, error) {
	s := &Server{Config: c, timeouts: usualTimeouts, builder: &presets.Builder{Limits: scenarioLimits}}
	s.seats = tally{most: c.MaxSessions, mostEach: cmp.Or(c.MaxPerAddress, c.MaxSessions)}
	s.lobby.most = max(smallestLobby, waitingPerSeat*c.MaxSessions)
	s.Scenarios = nil
	for _, scenario := range c.Scenarios {
		if scenario.Source() != "" {
			scenario = scenario.WithoutComments() // they are the host's own notes
		}
		if _, err := s.builder.Build(ctx, scenario, nil); err == nil {
			s.Scenarios = append(s.Scenarios, scenario)
		} else if c.Lecture == nil {
			return nil, err
		}
	}
	if s.Scenarios == nil {
		usual, err := presets.Preset(presets.DefaultPreset)
		s.Scenarios = []*presets.Scenario{usual}
		return s, err
	}
	return s, nil
}

// Admits reports whether a visitor may run a scenario.
func (s *Server) Admits(scenario *presets.Scenario) bool { return s.builder.Check(scenario) == nil }

// Serve accepts visitors until ctx ends. It then says goodbye to them, and waits a few seconds at most.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.ctx = ctx
	server, err := wish.NewServer(ssh.EmulatePty(), s.configure)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	if err = server.Serve(listener); ctx.Err() != nil && errors.Is(err, net.ErrClosed) {
		err = nil
	}
	stop()
	patience, cancel := context.WithTimeout(context.Background(), s.timeouts.goodbye)
	defer cancel()
	_ = server.Shutdown(patience) // whoever is still there is cut off next
	_ = server.Close()
	return err
}

func (s *Server) configure(server *ssh.Server) error {
	server.Version = "driftscope"
	server.AddHostKey(s.HostKey)
	server.ConnCallback = s.admit
	server.ConnectionFailedCallback = func(conn net.Conn, err error) {
		s.Log.Info("no handshake", "from", conn.RemoteAddr().String(), "cause", err.Error())
	}
	// With these three alone, every kind of forwarding and every subsystem is refused.
	server.ChannelHandlers = map[string]ssh.ChannelHandler{"session": s.open}
	server.RequestHandlers = map[string]ssh.RequestHandler{}
	server.SubsystemHandlers = map[string]ssh.SubsystemHandler{}
	server.Handler = s.handle

	emulate := server.PtyHandler
	server.PtyHandler = func(ctx ssh.Context, session ssh.Session, pty ssh.Pty) (func() error, error) {
		closer, err := emulate(ctx, session, pty)
		ctx.(*channel).watch(session)
		return closer, err
	}
	if s.AuthorizedKeys != nil {
		server.PublicKeyHandler = func(_ ssh.Context, key ssh.PublicKey) bool {
			return slices.ContainsFunc(s.AuthorizedKeys, func(known gossh.PublicKey) bool { return ssh.KeysEqual(key, known) })
		}
	}
	return nil
}
