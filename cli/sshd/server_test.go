package sshd

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"driftscope/presets"
	"driftscope/presets/catalogue"
	"driftscope/tui/worker"
)

func TestVisitorsDoNotAffectEachOther(t *testing.T) {
	t.Parallel()
	h := serve(t, Config{})
	first, second := h.visit("", 120, 30).see("cubic", "gradient norm"), h.visit("runaway --ascii", 80, 24).see(`\|grad f`)
	third := h.visit("play cubic", 120, 30).see("B 1  G 0.5")
	first.press("B ").see("B 2  G 0.5", "paused")
	third.press("G").see("B 1  G 1", "▶")
	first.see("B 2  G 0.5")
	if status := second.press("q").leave(); status != 0 {
		t.Errorf("q gave status %d", status)
	}
	if log := h.log.String(); strings.Contains(log, "\x1b") || !strings.Contains(log, `user="student\n\x1b[2J"`) {
		t.Errorf("the visitor's text is not quoted: %q", log)
	}
}

func TestColourIsEachVisitorsOwn(t *testing.T) {
	t.Parallel()
	h := serve(t, Config{})
	for term, coloured := range map[[2]string]bool{{"xterm-256color", ""}: true, {"xterm-256color", "yes"}: false, {"xterm-256color", "0"}: false, {"dumb", ""}: false} {
		v := h.visitOn(h.dial(), "", term[0], 80, 24, "NO_COLOR="+term[1]).press(" ").see("gradient norm", "paused")
		v.mu.Lock()
		if got := strings.Contains(v.emulator.Render(), "38;5;"); got != coloured {
			t.Errorf("colour on %s: %v", term, got)
		}
		v.mu.Unlock()
	}
}

func TestWindowSizes(t *testing.T) {
	t.Parallel()
	h := serve(t, Config{})
	v := h.visit("", 0, 0).see(`^(.*\n){23}.*q quit`)
	must(0, v.session.WindowChange(10, 40))(t)
	v.see(`(?s)has\s+40×10`)
	must(0, v.session.WindowChange(0, 0))(t)
	must(0, v.session.WindowChange(0, 41))(t)
	v.see(`(?s)has\s+41×10`)

	// The footer alone would not do: it also shows while loading, before there is a progress line to measure.
	lines := strings.Split(h.visit("", 1<<30, 1<<30).see("gradient norm", "q quit").screen(), "\n")
	if !strings.Contains(lines[tallest-1], "q quit") || len([]rune(strings.TrimRight(lines[1], " "))) != widest-1 {
		t.Errorf("a huge window was not held to %d×%d", widest, tallest)
	}
}

func TestCommandsWithNoTerminal(t *testing.T) {
	t.Parallel()
	h := serve(t, Config{})
	file := filepath.Join(t.TempDir(), "mine.toml")
	must(0, os.WriteFile(file, []byte(must(presets.PresetSource("cubic"))(t)), 0o600))(t)
	for command, want := range map[string]struct {
		status int
		text   string
	}{
		"list": {0, "nstorm"}, "list noises": {0, "sigma"}, "show cubic": {0, "# ours"}, "run cubic": {0, "Guarantees"},
		"": {2, "Usage"}, "cubic": {2, "Usage"}, "sh -c ls": {2, "Usage"}, "scp -t .": {2, "Usage"}, "run cubic --csv x": {2, "Usage"},
		"run cubik": {2, `did you mean "cubic"`}, "run " + file: {2, "no preset"}, "show ../" + file: {2, "no preset"}, "list \x1b[2J": {2, "no list"},
	} {
		stdout, stderr, status := h.ask(command)
		said, silent := stdout, stderr
		if want.status != 0 {
			said, silent = stderr, stdout
		}
		if status != want.status || !strings.Contains(said, want.text) || silent != "" || strings.Contains(said, "\x1b") {
			t.Errorf("%q gave status %d, %q and %q", command, status, stdout, stderr)
		}
	}
	var result struct{ Lanes []struct{ Method string } }
	if stdout, _, _ := h.ask("run --json cubic"); json.Unmarshal([]byte(stdout), &result) != nil || len(result.Lanes) != 5 {
		t.Errorf("not the run's JSON: %s", stdout)
	}
}

func TestNoForwardingAgentOrSubsystem(t *testing.T) {
	t.Parallel()
	h := serve(t, Config{})
	client := h.dial()
	session := must(client.NewSession())(t)
	_, local := client.Dial("tcp", h.address)
	_, remote := client.Listen("tcp", "127.0.0.1:0")
	for what, err := range map[string]error{
		"local forwarding": local, "remote forwarding": remote, "an agent": agent.RequestAgentForwarding(session),
		"SFTP": session.RequestSubsystem("sftp"), "a long variable": session.Setenv("A", strings.Repeat("a", requestBytes)),
	} {
		if err == nil {
			t.Errorf("%s was allowed", what)
		}
	}
	for i := range variablesPerChannel {
		if err := session.Setenv("A", "a"); (err == nil) != (i+1 < variablesPerChannel) { // the long one counted
			t.Fatalf("variable %d: %v", i+2, err)
		}
	}
}

