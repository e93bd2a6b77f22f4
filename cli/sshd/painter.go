package sshd

import (
	"bytes"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// A painter draws a model in place of bubbletea's renderer, which keeps megabytes of cells for each
// terminal and takes longer over a frame than the model does. This one keeps the last view's text
// alone, and sends the cells that differ. It moves the cursor only by address, so no system's way
// with line feeds concerns it.
type painter struct {
	tea.Model
	profile colorprofile.Profile

	mu    sync.Mutex
	out   io.Writer
	shown string // "" while the terminal shows nothing of ours
	mouse bool
}

const (
	enterScreen = ansi.SetModeAltScreenSaveCursor + ansi.ResetModeTextCursorEnable + ansi.ResetModeAutoWrap + ansi.SetModeBracketedPaste
	leaveScreen = mouseOff + ansi.ResetModeBracketedPaste + ansi.SetModeAutoWrap + ansi.SetModeTextCursorEnable + ansi.ResetModeAltScreenSaveCursor
	mouseOn     = ansi.SetModeMouseButtonEvent + ansi.SetModeMouseExtSgr
	mouseOff    = ansi.ResetModeMouseButtonEvent + ansi.ResetModeMouseExtSgr
)

// program returns one that runs the painter's model.
func (p *painter) program(options ...tea.ProgramOption) *tea.Program {
	const queriesPerSecond = 10 // bubbletea's ticks have nothing else to send
	return tea.NewProgram(p, append(options, tea.WithoutRenderer(), tea.WithOutput(p), tea.WithColorProfile(p.profile), tea.WithFPS(queriesPerSecond))...)
}

// takeOver readies the terminal. Calling giveBack leaves it as it was found.
func (p *painter) takeOver() (giveBack func()) {
	_, _ = io.WriteString(p, enterScreen) // a write that fails ends the visit
	return func() { _, _ = io.WriteString(p, leaveScreen) }
}

// Write keeps bubbletea's queries from landing inside a frame.
func (p *painter) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.out.Write(b)
}

// Update implements [tea.Model].
func (p *painter) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if _, resized := msg.(tea.WindowSizeMsg); resized {
		p.shown = ""
	}
	var cmd tea.Cmd
	p.Model, cmd = p.Model.Update(msg)
	return p, cmd
}

// View implements [tea.Model], by painting.
func (p *painter) View() tea.View {
	view := p.Model.View()
	d := differs.Get().(*differ)
	defer differs.Put(d)
	d.Reset()
	if mouse := view.MouseMode != tea.MouseModeNone; mouse != p.mouse {
		p.mouse = mouse
		d.WriteString(map[bool]string{true: mouseOn, false: mouseOff}[mouse])
	}
	d.screen(p.shown, view.Content, p.profile)
	if p.shown = view.Content; d.Len() > 0 {
		_, _ = p.Write(d.Bytes())
	}
	return tea.View{}
}

// A differ writes what turns one screen into another.
type differ struct {
	bytes.Buffer
	old, new []cell
	ink      string // in force on the terminal
	profile  colorprofile.Profile
}

// A cell's ink is the styling sequences since the last reset.
type cell struct {
	glyph rune
	ink   string
}

var (
	differs = sync.Pool{New: func() any { return new(differ) }}
	blank   = cell{glyph: ' '}
)

func (d *differ) screen(old, next string, profile colorprofile.Profile) {
	if old == next {
		return
	}
	if d.profile = profile; old == "" {
		d.WriteString(ansi.EraseEntireScreen)
	}
	for row := 1; old != "" || next != ""; row++ {
		var was, is string
		was, old, _ = strings.Cut(old, "\n")
		is, next, _ = strings.Cut(next, "\n")
		if was != is {
			d.line(row, was, is)
		}
	}
	d.setInk("")
}

func (d *differ) line(row int, was, is string) {
	var wasNarrow, isNarrow bool
	d.old, wasNarrow = cellsOf(d.old[:0], was)
	d.new, isNarrow = cellsOf(d.new[:0], is)
	if !wasNarrow || !isNarrow { // terminals disagree on where such a line's cells lie
		d.setInk("")
		d.WriteString(ansi.CursorPosition(1, row) + ansi.EraseLineRight)
		d.put(d.new)
		return
	}
	const bridge = 4 // so many cells cost less to write again than to skip
	at := -1         // the cursor's column, once it is on this row
	moveTo := func(x int) {
		switch {
		case at < 0:
			d.WriteString(ansi.CursorPosition(x+1, row))
		case x-at > bridge:
			d.WriteString(ansi.CursorForward(x - at))
		default:
			d.put(d.new[at:x])
		}
	}
	for x, c := range d.new {
		if x < len(d.old) && c == d.old[x] || x >= len(d.old) && c == blank {
			continue
		}
		moveTo(x)
		d.put(d.new[x : x+1])
		at = x + 1
	}
	if len(d.old) > len(d.new) {
		moveTo(len(d.new))
		d.setInk("")
		d.WriteString(ansi.EraseLineRight)
	}
}

func (d *differ) put(cells []cell) {
	for _, c := range cells {
		d.setInk(c.ink)
		d.WriteRune(c.glyph)
	}
}

func (d *differ) setInk(ink string) {
	if ink == d.ink {
		return
	}
	if d.ink != "" {
		d.WriteString(ansi.ResetStyle)
	}
	if d.ink = ink; d.profile >= colorprofile.ANSI256 { // the theme asks for no more
		d.WriteString(ink)
	} else {
		_, _ = (&colorprofile.Writer{Forward: d, Profile: d.profile}).WriteString(ink)
	}
}

// cellsOf appends a line's runes, and reports whether each takes one cell on any terminal. The only
// escape sequences in a view are those of styling.
func cellsOf(cells []cell, line string) (_ []cell, narrow bool) {
	ink, narrow, isNarrow := "", true, narrowRunes()
	for line != "" {
		if end := 0; line[0] == ansi.ESC {
			if end = strings.IndexByte(line, 'm') + 1; end == 0 {
				break
			}
			if sequence := line[:end]; sequence == ansi.ResetStyle || sequence == "\x1b[0m" {
				ink = ""
			} else {
				ink += sequence
			}
			line = line[end:]
			continue
		}
		r, size := utf8.DecodeRuneInString(line)
		cells, line = append(cells, cell{r, ink}), line[size:]
		narrow = narrow && int(r) < len(isNarrow) && isNarrow[r]
	}
	return cells, narrow
}

// narrowRunes covers the alphabets and symbols up to the end of braille.
var narrowRunes = sync.OnceValue(func() []bool {
	narrow := make([]bool, 0x2900)
	for r := range narrow {
		narrow[r] = ansi.StringWidth("a"+string(rune(r))+"a") == 3
	}
	return narrow
})
