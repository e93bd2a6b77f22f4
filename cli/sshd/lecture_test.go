package sshd

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"driftscope/presets"
	"driftscope/tui"
	"driftscope/tui/worker"
)

// A presenter is the host's explorer, set up as serve --present does.
type presenter struct {
	tea.Model
	t       testing.TB
	program *tea.Program
	shown   atomic.Pointer[string]
}

func lecture(t testing.TB, c Config, s *presets.Scenario, adjust ...func(*Server)) (*host, *presenter) {
	c.Lecture, c.Scenarios = tui.NewLecture(), []*presets.Scenario{s}
	c.Lecture.Invitation = "ssh lectern"
	h := serve(t, c, adjust...)
	ctx, stop := context.WithCancel(context.Background())
	w := worker.Start(ctx, worker.Options{Forkable: h.Admits})
	p := &presenter{t: t, Model: tui.New(ctx, tui.Options{Worker: w, Scenarios: c.Scenarios, Present: c.Lecture})}
	p.shown.Store(new(""))
	p.program = tea.NewProgram(p, tea.WithInput(nil), tea.WithOutput(io.Discard), tea.WithWindowSize(140, 40), tea.WithoutSignalHandler())
	ended := make(chan error)
	go func() { _, err := p.program.Run(); ended <- err }()
	t.Cleanup(func() { stop(); must(0, <-ended)(t) })
	return h, p.see("Join with ssh lectern", "gradient norm")
}

func (p *presenter) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	_, cmd := p.Model.Update(msg)
	return p, cmd
}

func (p *presenter) View() tea.View {
	view := p.Model.View()
	p.shown.Store(&view.Content)
	return view
}

func (p *presenter) press(keys string) *presenter {
	for _, key := range keys {
		msg := tea.KeyPressMsg{Code: key, Text: string(key)}
		if key == tea.KeyEnter || key == tea.KeyEscape {
			msg.Text = ""
		}
		p.program.Send(msg)
	}
	return p
}

func (p *presenter) screen() string { return ansi.Strip(*p.shown.Load()) }

func (p *presenter) see(words ...string) *presenter {
	p.t.Helper()
	for _, w := range words {
		eventually(p.t, "the presenter sees "+w, func() bool { return strings.Contains(p.screen(), w) })
	}
	return p
}

// resting is a preset that waits for a key at iteration 40.
func resting(t testing.TB, name string) *presets.Scenario {
	return must(must(presets.Preset(name))(t).WithEvents(presets.Event{At: 40, Pause: true}))(t)
}

func TestFollowersSeeThePresentersRunAtTheirOwnSize(t *testing.T) {
	t.Parallel()
	h, p := lecture(t, Config{}, resting(t, "cubic"))
	class := []*visitor{h.visit("", 80, 24), h.visit("", 80, 24), h.visit("--ascii", 150, 44)}
	p.see("3 following", "press a key")
	for _, step := range []struct{ keys, shows string }{
		{"", `following[^\n]*\n\S* +\S* +40 / `},
		{"CMind the drift.\r", "Mind the drift"},
		{"x", "oracle calls"},
		{"l", `landscape f\(x\)`},
		{"t", "(?i)rate|condition"},
		{"tB", `B 1 (→|->?|>) 2`},
	} {
		p.press(step.keys)
		for _, v := range class {
			v.see(step.shows)
		}
	}
	p.program.Send(tea.KeyPressMsg{Code: tea.KeyHome})
	class[0].see("looking back", `^(.*\n){23}.*F your own copy`)
	if screen := class[2].see("looking back").screen(); strings.ContainsFunc(screen, func(r rune) bool { return r > 127 }) || strings.Contains(screen, "lectern") {
		t.Errorf("the follower in ASCII sees\n%s", screen)
	}
	class[0].press("q").leave()
	p.see("2 following")
}