func TestAVisitorReachesNoFile(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "d.csv")
	must(0, os.WriteFile(file, []byte("1,2\n3,4\n5,7\n"), 0o600))(t)
	v := serve(t, Config{}).visit("", 120, 40).see("gradient norm")
	v.press("E").see("No file can be written")
	v.press("eproblem.name").see("problem.name,")
	v.press("\rleast-squares\r").see("problem.data,").press(file + "\r").see("files cannot be read here")
	v.press("\x1b[H").see("lane.1.method,").press("\x1b[27u\x1b[27uBw").see("Your scenario").press("\x03")
	if v.leave(); !strings.Contains(string(v.tail), `"noise.b" = 2`) {
		t.Errorf("the scenario was not printed on exit: %q", v.tail)
	}

	s := must(presets.Parse("s", strings.NewReader(fmt.Sprintf("format = 1\n[problem]\nname = 'least-squares'\ndata = '%s'\n[[lane]]\nmethod = 'sgd'", file))))(t)
	if _, err := New(t.Context(), Config{Scenarios: []*presets.Scenario{s}}); err == nil {
		t.Error("a scenario with a data file was served")
	}
}

func TestScenarioLimits(t *testing.T) {
	t.Parallel()
	h := serve(t, Config{})
	for _, s := range presets.Presets() {
		must(h.builder.Build(t.Context(), s, nil))(t)
	}
	phase := must(presets.Preset("phase-retrieval"))(t)
	for _, typed := range []string{"iterations=1e7", "trials=257", "problem.dim=257", "problem.measurements=1e5", "lane.3.batch=1e7"} {
		if err := h.builder.Check(must(phase.With(must(presets.ParseAssignment(typed))(t)))(t)); err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("%s: %v", typed, err)
		}
	}
	h.visit("", 120, 40).see("gradient norm").press("etrials").see("trials,").press(" 4096\r").see("past the limit of 256")
}

func TestAVisitorsRunAndStudyShareOneMemoryLimit(t *testing.T) {
	t.Parallel()
	h := serve(t, Config{})
	for _, s := range presets.Presets() {
		run, snapshot := must(h.builder.Build(t.Context(), s, nil))(t).Plan.Memory()
		must(h.builder.Beside(run+snapshot+checkpointMemory).Build(t.Context(), s, nil))(t)
	}
	large := must(presets.Parse("large.toml", strings.NewReader(`format = 1
		trials = 256
		problem = { name = "cosh", dim = 256 }
		lane = [{ method = "adam" }, { method = "nstorm" }]`)))(t)
	serve(t, Config{Scenarios: []*presets.Scenario{large}}).visit("", 160, 45).see("gradient norm").press("R").see("the run on screen leaves")
}

func TestSeats(t *testing.T) {
	t.Parallel()
	for _, c := range []Config{{MaxSessions: 2}, {MaxPerAddress: 2}} {
		h := serve(t, c)
		first := h.visit("", 80, 24).see("gradient norm")
		h.visit("", 80, 24).see("gradient norm")
		if _, stderr, status := h.ask("list"); status != 1 || !strings.Contains(stderr, "every seat is taken") {
			t.Errorf("a third visitor got status %d and %q", status, stderr)
		}
		first.press("q").leave()
		if _, stderr, status := h.ask("list"); status != 0 {
			t.Errorf("the freed seat was refused: %s", stderr)
		}
	}
}

func TestEachAddressHasItsOwnCount(t *testing.T) {
	seats := tally{most: 3, mostEach: 2}
	for i, c := range []struct {
		host byte
		ok   bool
	}{{1, true}, {1, true}, {1, false}, {2, true}, {3, false}} {
		if _, ok := seats.take(&net.TCPAddr{IP: net.IPv4(127, 0, 0, c.host), Port: 1000 + i}); ok != c.ok {
			t.Errorf("visitor %d: %v", i+1, ok)
		}
	}
}

func TestChannelsAreCapped(t *testing.T) {
	t.Parallel()
	client := serve(t, Config{}).dial()
	for i := range channelsPerConnection + 2 {
		if _, err := client.NewSession(); (err == nil) != (i < channelsPerConnection) {
			t.Errorf("channel %d: %v", i+1, err)
		}
	}
}

