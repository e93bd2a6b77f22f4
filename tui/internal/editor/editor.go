// Package editor has the panels in which any setting, and a method's rule, can be typed. The
// settings, their ranges and their help all come from the catalogue.
package editor

import (
	"slices"
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"driftscope/internal/render/text"
	"driftscope/presets"
	"driftscope/presets/catalogue"
	"driftscope/tui/internal/list"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/scene"
	"driftscope/tui/internal/theme"
	"driftscope/tui/worker"
)

// longestValue is the most characters that the field holds. It is well past what any formula may
// have, so that one that is too long arrives whole and is refused for that.
const longestValue = 1 << 15

var tooLong = "This is too long for the editor, which takes " + text.Int(longestValue) + " characters. Nothing was changed."

// An Editor is a list of the settings of the selected lane, the noise, the run and the problem.
type Editor struct {
	*list.List
	scene *scene.Scene
	set   func([]presets.Assignment) worker.Ticket

	fields   []presets.Field
	fieldsOf source

	input  textinput.Model
	typing bool
	fresh  bool // the value is untouched, so typing replaces it
	cut    bool // the field has lost part of what was put in it

	sent    worker.Ticket // of the last change
	waiting bool
	failure string
	// draft holds a problem's settings until they build, since a data file may need several at once.
	draft []presets.Assignment
}

var _ panel.Panel = (*Editor)(nil)

// New returns an editor that makes its changes through set.
func New(s *scene.Scene, set func([]presets.Assignment) worker.Ticket) *Editor {
	e := &Editor{List: list.New(s, "Settings", "change", nil), scene: s, set: set, input: theme.Input()}
	e.Where, e.input.CharLimit = panel.Stage, longestValue
	e.refresh()
	return e
}

// Change moves to the setting with this key and gives it a value or, with none, asks for one.
func (e *Editor) Change(key, typed string) {
	switch {
	case !e.choose(key):
	case typed == "":
		e.begin()
	default:
		e.submit(catalogue.ParseValue(typed))
	}
	e.refresh()
}

// SetSize implements [panel.Panel].
func (e *Editor) SetSize(width, height int) {
	e.List.SetSize(width, height)
	e.input.SetWidth(max(e.FieldWidth()-1, 1))
	e.input.SetCursor(e.input.Position())
}

// Answers reports whether the editor shows the refusal of this command itself.
func (e *Editor) Answers(ticket worker.Ticket) bool { return ticket == e.sent }

// Takes implements [panel.Panel].
func (e *Editor) Takes(key tea.KeyPressMsg) bool {
	return e.typing || key.String() == "esc" && e.draft != nil || e.List.Takes(key)
}

// Update implements [panel.Panel].
func (e *Editor) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case panel.Changed:
		e.settle()
	case tea.KeyPressMsg:
		if e.typing {
			e.edit(msg)
		} else {
			e.browse(msg)
		}
	case tea.PasteMsg:
		if !e.typing && e.Chosen() != nil {
			e.begin()
		}
		e.write(tea.PasteMsg{Content: text.Safe(msg.Content)}, true)
	case tea.MouseMsg:
		if !e.typing {
			e.List.Update(msg)
		}
	}
	e.refresh()
	return nil
}

func (e *Editor) browse(key tea.KeyPressMsg) {
	if e.draft == nil {
		e.failure = ""
	}
	name := key.String()
	startsNumber := len(key.Text) == 1 && strings.Contains("0123456789.-", key.Text) && !e.Filtered()
	turns := (name == "left" || name == "right") && len(choices(e.field())) > 0
	switch {
	case name == "esc":
		e.draft, e.failure = nil, ""
	case e.Chosen() == nil:
		e.List.Update(key)
	case name == "delete":
		e.submit(catalogue.Value{})
	case startsNumber || turns:
		e.begin()
		e.edit(key)
	default:
		e.List.Update(key)
	}
}

func (e *Editor) begin() {
	e.ClearFilter()
	e.typing, e.fresh, e.failure = true, true, ""
	e.input.SetValue(text.Safe(e.field().Value.String()))
	e.input.CursorEnd()
	e.cut = e.full()
}

