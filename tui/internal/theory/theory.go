// Package theory is the panel that says what the theorems promise for the selected lane.
package theory

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"driftscope/internal/render/text"
	"driftscope/tui/internal/charts"
	"driftscope/tui/internal/help"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/scene"
)

const (
	gutter = 3
	// In less than leastForChart cells the chart follows the words, stackedHeight lines high.
	leastForChart = 76
	stackedHeight = 12
)

// A Panel sets the checklist beside a chart of the bounded metric.
type Panel struct {
	help.Pager
	scene *scene.Scene
	chart *charts.Deck

	wordsWidth, height int
	stacked            bool
	lane               int // the one being read
}

var _ panel.Panel = (*Panel)(nil)

// New returns the panel.
func New(s *scene.Scene) *Panel {
	p := &Panel{scene: s, chart: charts.New(s), lane: s.Selected}
	p.chart.Choose([]string{"guarantee"})
	p.Content = func(width int) []string {
		lines := describe(s, width)
		if p.stacked {
			lines = slices.Concat(lines, []string{""}, p.chart.View())
		}
		return lines
	}
	return p
}

// Place implements [panel.Panel].
func (*Panel) Place() panel.Place { return panel.Stage }

// SetSize implements [panel.Panel].
func (p *Panel) SetSize(width, height int) {
	p.wordsWidth, p.height, p.stacked = min(max(width*3/5, 49), 78), height, width < leastForChart
	p.chart.SetSize(width-p.wordsWidth-gutter, height)
	if p.stacked {
		p.wordsWidth = width
		p.chart.SetSize(width, stackedHeight)
	}
	p.Pager.SetSize(p.wordsWidth, height)
}

// Takes implements [panel.Panel].
func (p *Panel) Takes(key tea.KeyPressMsg) bool {
	return key.String() == "y" || key.String() == "X" || p.Pager.Takes(key)
}

// Update implements [panel.Panel].
func (p *Panel) Update(msg tea.Msg) tea.Cmd {
	if p.lane != p.scene.Selected {
		p.lane = p.scene.Selected
		p.Rewind()
	}
	if key, ok := msg.(tea.KeyPressMsg); ok {
		switch key.String() {
		case "y":
			p.chart.ToggleLogY()
		case "X":
			p.chart.LogX = !p.chart.LogX
		}
	}
	return p.Pager.Update(msg)
}

// View implements [panel.Panel].
func (p *Panel) View() []string {
	lines := text.Block(p.Pager.View(), p.wordsWidth, p.height)
	if !p.stacked {
		for i, line := range p.chart.View() {
			lines[i] += text.Spaces(gutter) + line
		}
	}
	return lines
}

// Hints implements [panel.Panel].
func (p *Panel) Hints() []panel.Hint {
	hints := p.Pager.Hints()
	return slices.Insert(hints, len(hints)-1, []panel.Hint{
		{Key: "tab", Does: "lane"}, {Key: "K", Does: "lemmas"}, {Key: "n", Does: "noise"}, {Key: "b/B", Does: "its B"}, {Key: "s", Does: "schedule"},
		{Key: "m", Does: "method"}, {Key: "r", Does: "replay"}, {Key: "y X", Does: "log axes"},
	}...)
}