func TestAChangeDetachesItsVisitorAlone(t *testing.T) {
	t.Parallel()
	h, p := lecture(t, Config{}, resting(t, "cubic"))
	p.see("press a key").press("x")
	bold, quiet := h.visit("", 120, 30).see("oracle calls"), h.visit("", 120, 30).see("oracle calls")
	bold.press("G").see("on your own", "40  G 0.5 → 1", "oracle calls")
	p.see("1 following, 1 on their own").press("B").see("B 1 → 2")
	if screen := quiet.see("B 1 → 2").screen() + p.screen(); strings.Contains(screen, "G 0.5 → 1") || strings.Contains(bold.screen(), "B 1 → 2") {
		t.Errorf("a change crossed over:\n%s\n%s", screen, bold.screen())
	}
	bold.press("F").see("following", "B 1 → 2")
	p.see("2 following")
	bold.press("Fu").see("on your own", "G 0.5 → 1") // their earlier copy is not lost
}

func TestTheHostsDataCanBeFollowedButNotForked(t *testing.T) {
	t.Parallel()
	data := filepath.Join(t.TempDir(), "rows.csv")
	must(0, os.WriteFile(data, []byte("a,b,y\n1,2,3.5\n2,1,0.5\n4,4,1.5\n"), 0o600))(t)
	source := "[problem]\nname = 'least-squares'\ndata = '" + data + "'\n[[lane]]\nmethod = 'sgd'\n"
	h, p := lecture(t, Config{}, must(presets.Parse("private", strings.NewReader(source)))(t))
	v := h.visit("", 120, 30).see("following", "least-squares").press("B").see("followed, but not copied")
	p.see("1 following")
	if stdout, _, status := h.ask("show private"); status != 2 || stdout != "" {
		t.Errorf("status %d, with %s", status, stdout)
	}
	v.press("pcubic\r").see("on your own", "power")
}

func TestAFollowerIsNeverIdleAndAStalledOneHoldsUpNobody(t *testing.T) {
	t.Parallel()
	h, p := lecture(t, Config{IdleTimeout: time.Second}, resting(t, "cubic"), func(s *Server) { s.timeouts.stall = time.Hour })
	stalled := h.visit("", 320, 100).see("gradient norm")
	stalled.mu.Lock()
	defer stalled.mu.Unlock()
	v := h.visit("", 80, 24).see("following")
	time.Sleep(1200 * time.Millisecond)
	p.see("2 following").press("B")
	v.see("B 1 → 2").press("F")
	if v.leave(); !strings.Contains(v.stderr.String(), "No key was pressed") {
		t.Errorf("on their own, they were told %q", &v.stderr)
	}
}

// hostsFile loads a scenario by its absolute path, from a folder that also holds rows.csv.
func hostsFile(t *testing.T, source string) *presets.Scenario {
	folder := filepath.Join(t.TempDir(), "secret")
	must(0, os.Mkdir(folder, 0o700))(t)
	must(0, os.WriteFile(filepath.Join(folder, "rows.csv"), []byte("a,b,y\n1,2,3.5\n2,1,0.5\n4,4,1.5\n"), 0o600))(t)
	must(0, os.WriteFile(filepath.Join(folder, "talk.toml"), []byte(source), 0o600))(t)
	return must(presets.Load(filepath.Join(folder, "talk.toml")))(t)
}

func TestAFollowerSeesAPathAsItWasWritten(t *testing.T) {
	t.Parallel()
	h, p := lecture(t, Config{}, hostsFile(t, "[problem]\nname = 'least-squares'\ndata = 'rows.csv'\n[[lane]]\nmethod = 'sgd'\n"))
	v := h.visit("", 200, 60).see("following")
	p.press("e")
	v.see(`data\s+rows\.csv`)
}

func TestAVisitorIsNotShownTheHostsComments(t *testing.T) {
	t.Parallel()
	s := hostsFile(t, "# the exam's answer\n[problem]\nname = 'cosh'\n[[lane]]\nmethod = 'sgd'\n")
	if stdout, _, _ := serve(t, Config{Scenarios: []*presets.Scenario{s}}).ask("show talk"); !strings.Contains(stdout, "cosh") || strings.Contains(stdout, "exam") {
		t.Errorf("it showed\n%s", stdout)
	}
}