func TestIdleConnectionsLockNobodyOut(t *testing.T) {
	t.Parallel()
	const room = 4
	h := serve(t, Config{MaxSessions: 2}, func(s *Server) { s.lobby.most = room })
	seated, oldest := h.visit("", 80, 24).see("gradient norm"), h.dial()
	for range 2 * room {
		h.dial()
	}
	_ = oldest.Wait()
	h.visit("", 80, 24).see("gradient norm")
	if _, stderr, _ := h.ask("list"); !strings.Contains(stderr, "every seat is taken") {
		t.Errorf("a third visitor was told %q", stderr)
	}
	seated.press("B").see("B 2")
}

func TestTheLobbyDropsTheOldestOfTheBusiestAddress(t *testing.T) {
	l := lobby{most: 3}
	lone, first, second := &connection{host: "a"}, &connection{host: "b"}, &connection{host: "b"}
	for i, step := range []struct{ enters, leaves *connection }{
		{lone, nil}, {first, nil}, {second, nil}, {&connection{host: "b"}, first}, {&connection{host: "c"}, second}, {&connection{host: "d"}, lone},
	} {
		if got := l.enter(step.enters); got != step.leaves {
			t.Errorf("connection %d drove out %+v", i+1, got)
		}
	}
}

func TestConnectionsWithNoSessionAreClosed(t *testing.T) {
	t.Parallel()
	h := serve(t, Config{}, func(s *Server) { s.timeouts.handshake = 2 * time.Second })
	v := h.visit("", 80, 24).see("gradient norm")
	silent, lingering := h.connect(), h.dial()
	must(0, silent.SetDeadline(time.Now().Add(patience)))(t)
	must(io.Copy(io.Discard, silent))(t)
	_ = lingering.Wait()
	v.press("?").see("pause and resume")
}

func TestAuthorizedKeys(t *testing.T) {
	t.Parallel()
	known, path := newKey(t), filepath.Join(t.TempDir(), "keys")
	line := strings.TrimSpace(string(gossh.MarshalAuthorizedKey(known.PublicKey())))
	expired := &gossh.Certificate{Key: known.PublicKey(), CertType: gossh.UserCert, ValidPrincipals: []string{"student"}, ValidBefore: 1}
	must(0, expired.SignCert(rand.Reader, newKey(t)))(t)
	for content, want := range map[string]string{
		"# nobody\n": "has no keys", line + "\nssh-rsa AAAA": ":2: not a public key", `from="127.0.0.1" ` + line: ":1: options",
		"cert-authority " + line: ":1: options", string(gossh.MarshalAuthorizedKey(expired)): ":1: certificates",
	} {
		must(0, os.WriteFile(path, []byte(content), 0o600))(t)
		if _, err := AuthorizedKeys(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", content, err)
		}
	}
	must(0, os.WriteFile(path, []byte("\ufeff"+line+" ana\r\n\r\n# the class\r\n"), 0o600))(t)
	h := serve(t, Config{AuthorizedKeys: must(AuthorizedKeys(path))(t)})
	for _, keys := range [][]gossh.Signer{nil, {newKey(t)}} {
		if _, err := h.handshake(h.connect(), keys...); err == nil {
			t.Errorf("admitted with %d wrong keys", len(keys))
		}
	}
	h.visitOn(must(h.handshake(h.connect(), newKey(t), known))(t), "", "xterm", 80, 24).see("gradient norm")
}

func TestHostKeyIsMadeOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config", "key")
	first, second := must(HostKey(path))(t), must(HostKey(path))(t)
	if gossh.FingerprintSHA256(first.PublicKey()) != gossh.FingerprintSHA256(second.PublicKey()) {
		t.Error("the key changed")
	}
	if mode := must(os.Stat(path))(t).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("its mode is %v", mode)
	}
}

func TestIdlenessIsMeasuredFromTheLastKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const idle = time.Minute
		v := &visit{Server: &Server{Config: Config{IdleTimeout: idle}}}
		v.ctx, v.end = context.WithCancelCause(t.Context())
		g := v.newGate(func() bool { return false })
		defer g.close()
		after := func(wait time.Duration, msg tea.Msg) (ended bool) {
			time.Sleep(wait)
			synctest.Wait()
			_, ended = g.pass(nil, msg).(tea.QuitMsg)
			return ended
		}
		for _, input := range []tea.Msg{tea.KeyPressMsg{}, tea.MouseClickMsg{}, tea.MouseWheelMsg{}, tea.PasteMsg{}, &worker.Frame{}} {
			if after(idle-time.Second, input) {
				t.Fatalf("it ended before the %T", input)
			}
		}
		if !after(time.Second, tea.KeyPressMsg{}) {
			t.Error("a frame counted as a key")
		}
	})
}

