package sshd

import (
	"bytes"
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"io"
	"log/slog"
	"net"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	gossh "golang.org/x/crypto/ssh"

	"driftscope/core"
	"driftscope/presets"
)

// patience only bounds a test that is going to fail.
const patience = 30 * time.Second

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never: %s", what)
		}
	}
}

func newKey(t testing.TB) gossh.Signer {
	_, key, err := ed25519.GenerateKey(nil)
	return must(gossh.NewSignerFromKey(must(key, err)(t)))(t)
}

// A transcript is a buffer that goroutines may share.
type transcript struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (tr *transcript) Write(p []byte) (int, error) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return tr.buffer.Write(p)
}

func (tr *transcript) String() string {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return tr.buffer.String()
}

// A host is a real server on loopback.
type host struct {
	*Server
	t        testing.TB
	address  string
	log      transcript
	shutDown func() error
}

func serve(t testing.TB, c Config, adjust ...func(*Server)) *host {
	h := &host{t: t}
	c.HostKey, c.Pool, c.Log = newKey(t), core.NewPool(0), slog.New(slog.NewTextHandler(&h.log, nil))
	c.MaxSessions, c.IdleTimeout = cmp.Or(c.MaxSessions, DefaultMaxSessions), cmp.Or(c.IdleTimeout, DefaultIdleTimeout)
	if c.Scenarios == nil {
		c.Scenarios = []*presets.Scenario{must(presets.Preset("cubic"))(t)}
	}
	h.Server = must(New(t.Context(), c))(t)
	for _, f := range adjust {
		f(h.Server)
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	h.address = listener.Addr().String()
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- h.Serve(ctx, listener) }()
	h.shutDown = sync.OnceValue(func() error { stop(); return <-served })
	t.Cleanup(func() {
		if err := h.shutDown(); err != nil {
			t.Error(err)
		}
	})
	return h
}

func (h *host) handshake(conn net.Conn, keys ...gossh.Signer) (*gossh.Client, error) {
	c, channels, requests, err := gossh.NewClientConn(conn, h.address, &gossh.ClientConfig{
		User: "student\n\x1b[2J", Auth: []gossh.AuthMethod{gossh.PublicKeys(keys...)}, HostKeyCallback: gossh.FixedHostKey(h.HostKey.PublicKey()),
	})
	if err != nil {
		return nil, err
	}
	return gossh.NewClient(c, channels, requests), nil
}

func (h *host) connect() net.Conn { return must(net.Dial("tcp", h.address))(h.t) }

func (h *host) dial() *gossh.Client {
	client := must(h.handshake(h.connect()))(h.t)
	h.t.Cleanup(func() { _ = client.Close() })
	return client
}

func exitStatus(t testing.TB, err error) int {
	if exit, ok := errors.AsType[*gossh.ExitError](err); ok {
		return exit.ExitStatus()
	}
	return must(0, err)(t)
}

// ask runs a command with no terminal.
func (h *host) ask(command string) (stdout, stderr string, status int) {
	session := must(h.dial().NewSession())(h.t)
	var out, errs strings.Builder
	session.Stdout, session.Stderr = &out, &errs
	status = exitStatus(h.t, session.Run(command))
	return out.String(), errs.String(), status
}

// A visitor has a terminal, which is emulated.
type visitor struct {
	t       testing.TB
	client  *gossh.Client
	session *gossh.Session
	keys    *io.PipeWriter
	stderr  transcript

	mu       sync.Mutex
	emulator *vt.Emulator // nil once the screen is of no more interest
	received int
	tail     []byte // the last bytes received
	drawn    chan struct{}
}

func (h *host) visit(command string, width, height int) *visitor {
	return h.visitOn(h.dial(), command, "xterm-256color", width, height)
}

func (h *host) visitOn(client *gossh.Client, command, term string, width, height int, variables ...string) *visitor {
	typed, keys := io.Pipe()
	emulator := vt.NewEmulator(cmp.Or(min(width, 400), 80), cmp.Or(min(height, 120), 24))
	v := &visitor{t: h.t, client: client, session: must(client.NewSession())(h.t), keys: keys, emulator: emulator, drawn: make(chan struct{}, 1)}
	v.session.Stdin, v.session.Stdout, v.session.Stderr = typed, v, &v.stderr
	go func() { _, _ = io.Copy(io.Discard, emulator) }() // its answers to queries
	h.t.Cleanup(v.blind)
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		must(0, v.session.Setenv(name, value))(h.t)
	}
	must(0, v.session.RequestPty(term, height, width, nil))(h.t)
	must(0, v.session.Start(command))(h.t)
	return v
}

// blind frees the emulator, and lets go of the keyboard.
func (v *visitor) blind() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.emulator != nil {
		_, v.emulator = v.emulator.InputPipe().(io.Closer).Close(), nil
	}
	_ = v.keys.Close()
}

func (v *visitor) Write(p []byte) (int, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.received += len(p)
	v.tail = append(v.tail[max(0, len(v.tail)-2048):], p...)
	if v.emulator != nil {
		_, _ = v.emulator.Write(p)
	}
	select {
	case v.drawn <- struct{}{}:
	default:
	}
	return len(p), nil
}

func (v *visitor) press(keys string) *visitor {
	must(io.WriteString(v.keys, keys))(v.t)
	return v
}

func (v *visitor) screen() string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.emulator.String()
}

// see waits until the screen matches each regular expression.
func (v *visitor) see(patterns ...string) *visitor {
	v.t.Helper()
	for _, pattern := range patterns {
		for deadline, re := time.After(patience), regexp.MustCompile(pattern); !re.MatchString(v.screen()); {
			select {
			case <-v.drawn:
			case <-deadline:
				v.t.Fatalf("the screen never showed %s:\n%s\n%s", pattern, v.screen(), &v.stderr)
			}
		}
	}
	return v
}

// leave waits for the session's end, checks that the terminal was given back, and returns the exit status.
func (v *visitor) leave() int {
	v.t.Helper()
	_ = v.keys.Close()
	status := exitStatus(v.t, v.session.Wait())
	for _, restore := range []string{"\x1b[?1049l", "\x1b[?25h", "\x1b[?1002l"} {
		if !bytes.Contains(v.tail, []byte(restore)) || v.emulator.IsAltScreen() {
			v.t.Errorf("the terminal was not restored with %q: %q", restore, v.tail)
		}
	}
	return status
}
