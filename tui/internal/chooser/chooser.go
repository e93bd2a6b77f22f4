// Package chooser is the list of methods, schedules or noises beside the charts. The run shows
// whichever is chosen.
package chooser

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"driftscope/internal/render/text"
	"driftscope/presets"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/scene"
	"driftscope/tui/internal/theme"
	"driftscope/tui/worker"
)

// A Kind is what a chooser lists.
type Kind struct {
	Noun           string
	Next, Previous string // the keys that go on to the nearest choice that can run
	OfLane         bool
}

// A Chooser is a panel on one of the worker's menus. The worker keeps the place in the list, so that
// keys typed ahead of the screen count all the same.
type Chooser struct {
	Kind
	scene  *scene.Scene
	worker *worker.Worker
	ticket worker.Ticket
	close  func()

	menu          *worker.Menu // nil until a frame has it
	shown         []int        // the choices that pass the filter
	filter        textinput.Model
	filtering     bool
	list          panel.List
	width, height int
}

var _ panel.Panel = (*Chooser)(nil)

// New returns the chooser of the menu that was opened with this ticket. It calls close when it is done.
func New(s *scene.Scene, w *worker.Worker, kind Kind, ticket worker.Ticket, close func()) *Chooser {
	c := &Chooser{Kind: kind, scene: s, worker: w, ticket: ticket, close: close, filter: theme.Input()}
	c.filter.CharLimit = 40
	return c
}

// Place implements [panel.Panel].
func (*Chooser) Place() panel.Place { return panel.Side }

// SetSize implements [panel.Panel].
func (c *Chooser) SetSize(width, height int) { c.width, c.height = width-len(" |"), height }

// Takes implements [panel.Panel].
func (c *Chooser) Takes(key tea.KeyPressMsg) bool {
	editing := c.filtering && (key.Text != "" || slices.Contains([]string{"backspace", "delete", "ctrl+u", "ctrl+w"}, key.String()))
	return editing || slices.Contains([]string{"up", "down", "pgup", "pgdown", "enter", "esc", "/", c.Next, c.Previous}, key.String())
}

// Update implements [panel.Panel].
func (c *Chooser) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case panel.Changed:
		if f := c.scene.Frame; f.Menu != nil && f.Menu.Ticket == c.ticket {
			c.menu = f.Menu
		} else if f.Applied >= c.ticket {
			c.close()
		}
	case tea.KeyPressMsg:
		c.press(msg)
	case tea.PasteMsg:
		if c.filtering {
			c.narrow(tea.PasteMsg{Content: text.Safe(msg.Content)})
		}
	case tea.MouseMsg:
		if at := c.list.At; c.list.Move(msg, 1) && c.list.At != at {
			c.move(c.list.At - at)
		}
	}
	c.arrange()
	return nil
}

func (c *Chooser) press(key tea.KeyPressMsg) {
	page := max(c.listHeight()-1, 1)
	switch name := key.String(); {
	case name == "esc":
		c.worker.Try((*worker.Menu).Present)
		c.close()
	case name == "enter":
		c.close()
	case name == "up", name == "down", name == "pgup", name == "pgdown":
		c.move(map[string]int{"up": -1, "down": 1, "pgup": -page, "pgdown": page}[name])
	case c.filtering && name == "backspace" && c.filter.Value() == "":
		c.filtering = false
	case c.filtering:
		c.narrow(key)
	case name == "/":
		c.filtering = true
	default:
		direction := map[string]int{c.Next: 1, c.Previous: -1}[name]
		c.worker.Try(func(m *worker.Menu) int { return m.Next(direction, func(presets.Choice) bool { return true }) })
	}
}

func (c *Chooser) move(by int) {
	typed := c.filter.Value()
	c.worker.Try(func(m *worker.Menu) int {
		shown := matching(m, typed)
		if len(shown) == 0 {
			return m.At
		}
		return shown[min(max(slices.Index(shown, m.At)+by, 0), len(shown)-1)]
	})
}

// narrow edits the filter, and tries its best match. With none, the run is as it was.
func (c *Chooser) narrow(msg tea.Msg) {
	c.filter, _ = c.filter.Update(msg)
	typed := c.filter.Value()
	c.worker.Try(func(m *worker.Menu) int {
		switch shown := matching(m, typed); {
		case len(shown) == 0:
			return m.Present()
		case strings.TrimSpace(typed) == "":
			return m.At
		default:
			return shown[0]
		}
	})
}

