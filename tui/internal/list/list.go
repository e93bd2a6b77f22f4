// Package list is every list of the explorer: typing narrows it, the arrows move in it, enter
// chooses and esc leaves.
package list

import (
	"slices"
	"strings"
	"unicode"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"driftscope/internal/render/text"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/scene"
	"driftscope/tui/internal/theme"
)

// An Item is one row. Its texts may be a user's.
type Item struct {
	Group string // heads the first of the rows that share it
	Name  string
	Value string // what it is set to, or the key that does the same
	About string
	Muted bool // it cannot be chosen, or its value is a default

	Aliases  []string // other names for it
	Keywords string   // find it too, though less surely

	// TakesArgument lets a value be typed after the name, for Choose.
	TakesArgument bool
	Choose        func(argument string) tea.Cmd
	// Details, unless nil, fill the lines under the list.
	Details func(width int) []string
}

// A List is a panel for choosing one of many items.
type List struct {
	Title string
	Verb  string      // what enter does
	Where panel.Place // beside the charts, a key that cannot begin a name keeps its usual meaning

	// Try, unless nil, is told the name of each item as it comes under the cursor, and "" when none is.
	Try func(name string)
	// Cancel, unless nil, answers esc, in place of the explorer.
	Cancel func()

	Aside       string // at the right of the title
	Caption     string // in the rule over the details
	DetailLines int
	Field       string // while it is not "", it stands for the chosen row's value, ready to draw

	scene         *scene.Scene
	items         []Item
	shown         []match
	filter        textinput.Model
	at, top       int // rows of shown: the chosen one, and the first in sight
	width, height int
}

var _ panel.Panel = (*List)(nil)

// New returns a list that covers the body of the screen.
func New(s *scene.Scene, title, verb string, items []Item) *List {
	l := &List{Title: title, Verb: verb, scene: s, filter: theme.Input()}
	l.SetItems(items)
	return l
}

// SetItems replaces the rows, and keeps the filter.
func (l *List) SetItems(items []Item) {
	l.items, l.shown = items, matching(items, l.filter.Value())
	l.scroll()
}

// Chosen is the item under the cursor, or nil if none passes the filter.
func (l *List) Chosen() *Item {
	if len(l.shown) == 0 {
		return nil
	}
	return l.shown[l.at].Item
}

// Select moves to the first item that is wanted, and reports whether there is one. It clears a
// filter that hides it.
func (l *List) Select(wanted func(*Item) bool) bool {
	i := slices.IndexFunc(l.shown, func(m match) bool { return wanted(m.Item) })
	if i < 0 && l.Filtered() {
		l.ClearFilter()
		return l.Select(wanted)
	}
	if i >= 0 {
		l.at = i
		l.scroll()
	}
	return i >= 0
}

// Filtered reports whether anything has been typed.
func (l *List) Filtered() bool { return l.filter.Value() != "" }

// ClearFilter shows every item, and stays on the chosen one.
func (l *List) ClearFilter() {
	chosen := l.Chosen()
	l.filter.Reset()
	l.SetItems(l.items)
	l.Select(func(item *Item) bool { return item == chosen })
}

// Place implements [panel.Panel].
func (l *List) Place() panel.Place { return l.Where }

// SetSize implements [panel.Panel].
func (l *List) SetSize(width, height int) {
	l.width, l.height = width, height
	l.filter.SetWidth(max(width-text.Width(l.Title)-4, 1))
	l.filter.SetCursor(l.filter.Position())
	l.scroll()
}

// Takes implements [panel.Panel].
func (l *List) Takes(key tea.KeyPressMsg) bool {
	switch name := key.String(); {
	case name == "esc":
		return l.Cancel != nil
	case name == "tab" || name == "shift+tab":
		return false
	case l.Where != panel.Side || l.Filtered() || l.stride(key) != 0:
		return true
	default:
		return slices.Contains([]string{"enter", "backspace", "/"}, name) || strings.ContainsFunc(key.Text, unicode.IsLetter)
	}
}

// Update implements [panel.Panel].
func (l *List) Update(msg tea.Msg) tea.Cmd {
	before := l.Chosen()
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		switch name := msg.String(); {
		case name == "esc":
			l.Cancel()
		case name == "enter" && before != nil:
			return before.Choose(l.shown[l.at].argument)
		case l.stride(msg) != 0:
			l.at += l.stride(msg)
		case name != "/" || l.Filtered(): // in other programs it begins a filter
			l.narrow(msg)
		}
	case tea.PasteMsg:
		l.narrow(tea.PasteMsg{Content: text.Safe(msg.Content)})
	case tea.MouseWheelMsg:
		l.at += map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[msg.Button]
	case tea.MouseClickMsg:
		if row := msg.Y - titleLines; row >= 0 && row < l.rowLines() {
			l.at = l.top + row
		}
	}
	l.scroll()
	switch chosen := l.Chosen(); {
	case l.Try == nil || chosen == before:
	case chosen == nil:
		l.Try("")
	default:
		l.Try(chosen.Name)
	}
	return nil
}

// stride is the rows by which a key moves.
func (l *List) stride(key tea.KeyPressMsg) int {
	page, all := l.rowLines(), len(l.items)
	return map[string]int{"up": -1, "ctrl+p": -1, "down": 1, "ctrl+n": 1, "pgup": -page, "pgdown": page, "home": -all, "end": all}[key.String()]
}

// narrow edits the filter, and goes to its best match.
func (l *List) narrow(msg tea.Msg) {
	before := l.filter.Value()
	l.filter, _ = l.filter.Update(msg) // its only commands blink and paste, and both are off
	switch l.filter.Value() {
	case before:
	case "":
		l.ClearFilter()
	default:
		l.at = 0
		l.SetItems(l.items)
	}
}

// scroll keeps the chosen row among the rows, and in sight with one to spare at each end.
func (l *List) scroll() {
	rows, lines := len(l.shown), l.rowLines()
	l.at = max(min(l.at, rows-1), 0)
	l.top = max(min(l.top, l.at-1, rows-lines), min(l.at+2, rows)-lines, 0)
	l.top = min(l.top, l.at)
}

// Hints implements [panel.Panel].
func (l *List) Hints() []panel.Hint {
	move, leave := "choose", "close"
	if l.Try != nil {
		move, leave = "try another", "put back"
	}
	return []panel.Hint{{Key: "a-z", Does: "filter"}, {Key: "↑ ↓", Does: move}, {Key: "enter", Does: l.Verb}, {Key: "esc", Does: leave}}
}
