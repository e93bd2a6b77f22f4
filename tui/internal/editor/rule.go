package editor

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"driftscope/internal/render/text"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/scene"
	"driftscope/tui/internal/theme"
	"driftscope/tui/worker"
)

// A Rule is the panel in which a method is written, starting from the selected lane's.
type Rule struct {
	scene *scene.Scene
	write func(source string) worker.Ticket
	// inSight reports whether the charts are beside the panel, which then stays for the next edit.
	inSight func() bool

	area          textarea.Model
	width, height int
	begun         string // the text as it was offered, or last applied

	sent    worker.Ticket
	waiting bool
	failure string
}

var _ panel.Panel = (*Rule)(nil)

// NewRule returns an editor of the selected lane's rule, which applies it through write.
func NewRule(s *scene.Scene, inSight func() bool, write func(source string) worker.Ticket) *Rule {
	r := &Rule{scene: s, write: write, inSight: inSight, area: theme.Area()}
	r.area.CharLimit = longestValue
	r.area.SetValue(text.SafeLines(strings.TrimSpace(s.Frame.Built.DraftMethod(s.Selected, s.K()))))
	r.area.MoveToBegin()
	r.begun = r.area.Value()
	return r
}

// Unfinished reports whether the text has changes that were not applied.
func (r *Rule) Unfinished() bool { return r.area.Value() != r.begun && r.area.Value() != "" }

// Place implements [panel.Panel].
func (*Rule) Place() panel.Place { return panel.Half }

// SetSize implements [panel.Panel].
func (r *Rule) SetSize(width, height int) {
	r.width, r.height = width, height
	r.area.SetWidth(width)
	r.area.SetHeight(max(height-len(r.help())-1, 1))
}

// Answers reports whether the panel shows the refusal of this command itself.
func (r *Rule) Answers(ticket worker.Ticket) bool { return ticket == r.sent }

// Takes implements [panel.Panel].
func (*Rule) Takes(key tea.KeyPressMsg) bool { return key.String() != "esc" }

// Update implements [panel.Panel].
func (r *Rule) Update(msg tea.Msg) tea.Cmd {
	defer func() { r.SetSize(r.width, r.height) }()
	switch msg := msg.(type) {
	case panel.Changed:
		return r.settle()
	case tea.PasteMsg:
		r.area, _ = r.area.Update(tea.PasteMsg{Content: text.SafeLines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(msg.Content))})
	case tea.KeyPressMsg:
		switch {
		case msg.String() != "ctrl+s":
			r.area, _ = r.area.Update(msg)
		case r.area.Length() >= longestValue:
			r.failure = tooLong
		default:
			r.sent, r.waiting, r.failure = r.write(r.area.Value()), true, ""
		}
	}
	return nil
}

func (r *Rule) settle() tea.Cmd {
	f := r.scene.Frame
	if !r.waiting || f.Applied < r.sent {
		return nil
	}
	r.waiting = false
	if f.Refused(r.sent) {
		r.failure = f.Notice.Text
		return nil
	}
	r.begun = r.area.Value()
	if r.inSight() {
		return nil
	}
	return panel.Close
}

// language is the rules' vocabulary, the most needed first.
var language = [][2]string{
	{"an update", "runs move, then estimate at the new x. Both see x, x_prev, v, k, step and mix"},
	{"gradients", "g and g_prev in estimate; grad(p) on the same batch; fresh(p, n) on another"},
	{"your own", "parameters = { beta = 0.9 } and state = { m = 0, z = \"x\" }"},
	{"also", "unit(a), norm(a), dot(a, b), clip(a, c), sign(a), coin(p), test ? a : b"},
}

// help is the last error, or else as much of the language as there is room for.
func (r *Rule) help() (lines []string) {
	th := r.scene.Theme
	if r.failure != "" {
		return panel.Clip(panel.Paragraph(th.Bad, r.scene.Say(r.failure), r.width), r.width, r.height/2)
	}
	for _, topic := range language {
		name := topic[0]
		for _, line := range text.Wrap(topic[1], r.width-11) {
			lines, name = append(lines, th.Muted.Render(text.Pad(name, 11))+line), ""
		}
	}
	return lines[:min(len(lines), r.height*2/5)]
}

// View implements [panel.Panel].
func (r *Rule) View() []string {
	th := r.scene.Theme
	title := fmt.Sprintf(" a method for lane %d ", r.scene.Selected+1)
	return slices.Concat(strings.Split(r.area.View(), "\n"),
		[]string{th.Faint.Render("──") + th.Muted.Render(title) + th.Faint.Render(strings.Repeat("─", max(r.width-len(title)-2, 0)))}, r.help())
}

// Hints implements [panel.Panel].
func (r *Rule) Hints() []panel.Hint {
	hints := []panel.Hint{{Key: "ctrl+s", Does: "run it"}, {Key: "ctrl+g", Does: "select all"}}
	if r.Unfinished() {
		return append(hints, panel.Hint{Key: "esc", Does: "close, and keep the draft"})
	}
	return append(hints, panel.Hint{Key: "esc", Does: "close"})
}
