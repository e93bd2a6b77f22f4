package sshd

import (
	"context"
	"net"
	"sync"
	"time"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// A connection waits in the lobby while it has no seat, and is closed if that lasts, whatever it sends.
type connection struct {
	net.Conn
	server *Server
	host   string

	mu              sync.Mutex
	channels, seats int
	unused          *time.Timer // runs while it waits
	closed          bool
	beating         sync.Once
}

type connectionKey struct{}

// admit takes a new connection up.
func (s *Server) admit(ctx ssh.Context, conn net.Conn) net.Conn {
	c := &connection{Conn: conn, server: s, host: hostOf(conn.RemoteAddr())}
	c.addSeat(0)
	ctx.SetValue(connectionKey{}, c)
	context.AfterFunc(ctx, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.closed = true
		c.stopWaiting()
	})
	return conn
}

func (c *connection) hangUp() { _ = c.Close() }

// addChannel counts a channel in or out, and reports whether the count is within the cap.
func (c *connection) addChannel(n int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.channels += n
	return c.channels <= channelsPerConnection
}

// addSeat counts a seated session in or out.
func (c *connection) addSeat(n int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.seats += n
	c.stopWaiting()
	if c.seats > 0 || c.closed {
		return
	}
	c.unused = time.AfterFunc(c.server.timeouts.handshake, c.hangUp)
	if evicted := c.server.lobby.enter(c); evicted != nil {
		c.server.Log.Warn("dropped", "from", evicted.RemoteAddr().String(), "cause", "too many connections with no session")
		evicted.hangUp()
	}
}

func (c *connection) stopWaiting() {
	if c.unused != nil {
		c.unused.Stop()
		c.server.lobby.leave(c)
	}
}

// beat hangs up on a client that stops answering. One that is stopped or has lost its network
// sends no word of it, and writes to it fill buffers for minutes before one of them blocks.
func (c *connection) beat(ctx context.Context, conn gossh.Conn) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(c.server.timeouts.heartbeat):
		}
		silent := time.AfterFunc(c.server.timeouts.answer, c.hangUp)
		_, _, _ = conn.SendRequest("keepalive@openssh.com", true, nil) // a refusal is an answer too
		silent.Stop()
	}
}