func (e *Editor) edit(key tea.KeyPressMsg) {
	f := e.field()
	turn := map[string]int{"left": -1, "up": -1, "right": 1, "down": 1}[key.String()]
	switch name, all, matching := key.String(), choices(f), e.matching(); {
	case name == "esc":
		e.typing, e.failure, e.draft = false, "", nil
	case name == "enter" && e.fresh && e.draft == nil && e.input.Value() == text.Safe(f.Value.String()):
		e.typing = false
	case name == "enter" && e.cut:
		e.failure = tooLong
	case name == "enter" && len(matching) == 1 && e.input.Value() != "":
		e.submit(catalogue.ParseValue(matching[0]))
	case name == "enter":
		e.submit(catalogue.ParseValue(e.input.Value()))
	case turn != 0 && e.fresh && len(all) > 0:
		e.offer(all[(slices.Index(all, e.input.Value())+turn+len(all))%len(all)])
	case name == "tab" && len(matching) > 0:
		e.offer(matching[0])
	case name != "tab":
		e.write(key, key.Text != "")
	}
}

func (e *Editor) offer(choice string) {
	e.input.SetValue(choice)
	e.input.CursorEnd()
	e.fresh, e.failure = true, ""
}

func (e *Editor) write(msg tea.Msg, inserts bool) {
	if e.fresh && inserts {
		e.input.Reset()
	}
	e.input, _ = e.input.Update(msg)
	e.cut = e.full() || e.cut && e.input.Value() != "" && (!e.fresh || !inserts)
	e.fresh, e.failure = false, ""
}

func (e *Editor) full() bool { return utf8.RuneCountInString(e.input.Value()) >= longestValue }

// choices are the values that the arrows go through.
func choices(f presets.Field) []string {
	switch {
	case f.Kind == catalogue.KindFlag:
		return []string{"false", "true"}
	case f.Kind == catalogue.KindName && !f.List:
		return f.Choices
	}
	return nil
}

// matching are the choices that begin with what has been typed.
func (e *Editor) matching() []string {
	return slices.DeleteFunc(slices.Clone(choices(e.field())), func(choice string) bool {
		return e.typing && !e.fresh && !strings.HasPrefix(choice, strings.ToLower(e.input.Value()))
	})
}

// submit sends a value for the chosen row. A problem that needs a file first asks for it.
func (e *Editor) submit(value catalogue.Value) {
	e.ClearFilter()
	f := e.field()
	if f.Kind == catalogue.KindPath {
		value = presets.Edited(value)
	}
	set := []presets.Assignment{{Key: f.Key, Value: value}}
	if f.Key == ProblemName {
		e.draft = nil
		if key := RequiredBy(value.String()); key != "" && e.scene.Settings().Get(key).IsZero() {
			e.draft = append(set, presets.Assignment{Key: key, Value: presets.Text("FILE")})
			e.refresh()
			e.choose(key)
			e.begin()
			return
		}
	}
	if e.draft != nil && f.Group == "problem" {
		set = append(slices.DeleteFunc(slices.Clone(e.draft), func(a presets.Assignment) bool { return a.Key == f.Key }), set...)
		if _, err := e.scene.Settings().With(set...); err != nil {
			e.failure = err.Error()
			return
		}
		e.draft = set
	}
	e.sent, e.waiting, e.failure = e.set(set), true, ""
}

// settle takes up the worker's answer to the last change.
func (e *Editor) settle() {
	f := e.scene.Frame
	if !e.waiting || f.Applied < e.sent {
		return
	}
	e.waiting = false
	if f.Refused(e.sent) {
		e.failure, e.typing = f.Notice.Text, e.typing && e.draft == nil
		return
	}
	e.typing, e.draft = false, nil
}

// Hints implements [panel.Panel].
func (e *Editor) Hints() []panel.Hint {
	hasChoices := len(choices(e.field())) > 0
	switch {
	case e.typing && hasChoices:
		return []panel.Hint{{Key: "enter", Does: "apply"}, {Key: "← →", Does: "choose"}, {Key: "tab", Does: "complete"}, {Key: "esc", Does: "cancel"}}
	case e.typing:
		return []panel.Hint{{Key: "enter", Does: "apply"}, {Key: "← →", Does: "edit"}, {Key: "esc", Does: "cancel"}}
	case e.draft != nil:
		return []panel.Hint{{Key: "↑ ↓", Does: "setting"}, {Key: "enter", Does: "change it, and try again"}, {Key: "esc", Does: "keep the old problem"}}
	}
	hints := e.List.Hints()
	return slices.Insert(hints, len(hints)-1, panel.Hint{Key: "del", Does: "default"}, panel.Hint{Key: "tab", Does: "lane"})
}
