package sshd

import (
	"context"
	"net"
	"sync"
	"time"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// A connection is closed when it has had no session for a while, whatever else it sends.
type connection struct {
	net.Conn
	grace  time.Duration
	unused *time.Timer

	mu                 sync.Mutex
	channels, sessions int
	beating            sync.Once
}

type connectionKey struct{}

// admit takes a new connection up, or drops it if there are too many.
func (s *Server) admit(ctx ssh.Context, conn net.Conn) net.Conn {
	release, ok := s.connections.take(conn.RemoteAddr())
	if !ok {
		s.Log.Warn("refused", "from", conn.RemoteAddr().String(), "cause", "too many connections")
		return nil
	}
	c := &connection{Conn: conn, grace: s.timeouts.handshake}
	c.unused = time.AfterFunc(c.grace, c.hangUp)
	ctx.SetValue(connectionKey{}, c)
	context.AfterFunc(ctx, func() {
		c.unused.Stop()
		release()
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

func (c *connection) addSession(n int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sessions += n; c.sessions > 0 {
		c.unused.Stop()
	} else {
		c.unused.Reset(c.grace)
	}
}

// beat hangs up on a client that stops answering. One that has lost its network sends no word of it.
func (c *connection) beat(ctx context.Context, conn gossh.Conn, every time.Duration) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(every):
		}
		silent := time.AfterFunc(2*every, c.hangUp)
		_, _, _ = conn.SendRequest("keepalive@openssh.com", true, nil) // a refusal is an answer too
		silent.Stop()
	}
}
