package list

import (
	"cmp"
	"fmt"
	"strings"

	"driftscope/internal/render/text"
	"driftscope/tui/internal/panel"
)

const (
	titleLines = 1
	gutter     = 2
	// The most cells for a column, and the least in which a row's About is worth showing.
	widestName, widestValue, leastAbout = 24, 24, 20
)

// rowLines is the room for the rows. The details get up to two fifths of the panel.
func (l *List) rowLines() int {
	lines := l.height - titleLines
	if l.DetailLines > 0 {
		lines -= min(l.DetailLines, l.height*2/5) + 1 // with their rule
	}
	return max(min(lines, len(l.items)), 1)
}

// View implements [panel.Panel].
func (l *List) View() []string {
	th, chosen := l.scene.Theme, l.Chosen()
	lines := []string{l.heading()}
	if chosen == nil {
		return append(lines, th.Muted.Render("  Nothing has those words."))
	}
	lines = append(lines, text.Block(l.rows(), l.width, l.rowLines())...)
	if l.DetailLines == 0 {
		return lines
	}
	lines = append(lines, l.rule())
	details := panel.Paragraph("", l.scene.Say(chosen.About), l.width)
	if chosen.Details != nil {
		details = chosen.Details(l.width)
	}
	return append(lines, panel.Clip(details, l.width, l.height-len(lines))...)
}

func (l *List) heading() string {
	th := l.scene.Theme
	title := th.Title.Render(l.Title) + "  "
	if l.Filtered() {
		return title + l.filter.View()
	}
	invitation := "type to filter"
	if text.Width(title+invitation+l.Aside) >= l.width {
		invitation = ""
	}
	return text.Between(title+th.Muted.Render(invitation), th.Muted.Render(l.Aside), l.width)
}

// rule parts the rows from the details, and says where among them the cursor is.
func (l *List) rule() string {
	th, place := l.scene.Theme, fmt.Sprintf(" %d of %d", l.at+1, len(l.shown))
	caption := ""
	if l.Caption != "" {
		caption = th.Faint.Render("── ") + th.Muted.Render(l.scene.Say(l.Caption)) + " "
	}
	caption = text.Truncate(caption, l.width-len(place))
	return caption + th.Faint.Render(strings.Repeat("─", max(l.width-text.Width(caption)-len(place), 0))) + th.Muted.Render(place)
}

// columns gives the widths that suit every item, so that none moves as the filter changes. Each has its gutter.
func (l *List) columns() (group, name, value int) {
	fit := func(width *int, cell string, most int) {
		if cell != "" {
			*width = max(*width, min(text.Width(cell), most)+gutter)
		}
	}
	for i := range l.items {
		item := &l.items[i]
		fit(&group, item.Group, widestName)
		fit(&name, item.Name, widestName)
		fit(&value, item.Value, widestValue)
	}
	return group, name, value
}

// FieldWidth is the room for [List.Field].
func (l *List) FieldWidth() int {
	group, name, _ := l.columns()
	return max(l.width-group-name-len("> "), 1)
}

func (l *List) rows() (lines []string) {
	s, th := l.scene, l.scene.Theme
	group, name, value := l.columns()
	for i := l.top; i < min(l.top+l.rowLines(), len(l.shown)); i++ {
		row := l.shown[i]
		heading, mark, nameInk, valueInk := "", "  ", text.Ink(""), text.Ink("")
		if i == l.top || row.Group != l.shown[i-1].Group {
			heading = row.Group
		}
		if row.Muted {
			valueInk = th.Muted
		}
		if i == l.at {
			mark, nameInk = "▸ ", th.Accent
		}
		line := th.Muted.Render(text.Pad(heading, group)) + nameInk.Render(mark+text.Pad(s.Say(row.Name), name-gutter)) + text.Spaces(gutter)
		rest := valueInk.Render(s.Say(row.Value))
		switch {
		case i == l.at && l.Field != "":
			rest = l.Field
		case row.argument != "":
			rest = cmp.Or(rest, " ") + th.Accent.Render(s.Say(" → "+row.argument))
		case text.Width(rest) <= max(value-gutter, 0) && l.width-text.Width(line)-value >= leastAbout:
			rest = text.Pad(rest, value) + th.Muted.Render(s.Say(row.About))
		}
		lines = append(lines, line+rest)
	}
	return lines
}