func matching(m *worker.Menu, typed string) []int {
	return panel.Filter(len(m.Choices), typed, func(i int) (name, about string) { return m.Choices[i].Name, m.Choices[i].Summary })
}

func (c *Chooser) arrange() {
	if c.menu != nil {
		c.shown = matching(c.menu, c.filter.Value())
		c.list.At = slices.Index(c.shown, c.menu.At)
		c.list.Fit(len(c.shown), c.listHeight())
	}
}

// listHeight leaves the details two fifths of the room, or more if the list is short.
func (c *Chooser) listHeight() int {
	return max(min(c.height-2-min(c.height*2/5, 9), len(c.shown)), 1)
}

// View implements [panel.Panel].
func (c *Chooser) View() []string {
	th := c.scene.Theme
	lines := []string{c.heading()}
	if c.menu != nil {
		lines = append(lines, text.Block(c.rows(), c.width, c.listHeight())...)
		if len(c.shown) > 0 {
			lines = append(lines, c.rule())
			lines = append(lines, c.details(c.menu.Choices[c.shown[c.list.At]], c.height-len(lines))...)
		}
	}
	lines = text.Block(lines, c.width, c.height)
	for i := range lines {
		lines[i] = th.Faint.Render("│") + " " + lines[i]
	}
	return lines
}

func (c *Chooser) heading() string {
	th := c.scene.Theme
	title := th.Title.Render(c.Noun)
	switch {
	case c.filtering:
		title += " " + th.Accent.Render("/") + c.filter.View()
	case c.menu == nil:
	case c.OfLane:
		title += th.Title.Render(" of ") + th.Lane(c.menu.Lane).Render(fmt.Sprint("lane ", c.menu.Lane+1))
	}
	if c.menu == nil {
		return title
	}
	return text.Between(title, th.Muted.Render(" from "+text.Int(c.menu.From)), c.width)
}

func (c *Chooser) rows() (lines []string) {
	s, th := c.scene, c.scene.Theme
	if len(c.shown) == 0 {
		return []string{th.Muted.Render("  none has those words")}
	}
	nameWidth := 0
	for _, choice := range c.menu.Choices {
		nameWidth = max(nameWidth, min(text.Width(s.Say(choice.Name)), 24))
	}
	for row := range c.list.Visible() {
		choice := c.menu.Choices[c.shown[row]]
		mark, ink, note := "  ", text.Ink(""), ""
		switch {
		case choice.Present:
			note = "as it was"
		case choice.Refusal != "":
			ink, note = th.Muted, "cannot run"
		case c.width >= nameWidth+30:
			note = s.Say(choice.Summary)
		}
		if row == c.list.At {
			mark, ink = "▸ ", th.Accent
		}
		lines = append(lines, ink.Render(mark+text.Pad(s.Say(choice.Name), nameWidth))+"  "+th.Muted.Render(note))
	}
	return lines
}

// rule parts the list from the details, and says where in the list the choice is.
func (c *Chooser) rule() string {
	th, place := c.scene.Theme, fmt.Sprintf(" %d of %d", c.list.At+1, len(c.shown))
	return th.Faint.Render(strings.Repeat("─", max(c.width-len(place), 0))) + th.Muted.Render(place)
}

func (c *Chooser) details(choice presets.Choice, height int) []string {
	s, th := c.scene, c.scene.Theme
	var lines []string
	if choice.Refusal != "" {
		lines = panel.Paragraph(th.Warn, s.Say("Cannot run: "+choice.Refusal), c.width)
	}
	lines = append(lines, panel.Paragraph("", s.Say(choice.Summary), c.width)...)
	for statement := range strings.FieldsFuncSeq(choice.Formula, func(r rune) bool { return r == ';' || r == '\n' }) {
		lines = append(lines, panel.Paragraph(th.Title, s.Say(strings.TrimSpace(statement)), c.width)...)
	}
	if source := panel.Paragraph(th.Muted, s.Say(choice.Source), c.width); len(lines)+len(source) <= height {
		lines = append(lines, source...)
	}
	return panel.Clip(lines, c.width, height)
}

// Hints implements [panel.Panel].
func (c *Chooser) Hints() []panel.Hint {
	hints := []panel.Hint{{Key: "↑ ↓", Does: "try another"}}
	if !c.filtering {
		hints = append(hints, panel.Hint{Key: "/", Does: "filter"})
	}
	return append(hints, panel.Hint{Key: "enter", Does: "keep"}, panel.Hint{Key: "esc", Does: "put back"})
}