func TestAnIdleVisitorIsToldWhy(t *testing.T) {
	t.Parallel()
	v := serve(t, Config{IdleTimeout: 100 * time.Millisecond}).visit("", 80, 24)
	if status := v.leave(); status != 1 || !strings.Contains(v.stderr.String(), "No key was pressed for 100ms") {
		t.Errorf("status %d, %q", status, &v.stderr)
	}
}

func TestShutdownSaysGoodbye(t *testing.T) {
	t.Parallel()
	h := serve(t, Config{})
	running, paused := h.visit("", 80, 24).see("gradient norm"), h.visit("", 80, 24).press(" ").see("paused")
	h.connect()
	must(0, h.shutDown())(t)
	for _, v := range []*visitor{running, paused} {
		if v.leave(); !strings.Contains(v.stderr.String(), "Goodbye") {
			t.Errorf("no goodbye: %q", &v.stderr)
		}
	}
}

func TestAPanicEndsOneSession(t *testing.T) {
	t.Parallel()
	h := serve(t, Config{}, func(s *Server) { s.Scenarios = []*presets.Scenario{nil} })
	broken := h.visit("", 80, 24) // its explorer meets the nil
	if status := broken.leave(); status != 1 || !strings.Contains(broken.stderr.String(), "hit a fault") {
		t.Errorf("status %d, %q", status, &broken.stderr)
	}
	if _, stderr, status := h.ask("show cubic"); status != 1 || strings.Contains(stderr, "goroutine") { // its handler does
		t.Errorf("status %d, %q", status, stderr)
	}
	if _, _, status := h.ask("list"); status != 0 || strings.Count(h.log.String(), `level=ERROR msg="session failed"`) != 2 {
		t.Errorf("status %d, with the log\n%s", status, &h.log)
	}
}

// A cable is a connection that can stop delivering, without closing.
type cable struct {
	net.Conn
	cut atomic.Bool
}

func (c *cable) Write(p []byte) (int, error) {
	if c.cut.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

func TestALostClientFreesItsSeat(t *testing.T) {
	t.Parallel()
	endless := must(must(presets.Preset("storm-rough"))(t).With(presets.Assignment{Key: "iterations", Value: catalogue.Number(1e6)}))(t)
	h := serve(t, Config{Scenarios: []*presets.Scenario{endless}}, func(s *Server) { s.timeouts.heartbeat, s.timeouts.answer = 100*time.Millisecond, 3*time.Second })
	empty := func() bool { return h.seats.count() == 0 && h.moving.Load() == 0 }
	for how, lose := range map[string]func(*visitor, *cable){
		"closes its connection": func(_ *visitor, c *cable) { _ = c.Close() },
		"closes its channel":    func(v *visitor, _ *cable) { _ = v.session.Close() },
		"falls silent":          func(_ *visitor, c *cable) { c.cut.Store(true) },
	} {
		c := &cable{Conn: h.connect()}
		lose(h.visitOn(must(h.handshake(c))(t), "cubic", "xterm", 80, 24).see("gradient norm"), c)
		eventually(t, "the seat of a client that "+how+" is freed", empty)
	}
	session := must(h.dial().NewSession())(t)
	must(0, session.Start("run storm-rough"))(t)
	eventually(t, "the run starts", func() bool { return h.seats.count() == 1 })
	_ = session.Close()
	eventually(t, "a run that nobody waits for ends", func() bool { return strings.Count(h.log.String(), "the client has gone") == 4 })
}

func TestAStalledClientBlocksNobody(t *testing.T) {
	t.Parallel()
	h := serve(t, Config{}, func(s *Server) { s.timeouts.stall = time.Second })
	stalled := must(h.dial().NewSession())(t)
	must(stalled.StdoutPipe())(t) // and never read
	keys := must(stalled.StdinPipe())(t)
	must(0, stalled.RequestPty("xterm-256color", tallest, widest, nil))(t)
	must(0, stalled.Start("rosenbrock"))(t)
	other := h.visit("", 80, 24).see("gradient norm")
	for presses := 0; !strings.Contains(h.log.String(), errStalled.Error()); presses++ {
		if presses > 3000 {
			t.Fatalf("it was never cut off:\n%s", &h.log)
		}
		_, _ = keys.Write([]byte("l")) // each repaints the whole window
		time.Sleep(30 * time.Millisecond)
	}
	other.press("?").see("pause and resume")
}

func TestFrameRateAdapts(t *testing.T) {
	for moving, want := range map[int]time.Duration{1: 40, 8: 40, 20: 100, 50: 200, 500: 200} {
		if got := frameInterval(moving, 2); got != want*time.Millisecond {
			t.Errorf("%d runs: %v", moving, got)
		}
	}
}
