package sshd

import (
	"context"
	"io"

	tea "charm.land/bubbletea/v2"
	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// A channel is one session's context. The library's own lasts as long as the connection, and would
// keep a run going after its channel had closed.
type channel struct {
	ssh.Context
	connection *connection
	life       context.Context // ends with the channel
	raw        io.Writer       // the channel itself, under the emulated terminal

	// Both are set before the session starts, if the client has asked for a terminal.
	term  string
	sizes chan tea.WindowSizeMsg // holds the latest
}

// open serves one channel, until it closes.
func (s *Server) open(server *ssh.Server, conn *gossh.ServerConn, offered gossh.NewChannel, ctx ssh.Context) {
	c := ctx.Value(connectionKey{}).(*connection)
	defer c.addChannel(-1)
	if !c.addChannel(1) {
		_ = offered.Reject(gossh.ResourceShortage, "too many channels on one connection")
		return
	}
	c.beating.Do(func() { go c.beat(ctx, conn) })
	life, end := context.WithCancel(ctx)
	defer end()
	opened := &channel{Context: ctx, connection: c, life: life}
	ssh.DefaultSessionHandler(server, conn, screened{offered, opened}, opened)
}

// watch follows the window's size from the moment that there is a terminal: the library stops
// serving a channel whose sizes nobody takes.
func (c *channel) watch(session ssh.Session) {
	pty, windows, _ := session.Pty()
	c.term, c.sizes = pty.Term, make(chan tea.WindowSizeMsg, 1)
	go func() {
		size := tea.WindowSizeMsg{Width: 80, Height: 24}
		for w := range windows {
			size = resized(size, w.Width, w.Height)
			select {
			case <-c.sizes:
			default:
			}
			c.sizes <- size
		}
	}()
}

// resized holds a new size to the limits. A dimension of zero is to be ignored (RFC 4254, 6.2).
func resized(size tea.WindowSizeMsg, width, height int) tea.WindowSizeMsg {
	if width > 0 {
		size.Width = min(width, widest)
	}
	if height > 0 {
		size.Height = min(height, tallest)
	}
	return size
}

// A screened channel passes on only the requests that a session needs. The library would accept an
// agent, and keep any number of variables.
type screened struct {
	gossh.NewChannel
	channel *channel
}

// Accept implements [gossh.NewChannel].
func (s screened) Accept() (gossh.Channel, <-chan *gossh.Request, error) {
	accepted, requests, err := s.NewChannel.Accept()
	if err != nil {
		return nil, nil, err
	}
	s.channel.raw = accepted
	passed := make(chan *gossh.Request)
	go func() {
		defer close(passed)
		variables := 0
		for r := range requests {
			wanted := r.Type == "pty-req" || r.Type == "window-change" || r.Type == "shell" || r.Type == "exec"
			if r.Type == "env" {
				variables++
				wanted = variables <= variablesPerChannel
			}
			if wanted && len(r.Payload) <= requestBytes {
				passed <- r
			} else {
				_ = r.Reply(false, nil)
			}
		}
	}()
	return accepted, passed, nil
}
