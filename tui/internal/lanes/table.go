// Package lanes draws the table of lanes, with as many columns as fit, and the verdict under it.
package lanes

import (
	"fmt"
	"slices"
	"strings"

	"driftscope/internal/render/text"
	"driftscope/tui/internal/scene"
)

// A Table is the lanes at the cursor, laid out for one width.
type Table struct {
	scene   *scene.Scene
	rows    []row
	columns []column // those that fit
	spacing int
	width   int
}

const (
	prefixWidth  = 7 // for the mark of the selected lane, the number and the swatch
	mostSpacing  = 3
	leastColumns = 3 // the name, the rank and the ranked metric
)

// New lays the table out.
func New(s *scene.Scene, width int) *Table {
	t := &Table{scene: s, width: width}
	for _, lane := range s.Rows() {
		t.rows = append(t.rows, row{s, lane, s.Point(lane)})
	}
	t.columns = columnsOf(s, t.rows)
	for i := range t.columns {
		c := &t.columns[i]
		c.width = max(c.width, text.Width(c.heading))
	}
	t.fit(width - prefixWidth)
	return t
}

// fit drops columns until the rest fit, and spreads them out if there is room. The names are
// narrowed before an essential column goes.
func (t *Table) fit(width int) {
	for {
		left, least := width, 0
		for i, c := range t.columns {
			left -= c.width
			if c.need <= t.columns[least].need {
				least = i
			}
		}
		gaps := len(t.columns) - 1
		t.spacing = max(min(left/gaps, mostSpacing), 1)
		if left >= 2*gaps {
			return
		}
		name := &t.columns[0]
		narrowed := min(name.width, name.width+left-gaps)
		if t.columns[least].need == essential && (narrowed >= leastName || len(t.columns) <= leastColumns) {
			name.width = max(narrowed, leastName)
			return
		}
		t.columns = slices.Delete(t.columns, least, least+1)
	}
}

// View returns the heading and up to height − 1 lanes, the selected among them.
func (t *Table) View(height int) []string {
	lines := []string{t.heading()}
	first := t.first(height)
	for _, r := range t.rows[first:min(len(t.rows), first+height-1)] {
		lines = append(lines, t.line(r))
	}
	return lines
}

// heading is the columns' names set in a rule, which parts the table from the charts.
func (t *Table) heading() string {
	th := t.scene.Theme
	rule := func(cells int) string {
		if cells < 4 {
			return text.Spaces(cells)
		}
		return " " + th.Faint.Render(strings.Repeat("─", cells-2)) + " "
	}
	line, gap := th.Faint.Render(strings.Repeat("─", prefixWidth-1)), 1
	for _, c := range t.columns {
		line += rule(gap) + th.Muted.Render(c.heading)
		gap = c.width + t.spacing - text.Width(c.heading)
	}
	return strings.TrimRight(line+rule(t.width-text.Width(line)+1), " ")
}

func (t *Table) selected() int {
	return slices.IndexFunc(t.rows, func(r row) bool { return r.lane == r.Selected })
}

func (t *Table) first(height int) int { return max(t.selected()-(height-2), 0) }

// LaneAt returns the lane on line y of a view of this height.
func (t *Table) LaneAt(y, height int) (int, bool) {
	i := t.first(height) + y - 1
	if y < 1 || y >= height || i >= len(t.rows) {
		return 0, false
	}
	return t.rows[i].lane, true
}

func (t *Table) line(r row) string {
	th := t.scene.Theme
	mark, swatch, ink := "  ", th.Swatch(r.lane), text.Ink("")
	if r.lane == r.Selected {
		mark, ink = th.Accent.Render("▸")+" ", th.Title
	}
	if r.Hidden[r.lane] {
		swatch, ink = th.Faint.Render("··"), th.Faint
	}
	line := mark + th.Lane(r.lane).Render(string(th.Head(r.lane))) + " " + swatch + " "
	losses := r.losses()
	lost := r.point.Alive == 0 && len(losses) > 0
	cells := ""
	for _, c := range t.columns {
		if !lost || !c.measured {
			cells += text.Pad(shortened(c.value(r), c.width), c.width+t.spacing)
		}
	}
	if !lost {
		return line + ink.Render(strings.TrimRight(cells, " "))
	}
	last := losses[len(losses)-1]
	return line + ink.Render(cells) + th.Bad.Render(fmt.Sprintf("diverged at %s (%d of %d)", text.Int(last.K), len(losses), r.Frame.Scenario.Trials()))
}

// WhyLost says why the selected lane lost its last trial, or is "" if it has lost none.
func (t *Table) WhyLost() string {
	r := t.rows[t.selected()]
	losses := r.losses()
	if len(losses) == 0 {
		return ""
	}
	return r.Label(r.lane) + ": " + losses[len(losses)-1].Reason.Explain(r.Frame.Built.Plan.DivergeAt)
}
