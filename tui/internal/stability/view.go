package stability

import (
	"fmt"
	"image"
	"math"
	"slices"

	"driftscope/core"
	"driftscope/internal/render/heat"
	"driftscope/internal/render/text"
	"driftscope/internal/study/maps"
	"driftscope/presets"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/theme"
)

// headingLines stand above the chart, and read the cell under the cursor.
const headingLines = 1

// resolution is the number of cells that suits the window and the lanes in sight.
func (p *Panel) resolution() image.Point {
	const least, most, labels = 7, 33, 6
	rows, across := 1, min(len(p.lanes), 3)
	if len(p.lanes) > 3 && p.size.Y >= 34 {
		rows, across = 2, (len(p.lanes)+1)/2
	}
	size := heat.Room(image.Pt(p.size.X-labels, p.size.Y-headingLines), image.Pt(across, rows))
	return image.Pt(min(max(size.X, least), most), min(max(size.Y, least), most))
}

// A drawing is what the picture depends on. The run behind the panel sends many frames that leave it alone.
type drawing struct {
	m                  *maps.Map
	done               float64
	over               bool
	size, cursor       image.Point
	quantity, selected int
	hidden             [core.MaxLanes]bool
	theme              *theme.Theme
	seen               *presets.Scenario
}

// View implements [panel.Panel].
func (p *Panel) View() []string {
	s, th := p.scene, p.scene.Theme
	switch {
	case p.job.Err != nil && !p.job.Stopped():
		return panel.Paragraph(th.Bad, s.Say("The map failed: "+p.job.Err.Error()), p.size.X)
	case p.m == nil:
		return []string{th.Muted.Render("setting up…")}
	}
	lanes := p.shown()
	focus := max(0, slices.Index(lanes, s.Selected))
	if now := (drawing{p.m, p.job.Done, p.job.Over, p.size, p.cursor, p.quantity, s.Selected, s.Hidden, th, p.seen}); now != p.drawn {
		p.drawn, p.picture = now, p.chart(lanes, focus).Render(p.size.X, p.size.Y-headingLines)
	}
	return append([]string{text.Between(p.reading(lanes[focus]), " "+p.state(lanes), p.size.X)}, p.picture.Lines...)
}

func (p *Panel) chart(lanes []int, focus int) heat.Chart {
	s, th := p.scene, p.scene.Theme
	c := p.m.Chart(lanes, p.quantity)
	c.Look = heat.Look{Color: !th.Mono, ASCII: th.ASCII, Label: th.Muted, Lost: th.Bad}
	c.Cursor, c.Focus = &p.cursor, focus
	for i, lane := range lanes {
		mark := " "
		if i == focus {
			mark = th.Accent.Render("▸")
		}
		c.Panels[i].Title = mark + (th.Title + th.Lane(lane)).Render(s.Say(c.Panels[i].Title))
		if cell := p.m.At(lane, p.cursor.X, p.cursor.Y); cell != nil {
			c.Panels[i].Aside = p.value(cell)
		}
		if p.stale {
			continue
		}
		if at, found := p.m.Locate(p.present, lane); found {
			c.Panels[i].Present = &at
		}
	}
	return c
}

// value is a cell in a few characters.
func (p *Panel) value(c *maps.Cell) string {
	o := c.Outcomes[p.quantity]
	if p.m.Quantities[p.quantity].Lost || math.IsNaN(o.Mean) {
		return fmt.Sprintf("%d/%d lost", o.Lost, o.Trials)
	}
	return text.Number(o.Mean)
}

// reading describes a lane's cell under the cursor.
func (p *Panel) reading(lane int) string {
	th, m, at := p.scene.Theme, p.m, p.cursor
	pair := func(name, value string) string { return th.Muted.Render(name) + " " + value + "  " }
	line := pair(m.Symbol(m.X), maps.Written(m.X.Values[at.X])) + pair(m.Symbol(m.Y), maps.Written(m.Y.Values[at.Y])) + th.Muted.Render("→ ")
	c := m.At(lane, at.X, at.Y)
	if c == nil {
		return line + th.Muted.Render("not run yet")
	}
	if o := c.Outcomes[p.quantity]; p.m.Quantities[p.quantity].Lost {
		line += p.value(c)
	} else {
		line += p.scene.Say(o.String())
	}
	if c.Theorem != nil {
		line += "  " + th.Good.Render(p.scene.Say(c.Theorem.Name+" holds"))
	}
	return line
}

func (p *Panel) state(lanes []int) string {
	th := p.scene.Theme
	switch {
	case p.stale:
		return th.Warn.Render("of earlier settings")
	case p.job.Running():
		return th.Muted.Render(fmt.Sprintf("mapping %.0f%%", math.Floor(100*p.m.Done(lanes))))
	case p.picture.Shown < len(lanes):
		return th.Muted.Render(fmt.Sprintf("%d of %d lanes", p.picture.Shown, len(lanes)))
	}
	return ""
}

// Hints implements [panel.Panel].
func (p *Panel) Hints() []panel.Hint {
	hints := []panel.Hint{
		{Key: "← → ↑ ↓", Does: "cell"}, {Key: "enter", Does: "play it"}, {Key: "tab", Does: "lane"}, {Key: "v", Does: "value"}, {Key: "x", Does: "x axis"},
	}
	again := panel.Hint{Key: "r", Does: "map around the present settings"}
	if p.stale || p.job.Err != nil && !p.job.Stopped() {
		return append(slices.Insert(hints, 0, again), panel.Hint{Key: "esc", Does: "close"})
	}
	return append(hints, again, panel.Hint{Key: "esc", Does: "close"})
}
