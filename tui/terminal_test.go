package tui

import (
	"flag"
	"image/color"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/vt"

	"driftscope/presets"
	"driftscope/tui/worker"
)

var update = flag.Bool("update", false, "rewrite the golden screens and docs/keys.md")

// patience only bounds a test that is going to fail.
const patience = 20 * time.Second

// A terminal runs the real model in a real program, and emulates its screen.
type terminal struct {
	t       *testing.T
	model   *Model
	worker  *worker.Worker
	program *tea.Program
	input   io.Writer
	ended   chan struct{}

	mu       sync.Mutex
	emulator *vt.Emulator
}

type setup struct {
	Options
	width, height int // 80×24 if zero
	light         bool
	forkable      func(*presets.Scenario) bool
	profile       colorprofile.Profile // 256 colours if zero
	program       []tea.ProgramOption
}

func parse(t testing.TB, toml string) *presets.Scenario {
	t.Helper()
	s, err := presets.Parse("test.toml", strings.NewReader(toml))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// play starts an explorer on a scenario, at 80×24.
func play(t *testing.T, toml string) *terminal { return start(t, setup{}, toml) }

// start starts an explorer on the setup's scenarios and those given as text.
func start(t *testing.T, s setup, tomls ...string) *terminal {
	t.Helper()
	for _, toml := range tomls {
		s.Scenarios = append(s.Scenarios, parse(t, toml))
	}
	if s.width == 0 {
		s.width, s.height = 80, 24
	}
	if s.profile == 0 {
		s.profile = colorprofile.ANSI256
	}
	s.Worker = worker.Start(t.Context(), worker.Options{Forkable: s.forkable})
	keys, input, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{
		t: t, model: New(t.Context(), s.Options), worker: s.Worker, input: input,
		emulator: vt.NewEmulator(s.width, s.height), ended: make(chan struct{}),
	}
	if s.light {
		term.emulator.SetBackgroundColor(color.White)
	}
	_, _ = term.Write([]byte("\x1b[20h")) // a line feed returns the carriage, as on a tty
	term.program = tea.NewProgram(term.model, append(s.program, tea.WithInput(keys), tea.WithOutput(term), tea.WithoutSignals(),
		tea.WithWindowSize(s.width, s.height), tea.WithColorProfile(s.profile), tea.WithEnvironment([]string{"TERM=xterm-256color"}))...)
	go func() { _, _ = io.Copy(input, term.emulator) }() // the emulator's answers
	go func() {
		defer close(term.ended)
		if _, err := term.program.Run(); err != nil {
			t.Errorf("the program failed: %v", err)
		}
	}()
	t.Cleanup(func() {
		term.program.Quit()
		<-term.ended
		term.worker.Close()
		if err := term.worker.Err(); err != nil {
			t.Error(err)
		}
		if pipe, ok := term.emulator.InputPipe().(io.Closer); ok {
			_ = pipe.Close()
		}
		_, _ = input.Close(), keys.Close()
	})
	return term
}

func (term *terminal) Write(p []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.emulator.Write(p)
}

var namedKeys = map[string]tea.Key{
	"space": {Code: tea.KeySpace, Text: " "}, "enter": {Code: tea.KeyEnter}, "esc": {Code: tea.KeyEscape},
	"tab": {Code: tea.KeyTab}, "shift+tab": {Code: tea.KeyTab, Mod: tea.ModShift}, "backspace": {Code: tea.KeyBackspace},
	"up": {Code: tea.KeyUp}, "down": {Code: tea.KeyDown}, "left": {Code: tea.KeyLeft}, "right": {Code: tea.KeyRight},
	"shift+left": {Code: tea.KeyLeft, Mod: tea.ModShift}, "shift+right": {Code: tea.KeyRight, Mod: tea.ModShift},
	"home": {Code: tea.KeyHome}, "end": {Code: tea.KeyEnd}, "pgup": {Code: tea.KeyPgUp}, "pgdown": {Code: tea.KeyPgDown},
	"delete": {Code: tea.KeyDelete}, "ctrl+r": {Code: 'r', Mod: tea.ModCtrl},
	"ctrl+c": {Code: 'c', Mod: tea.ModCtrl}, "ctrl+u": {Code: 'u', Mod: tea.ModCtrl},
}

func keyNamed(name string) tea.KeyPressMsg {
	if key, ok := namedKeys[name]; ok {
		return tea.KeyPressMsg(key)
	}
	return tea.KeyPressMsg{Code: []rune(name)[0], Text: name}
}

// press presses keys by their names in the key table.
func (term *terminal) press(names ...string) *terminal {
	for _, name := range names {
		term.program.Send(keyNamed(name))
	}
	return term
}

// enter types words, one key a character.
func (term *terminal) enter(words string) *terminal { return term.press(strings.Split(words, "")...) }

// send sends bytes as a keyboard or a mouse would.
func (term *terminal) send(raw string) *terminal {
	if _, err := io.WriteString(term.input, raw); err != nil {
		term.t.Fatal(err)
	}
	return term
}

func (term *terminal) resize(width, height int) *terminal {
	term.mu.Lock()
	term.emulator.Resize(width, height)
	term.mu.Unlock()
	term.program.Send(tea.WindowSizeMsg{Width: width, Height: height})
	return term
}

var trailingSpaces = regexp.MustCompile(`(?m) +$`)

// screen is the text on the terminal.
func (term *terminal) screen() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return trailingSpaces.ReplaceAllString(term.emulator.String(), "") + "\n"
}

// styled is the screen with its colours.
func (term *terminal) styled() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.emulator.Render()
}

func (term *terminal) until(what string, holds func(screen string) bool) *terminal {
	term.t.Helper()
	for deadline := time.Now().Add(patience); !holds(term.screen()); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			term.t.Fatalf("the screen never showed %s:\n%s", what, term.screen())
		}
	}
	return term
}

// see waits until the screen matches each regular expression.
func (term *terminal) see(patterns ...string) *terminal {
	term.t.Helper()
	for _, pattern := range patterns {
		term.until(pattern, regexp.MustCompile(pattern).MatchString)
	}
	return term
}

// lose waits until the screen does not match a regular expression.
func (term *terminal) lose(pattern string) *terminal {
	term.t.Helper()
	re := regexp.MustCompile(pattern)
	return term.until("the last of "+pattern, func(screen string) bool { return !re.MatchString(screen) })
}

// golden waits until the screen is testdata/NAME.txt. With -update it writes that file instead.
func (term *terminal) golden(name string) *terminal {
	term.t.Helper()
	path := filepath.Join("testdata", name+".txt")
	if *update {
		for last := ""; last != term.screen(); time.Sleep(500 * time.Millisecond) {
			last = term.screen()
		}
		if err := os.WriteFile(path, []byte(term.screen()), 0o644); err != nil {
			term.t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		term.t.Fatal(err)
	}
	return term.until(path+"\n"+string(want)+"but", func(screen string) bool { return screen == string(want) })
}

// atBothSizes runs a test at the two sizes of the golden screens; size is for their names.
func atBothSizes(t *testing.T, test func(t *testing.T, s setup, size string)) {
	for size, s := range map[string]setup{"80x24": {width: 80, height: 24}, "160x45": {width: 160, height: 45}} {
		t.Run(size, func(t *testing.T) {
			t.Parallel()
			test(t, s, size)
		})
	}
}
