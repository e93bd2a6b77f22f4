package tui

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"driftscope/internal/render/text"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/theme"
	"driftscope/tui/worker"
)

// A captionPrompt takes the caption of one iteration. The run waits for it.
type captionPrompt struct {
	model    *Model
	at       int
	question string
	input    textinput.Model
	edits    bool // there is a caption here already
	resumes  bool
}

func (m *Model) caption() tea.Cmd {
	p := &captionPrompt{model: m, at: m.scene.K(), input: theme.Input(), resumes: m.scene.Frame.Status == worker.Running}
	p.question = "Caption at " + text.Int(p.at) + ":"
	for _, e := range m.scene.Events() {
		if e.At == p.at && e.Say != "" && !p.edits {
			p.edits = true
			p.input.SetValue(text.Safe(e.Say))
		}
	}
	if p.resumes {
		m.worker.Pause(true)
	}
	return m.open(p)
}

func (p *captionPrompt) Close() {
	if p.resumes {
		p.model.worker.Pause(false)
	}
}

func (*captionPrompt) Place() panel.Place             { return panel.Captions }
func (*captionPrompt) Takes(key tea.KeyPressMsg) bool { return key.String() != "esc" }

func (p *captionPrompt) SetSize(width, _ int) {
	p.input.SetWidth(max(width-text.Width(p.question)-2, 1))
	p.input.SetCursor(p.input.Position())
}

func (p *captionPrompt) Update(msg tea.Msg) tea.Cmd {
	if key, ok := msg.(tea.KeyPressMsg); ok && key.String() == "enter" && !p.cut() {
		p.model.worker.Caption(strings.TrimSpace(p.input.Value()), p.at)
		p.model.closePanel()
		return nil
	}
	if paste, ok := msg.(tea.PasteMsg); ok {
		msg = tea.PasteMsg{Content: text.Safe(paste.Content)}
	}
	p.input, _ = p.input.Update(msg) // its only commands blink and paste, and both are off
	return nil
}

func (p *captionPrompt) cut() bool { return len([]rune(p.input.Value())) >= p.input.CharLimit }

func (p *captionPrompt) View() []string {
	th := p.model.scene.Theme
	note := th.Muted.Render("It is shown from here on, and saved with the scenario.")
	switch {
	case p.cut():
		note = th.Bad.Render("A caption must be shorter than " + text.Int(p.input.CharLimit) + " characters.")
	case p.edits:
		note = th.Muted.Render("This replaces the caption that is here. Leave it empty to remove that.")
	}
	return []string{th.Title.Render(p.question) + " " + p.input.View(), note}
}

func (*captionPrompt) Hints() []panel.Hint {
	return []panel.Hint{{Key: "enter", Does: "keep"}, {Key: "esc", Does: "cancel"}}
}
