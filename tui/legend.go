package tui

import (
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"driftscope/tui/internal/help"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/theme"
)

// A helpView lists the keys. Typing in it goes on in the finder, which has them all.
type helpView struct {
	help.Pager
	model *Model
}

func (m *Model) help() tea.Cmd {
	view := &helpView{model: m}
	view.Extra = []panel.Hint{{Key: "a-z", Does: "find"}}
	view.Content = func(width int) []string {
		th := m.scene.Theme
		return help.Lines(th, slices.Concat([]help.Group{essentials}, helpGroups(m.keys), []help.Group{legend(th), glossary}), width)
	}
	return m.open(view)
}

func beginsSearch(key tea.KeyPressMsg) bool {
	return key.Text == "/" || key.Text != "q" && strings.ContainsFunc(key.Text, unicode.IsLetter)
}

func (v *helpView) Takes(key tea.KeyPressMsg) bool { return beginsSearch(key) || v.Pager.Takes(key) }

func (v *helpView) Update(msg tea.Msg) tea.Cmd {
	if key, ok := msg.(tea.KeyPressMsg); ok && beginsSearch(key) {
		return v.model.find(key)
	}
	return v.Pager.Update(msg)
}

var essentials = help.Group{Title: "Start here", Keys: []panel.Hint{
	{Key: "space", Does: "pause"},
	{Key: "tab", Does: "select a lane"},
	{Key: "m s", Does: "change its method, its schedule"},
	{Key: "n", Does: "change the noise"},
	{Key: "←", Does: "go back in time; u undoes"},
	{Key: "p", Does: "other races; T is the tour"},
	{Key: ":", Does: "find anything: adam, lr 0.01"},
}}

// legend explains the signs in a chart, as this theme draws them.
func legend(th *theme.Theme) help.Group {
	line := panel.Hint{Key: "━━", Does: "the selected lane"}
	spike, dashed, ghost := "╎", "╌╌", th.GhostStroke().Sample(2)
	switch {
	case th.Fine():
		line.Key, spike, dashed, ghost = "⠶⠶", "⠅", "⠒ ⠒", "⠒⠒"
	case th.Mono:
		line = panel.Hint{Key: "─ ━ ═", Does: "lanes 1, 2, 3, as in the table"}
	}
	return help.Group{Title: "Reading the charts", Keys: []panel.Hint{
		line,
		{Key: "1 2 3", Does: "a lane's number, at the head of its curve or path"},
		{Key: spike, Does: "a spike, too brief to move the line"},
		{Key: "▲", Does: "a change"},
		{Key: "×", Does: "a trial diverged; the line goes on with the survivors"},
		{Key: "↑ ↓", Does: "the line leaves the chart: it blows up, or is 0 on a log axis"},
		{Key: dashed, Does: "what the chart's title names"},
		{Key: ghost, Does: "if dim, the ghost: the lane without your change"},
		{Key: "░░", Does: "the selected lane's trials, from the least to the greatest"},
	}}
}

var glossary = help.Group{Title: "Glossary", Keys: []panel.Hint{
	{Key: "lane", Does: "one method in the race"},
	{Key: "trial", Does: "one run of a lane. Curves average the trials; all lanes get the same noise"},
	{Key: "rank", Does: "by the ranked metric as it stands, and at the end by its mean over the last tenth"},
	{Key: "ghost", Does: "the lane as it would be without your change, on the same noise"},
	{Key: "‖∇f‖", Does: "the length of the true gradient: 0 at a minimum"},
	{Key: "gap", Does: "how far f is above its least value f*"},
	{Key: "drift", Does: "the squared distance from the start, ‖x−x0‖²"},
	{Key: "oracle", Does: "gives one noisy gradient a call. A batch is the mean of several"},
	{Key: "BG-0", Does: "noise of variance B²·drift + G²: G is there from the start, B grows it with distance"},
	{Key: "v", Does: "a method's estimate of the gradient"},
	{Key: "step", Does: "γ, in x ← x − γ v"},
	{Key: "mix", Does: "the weight of the newest gradient in v; a small mix is a long memory"},
	{Key: "schedule", Does: "the rule that sets step and mix"},
	{Key: "momentum", Does: "v is a moving average of gradients: less noisy, but it lags"},
	{Key: "STORM", Does: "momentum that corrects v for each move, by one sample taken at both ends"},
	{Key: "n-", Does: "normalized, as in nsgd, nsgdm, nstorm: every move has length γ"},
	{Key: "Upadhyay", Does: "the paper on normalized methods; t explains a lane's theorem"},
	{Key: "Jiang", Does: "the paper on STORM's schedules"},
}}
