package tui

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"driftscope/internal/render/text"
	"driftscope/presets"
	"driftscope/tui/internal/help"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/prompt"
)

// suggestedName is a file name that tells runs apart by their problem.
func (m *Model) suggestedName(extension string) string {
	return m.scene.Frame.Scenario.Problem().Name + "-run" + extension
}

// save suggests the scenario's own file, unless that would lose captions.
func (m *Model) save() tea.Cmd {
	if m.options.Save == nil {
		return m.showForCopying()
	}
	f := m.scene.Frame
	name, about := m.suggestedName(".toml"), "The scenario with every change made; driftscope run FILE replays it."
	switch muted := f.Narration.Muted(); {
	case muted > 0:
		about = "It leaves out " + text.Plural(muted, "caption") + " that your change has made untrue."
	case f.Loaded.Source() != "" && !m.worker.Resumes(f.Loaded):
		name = f.Loaded.Source()
	}
	return m.open(prompt.New(m.scene, "Save as", name, about, "Saved", func(path string, overwrite bool) error {
		return m.worker.Save(func(s *presets.Scenario) error { return m.options.Save(path, s, overwrite) })
	}))
}

func (m *Model) export() tea.Cmd {
	if m.options.Export == nil {
		m.notify("No file can be written from here. Press w for the scenario, and run it at home.")
		return nil
	}
	s := m.scene
	charts := m.deck.Export()
	if len(charts.Lanes) == 0 {
		m.notify("Every lane is hidden. Press h to show one.")
		return nil
	}
	return m.open(prompt.New(s, "Export to", m.suggestedName(".svg"),
		"The charts up to iteration "+text.Int(s.Frame.K)+", as .svg, .png, .pdf or .csv.", "Exported",
		func(path string, overwrite bool) error { return m.options.Export(path, charts, overwrite) }))
}

// A copyView shows the scenario to someone who cannot save it.
type copyView struct {
	help.Pager
	toml func() string
}

func (m *Model) showForCopying() tea.Cmd {
	m.wantsCopy = true
	view := &copyView{toml: func() string {
		return text.SafeLines(string(cmp.Or(m.worker.Scenario(), m.scene.Frame.Scenario).TOML("")))
	}}
	view.Extra = []panel.Hint{{Key: "c", Does: "copy to your clipboard"}}
	view.Content = func(width int) []string {
		lines := panel.Paragraph(m.scene.Theme.Muted, "# Your scenario, to copy into a file. It is printed again when you quit.", width)
		return append(lines, strings.Split(ansi.Hardwrap(view.toml(), width, true), "\n")...)
	}
	return m.open(view)
}

func (v *copyView) Takes(key tea.KeyPressMsg) bool { return key.String() == "c" || v.Pager.Takes(key) }

func (v *copyView) Update(msg tea.Msg) tea.Cmd {
	if key, ok := msg.(tea.KeyPressMsg); ok && key.String() == "c" {
		v.Extra[0].Does = "sent to your terminal's clipboard"
		return tea.SetClipboard(v.toml())
	}
	return v.Pager.Update(msg)
}
