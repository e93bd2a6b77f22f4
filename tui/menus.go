package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"driftscope/internal/render/text"
	"driftscope/presets"
	"driftscope/tui/internal/list"
	"driftscope/tui/internal/panel"
	"driftscope/tui/worker"
)

// A menuList is one of the worker's menus, beside the charts. The run shows whichever entry is chosen.
type menuList struct {
	*list.List
	menu *worker.Menu
}

// choose is the action of a pair of keys that go to the next and the previous entry of a menu, and list it.
func choose(kind presets.Menu) action {
	return func(m *Model, i int) tea.Cmd {
		lane := m.scene.Selected
		ticket := m.worker.OpenMenu(kind, []int{1, -1}[i], lane, m.takeCursor())
		return m.after(ticket, func() tea.Cmd {
			if m.scene.Frame.Menu == nil { // a notice says why
				return nil
			}
			return m.openOver(m.listMenu(kind, lane, m.scene.Frame.Menu))
		})
	}
}

func (m *Model) listMenu(kind presets.Menu, lane int, menu *worker.Menu) *menuList {
	const detailLines = 9
	items := make([]list.Item, len(menu.Choices))
	for i, choice := range menu.Choices {
		items[i] = list.Item{
			Name: choice.Name, About: choice.Summary, Muted: true,
			Details: func(width int) []string { return m.describeChoice(choice, width) },
			Choose:  func(string) tea.Cmd { return m.keepChoice(choice) },
		}
		switch {
		case choice.Present:
			items[i].Value = "as it was"
		case choice.Refusal != "":
			items[i].Value = "cannot run"
		}
	}
	title := string(kind)
	if kind != presets.NoiseMenu {
		title += fmt.Sprint(" of lane ", lane+1)
	}
	l := list.New(m.scene, title, "keep", items)
	l.Where, l.Aside, l.DetailLines = panel.Side, "from "+text.Int(menu.From), detailLines
	l.Select(func(item *list.Item) bool { return item.Name == menu.First })
	l.Try = func(name string) { m.worker.Try(name) }
	l.Cancel = func() {
		m.worker.Try("")
		m.closePanel()
	}
	return &menuList{l, menu}
}

func (m *Model) keepChoice(choice presets.Choice) tea.Cmd {
	m.closePanel()
	if choice.Refusal != "" {
		m.captions.Notify(panel.Notice{Text: choice.Name + " cannot run: " + choice.Refusal, Bad: true})
	}
	return nil
}

// followMenu closes the list of a menu that another change has ended.
func (m *Model) followMenu() {
	if l, listing := m.panel.(*menuList); listing && l.menu != m.scene.Frame.Menu {
		m.closePanel()
	}
}

func (m *Model) describeChoice(choice presets.Choice, width int) (lines []string) {
	s, th := m.scene, m.scene.Theme
	if choice.Refusal != "" {
		lines = panel.Paragraph(th.Warn, s.Say("Cannot run: "+choice.Refusal), width)
	}
	lines = append(lines, panel.Paragraph("", s.Say(choice.Summary), width)...)
	for statement := range strings.FieldsFuncSeq(choice.Formula, func(r rune) bool { return r == ';' || r == '\n' }) {
		lines = append(lines, panel.Paragraph(th.Title, s.Say(strings.TrimSpace(statement)), width)...)
	}
	return append(lines, panel.Paragraph(th.Muted, s.Say(choice.Source), width)...)
}

func (m *Model) pick() tea.Cmd {
	l := list.New(m.scene, "Presets", "play", m.presetItems(""))
	l.DetailLines = 4
	return m.open(l)
}

func (m *Model) presetItems(group string) (items []list.Item) {
	for _, scenario := range m.playable() {
		items = append(items, list.Item{
			Group: group, Name: scenario.Name(), About: scenario.Description(), Keywords: scenario.Title(),
			Details: func(width int) []string { return m.describePreset(scenario, width) },
			Choose: func(string) tea.Cmd {
				m.closePanel()
				m.play(scenario)
				return nil
			},
		})
	}
	return items
}

// playable lists the user's own scenarios, then the presets.
func (m *Model) playable() []*presets.Scenario {
	var own []*presets.Scenario
	all := presets.Presets()
	for _, s := range m.options.Scenarios {
		i := slices.IndexFunc(all, func(p *presets.Scenario) bool { return p.Name() == s.Name() && p.Title() == s.Title() })
		if i >= 0 {
			all[i] = s // it may carry --set
		} else {
			own = append(own, s)
		}
	}
	return append(own, all...)
}

func (m *Model) describePreset(preset *presets.Scenario, width int) []string {
	s, th := m.scene, m.scene.Theme
	var lanes []string
	for _, lane := range preset.Lanes() {
		lanes = append(lanes, lane.Label)
	}
	length := fmt.Sprintf("%.0f s", preset.View().Seconds)
	if slices.ContainsFunc(preset.Events(), func(e presets.Event) bool { return e.Say != "" }) {
		length += ", narrated"
	}
	return slices.Concat(
		[]string{th.Title.Render(s.Say(cmp.Or(preset.Title(), preset.Name()))) + "  " + th.Muted.Render(length)},
		panel.Paragraph("", s.Say(preset.Description()), width),
		[]string{th.Muted.Render(s.Say(fmt.Sprintf("%s · noise %s · %s", preset.Problem().Name, preset.Noise().Name, strings.Join(lanes, ", "))))},
	)
}
