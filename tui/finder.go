package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"driftscope/core"
	"driftscope/core/ladder"
	"driftscope/presets"
	"driftscope/presets/catalogue"
	"driftscope/tui/internal/editor"
	"driftscope/tui/internal/list"
)

// actionSynonyms are what people call an action, beside its name.
var actionSynonyms = map[string][]string{
	"replay":         {"restart", "rerun"},
	"race-unchanged": {"ghost", "baseline", "compare"},
	"edit":           {"settings", "options"},
	"save":           {"w", "write"},
	"export":         {"figure", "plot", "csv"},
	"theory":         {"theorem", "guarantee", "bound"},
	"quit":           {"q", "exit"},
}

// find lists all that can be done or chosen, with what has been typed already.
func (m *Model) find(typed ...tea.KeyPressMsg) tea.Cmd {
	return m.whenCurrent(func() tea.Cmd {
		items := m.actionItems()
		if m.scene.Ready() {
			items = slices.Concat(items, m.chartItems(), m.menuItems(), m.problemItems(), m.settingItems())
		}
		l := list.New(m.scene, "Find", "do it", append(items, m.presetItems("preset")...))
		l.Aside = "adam, lr 0.01, rosenbrock, loss"
		for _, key := range typed {
			l.Update(key)
		}
		return m.open(l)
	})
}

// changing is the Choose of an item that needs a run of the user's own.
func (m *Model) changing(change func(argument string) tea.Cmd) func(string) tea.Cmd {
	return func(argument string) tea.Cmd {
		m.closePanel()
		if m.Following() && !m.detach() {
			return nil
		}
		defer m.endWait()
		return change(argument)
	}
}

func (m *Model) actionItems() (items []list.Item) {
	for _, g := range m.keys {
		for j := range g.bindings {
			b := &g.bindings[j]
			for i, key := range b.keys {
				name := b.name(i)
				if key == ":" || isDigit(key) || i > 0 && name == b.name(i-1) {
					continue
				}
				items = append(items, list.Item{
					Group: "action", Name: strings.ReplaceAll(name, "-", " "), Value: key, About: b.does, Aliases: actionSynonyms[name], Keywords: g.title,
					Choose: func(string) tea.Cmd {
						m.closePanel()
						return m.perform(g, b, i)
					},
				})
			}
		}
	}
	if m.options.Open != nil {
		items = append(items, list.Item{
			Group: "action", Name: "open", About: "open FILE: a scenario, a data file or a model", Aliases: []string{"load", "play"},
			TakesArgument: true, Choose: m.openFile,
		})
	}
	return items
}

func isDigit(key string) bool { return key >= "0" && key <= "9" }

// chartSynonyms are what people call a chart, beside its name.
var chartSynonyms = map[string][]string{
	core.Gap.Name:      {"loss", "training loss", "objective", "value"},
	core.GradNorm.Name: {"gradient", "gradient norm", core.Stationarity},
}

// chartItems show any metric, the scenario's own first. Unlike a digit, they never hide one.
func (m *Model) chartItems() (items []list.Item) {
	for _, chart := range m.deck.Offered() {
		item := list.Item{Group: "chart", Name: chart.Name + " chart", About: chart.About, Aliases: chartSynonyms[chart.Name]}
		if digit := slices.Index(digitCharts, chart.Name); digit >= 0 {
			item.Value = strconv.Itoa(digit)
		}
		item.Choose = func(string) tea.Cmd {
			m.closePanels()
			if !m.Following() || m.detach() {
				m.deck.Show(chart.Name)
			}
			return nil
		}
		items = append(items, item)
	}
	return items
}

func (m *Model) menuItems() (items []list.Item) {
	add := func(kind presets.Menu, entries []catalogue.Entry) {
		for _, e := range entries {
			items = append(items, list.Item{Group: string(kind), Name: e.Name, About: e.Summary, Choose: m.changing(func(string) tea.Cmd {
				m.worker.Choose(kind, e.Name, m.scene.Selected, m.takeCursor())
				return nil
			})})
		}
	}
	add(presets.MethodMenu, m.scene.Settings().Methods())
	add(presets.ScheduleMenu, catalogue.Schedules().Entries())
	add(presets.NoiseMenu, catalogue.Noises().Entries())
	return items
}

func (m *Model) problemItems() (items []list.Item) {
	for _, e := range catalogue.Problems().Entries() {
		items = append(items, list.Item{Group: "problem", Name: e.Name, About: e.Summary, Choose: m.changing(func(string) tea.Cmd {
			if editor.RequiredBy(e.Name) != "" {
				return m.editSetting(editor.ProblemName, e.Name)
			}
			m.set([]presets.Assignment{{Key: editor.ProblemName, Value: presets.Text(e.Name)}})
			return nil
		})})
	}
	return items
}

// settingItems set a value that is typed after the name, and otherwise ask for one.
func (m *Model) settingItems() (items []list.Item) {
	fields := editor.Fields(m.scene)
	scales := slices.IndexFunc(fields, func(f presets.Field) bool { return f.Role == catalogue.RoleStep })
	for i, f := range fields {
		item := editor.Item(f)
		item.TakesArgument = !slices.Contains([]string{"method", "schedule", "name"}, f.Name) // their entries are listed
		item.Choose = m.changing(func(typed string) tea.Cmd {
			if typed == "" {
				return m.editSetting(f.Key, "")
			}
			m.set([]presets.Assignment{{Key: f.Key, Value: catalogue.ParseValue(typed)}})
			return nil
		})
		if i == scales && f.Name != "step" {
			items = append(items, m.stepItem(item, f))
		}
		items = append(items, item)
		if item.TakesArgument && f.Kind == catalogue.KindName && !f.Open && presets.IsEventKey(f.Key) {
			items = append(items, choiceItems(item, f)...)
		}
	}
	return items
}

// choiceItems find a setting by the name of a value, as "cosine" finds anneal.
func choiceItems(setting list.Item, f presets.Field) (items []list.Item) {
	for _, choice := range f.Choices {
		items = append(items, list.Item{
			Group: setting.Group, Name: f.Name + " " + choice, About: f.Help, Aliases: []string{choice},
			Choose: func(string) tea.Cmd { return setting.Choose(choice) },
		})
	}
	return items
}

// stepItem sets the step of a lane whose schedule has only a scale, by way of that scale.
func (m *Model) stepItem(scaleItem list.Item, scale presets.Field) list.Item {
	const digits = 6
	item, k := scaleItem, m.scene.K()
	item.Name, item.Aliases = "step", editor.StepSynonyms
	course := m.scene.Frame.StageAt(k).Lanes[m.scene.Selected]
	factor, isNumber := scale.Value.Number()
	if course.Rates.At == nil || !isNumber { // the method sets its own, and the scale is all there is
		return item
	}
	step, _ := course.RatesAt(k)
	item.Value, item.About = fmt.Sprintf("%.3g", step), "the step as it is now; sets "+scale.Name+" to give it"
	item.Choose = func(typed string) tea.Cmd {
		if wanted, ok := catalogue.ParseValue(typed).Number(); ok && wanted > 0 {
			typed = catalogue.Number(ladder.Significant(factor*wanted/step, digits)).String()
		}
		return scaleItem.Choose(typed)
	}
	return item
}
