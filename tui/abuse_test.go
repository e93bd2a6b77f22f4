package tui

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"driftscope/internal/render/text"
	"driftscope/presets"
	"driftscope/tui/worker"
)

var (
	presses   = flag.Int("presses", 600, "how many random keys, clicks and resizes to try")
	pressSeed = flag.Uint64("presses.seed", 1, "their seed")
)

// rested returns a model that has been shown a scenario's run up to its first rest, with no program around it.
func rested(t testing.TB, options Options, s *presets.Scenario) *Model {
	options.Worker, options.Scenarios = worker.Start(t.Context(), worker.Options{}), []*presets.Scenario{s}
	t.Cleanup(options.Worker.Close)
	m := New(t.Context(), options)
	m.Init()
	for m.scene.Frame.Status < worker.Paused {
		m.Update(m.nextFrame()())
	}
	return m
}

// deliver sends a message, and then those that its commands lead to.
func deliver(m *Model, msg tea.Msg) {
	if batch, ok := msg.(tea.BatchMsg); ok {
		for _, cmd := range slices.Backward(batch) { // a sweep runs before it is listened to
			if cmd != nil {
				deliver(m, cmd())
			}
		}
	} else if _, cmd := m.Update(msg); cmd != nil {
		deliver(m, cmd())
	}
}

var styles = regexp.MustCompile("\x1b\\[[0-9;]*m")

// flaw says what is wrong with the model's screen, if anything.
func flaw(m *Model) string {
	screen := m.View().Content
	lines := strings.Split(screen, "\n")
	if len(lines) > max(m.height, 1) {
		return "more lines than the window"
	}
	for _, line := range lines {
		if text.Width(line) > m.width {
			return "a line wider than the window: " + line
		}
		if strings.ContainsFunc(styles.ReplaceAllString(line, ""), func(r rune) bool {
			return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || (m.options.ASCII && r > unicode.MaxASCII)
		}) {
			return "a forbidden character: " + line
		}
	}
	return ""
}

// hostile has eight lanes, and text that is wide, long, and full of escape sequences.
var hostile = func() string {
	const words = `勾配👩‍🔬é\u001b[2J\u001b]0;title\u0007\u001b[41m\u009b6n\u202e\r\n\t`
	toml := strings.NewReplacer("A small race", strings.Repeat(words, 9), "Three methods", words, "2000", "200").Replace(race)
	for _, method := range []string{"adam", "spider", "storm-plus", "page", "storm"} {
		toml += "[[lane]]\nmethod = \"" + method + "\"\nlabel = \"" + method + strings.Repeat(words, 2) + "\"\n"
	}
	return toml + "[view]\nseconds = 0.001\n[[event]]\nat = 9\nset = { \"lane.1.step\" = 50 }\nsay = \"" + strings.Repeat(words, 20) + "\"\n"
}()

func TestEverySizeFitsAndTextStaysText(t *testing.T) {
	t.Parallel()
	for _, ascii := range []bool{false, true} {
		m := rested(t, Options{ASCII: ascii}, parse(t, hostile))
		if !m.scene.Ready() {
			t.Fatal(m.scene.Frame.Notice.Text)
		}
		for _, keys := range []string{"shift+tab", "3 4 7 8 9 left", "?", "w", "t", "e down down down down down down down down enter", "esc esc p", "esc R", "esc H", "right v", "esc I", "esc W", "esc :", "esc", "l", "o", "m", "勾 backspace", "esc t n"} {
			for _, key := range strings.Fields(keys) {
				deliver(m, keyNamed(key))
				for m.queue.then != nil {
					m.Update(m.nextFrame()())
				}
			}
			for _, size := range [][2]int{
				{0, 0}, {1, 200}, {2, 24}, {13, 1}, {500, 0}, {47, 16}, {48, 15}, {48, 16}, {48, 200}, {49, 17}, {49, 45},
				{63, 16}, {63, 30}, {80, 17}, {80, 24}, {80, 45}, {121, 16}, {121, 30}, {160, 24}, {500, 16}, {320, 100}, {160, 45},
			} {
				m.Update(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
				if flaw := flaw(m); flaw != "" || strings.Contains(m.View().Content, "\x1b[41m") {
					t.Fatalf("after %q at %d×%d: %q", keys, size[0], size[1], flaw)
				}
			}
		}
	}
}

// TestRandomUse drives a real program, and checks the screen after every message.
func TestRandomUse(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(*pressSeed, 0))
	keys := []string{"esc", "esc", "esc", "esc", "enter", "backspace", "y", "0", "é", "勾"}
	for _, g := range keyTable() {
		for _, b := range g.bindings {
			keys = append(keys, b.keys...)
		}
	}
	options := Options{Save: (&disk{files: map[string]string{}}).save, Loop: true}
	filter := tea.WithFilter(func(model tea.Model, msg tea.Msg) tea.Msg {
		if m, ok := model.(*Model); ok && !t.Failed() {
			if flaw := flaw(m); flaw != "" {
				t.Errorf("at %d×%d: %q", m.width, m.height, flaw)
			}
		}
		if key, ok := msg.(tea.KeyPressMsg); ok && key.String() == "q" {
			return nil
		}
		if typedAhead, asked := msg.(chan int); asked {
			typedAhead <- len(model.(*Model).queue.typed)
			return nil
		}
		return msg
	})
	term := start(t, setup{Options: options, program: []tea.ProgramOption{filter}}, halted, hostile).see("press a key")
	for range *presses {
		switch n := random.IntN(100); {
		case n < 4:
			term.resize(1+random.IntN(170), 1+random.IntN(50))
		case n < 10:
			term.program.Send(tea.MouseClickMsg{X: random.IntN(170), Y: random.IntN(50), Button: tea.MouseButton(random.IntN(6))})
		default:
			term.press(keys[random.IntN(len(keys))])
		}
	}
	for typedAhead := make(chan int, 1); ; time.Sleep(time.Millisecond) { // a full queue would drop the last keys
		term.program.Send(typedAhead)
		if <-typedAhead < mostTypedAhead/2 {
			break
		}
	}
	term.resize(80, 24).press("esc", "esc", "esc", "esc", "?").see("Start here")
}

func TestNothingTicksAtRest(t *testing.T) {
	for _, toml := range []string{quick, strings.Replace(halted, "say =", "# say =", 1)} {
		m := rested(t, Options{}, parse(t, toml))
		for _, msg := range []tea.Msg{tea.WindowSizeMsg{Width: 80, Height: 24}, keyNamed("left"), keyNamed("tab"), keyNamed("?")} {
			if _, cmd := m.Update(msg); cmd != nil {
				t.Errorf("%v left a command to run", msg)
			}
		}
	}
}
