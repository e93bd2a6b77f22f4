package figure

import (
	"cmp"
	"fmt"
	"image/color"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	margin      vg.Length = 10
	titleHeight vg.Length = 20
	noteHeight  vg.Length = 10 // of one line
	mostColumns           = 3

	narrowCell vg.Length = 150 // panels are stacked rather than made narrower
	leastCell  vg.Length = 70
)

// page is a figure laid out: title, panels, legend and note, from the top. Its lengths are those of
// the usual font size.
type page struct {
	width, height, edge   vg.Length
	title                 string
	note                  []string
	titleStyle, noteStyle text.Style
	plots                 [][]*gonum.Plot
	bar                   barRow
	legend                legend
	legendPlace           Place
}

func layOut(f Figure, l lettering) (page, error) {
	d, zoom := f.Design, vg.Length(f.Design.zoom())
	p := page{
		width: d.Width / zoom, height: d.Height / zoom, edge: margin, legendPlace: cmp.Or(d.Legend, Below),
		titleStyle: l.style(11, text.XCenter, text.YTop), noteStyle: l.style(7, text.XCenter, text.YTop),
	}
	columns, cell := f.grid(p.width)
	rows := (len(f.Panels) + columns - 1) / columns
	if p.width == 0 {
		p.width = vg.Length(columns)*cell.X + 2*p.edge
	} else {
		p.edge = 2 // the paper has margins of its own
		cell = cell.Scale((p.width - 2*p.edge) / vg.Length(columns) / cell.X)
	}
	panels := make([]panel, len(f.Panels))
	for i, described := range f.Panels {
		panels[i] = newPanel(described, d.Dashes)
	}
	inner := p.width - 2*p.edge
	p.legend = newLegend(panels, l, inner, p.legendPlace)
	p.bar = newBarRow(panels, p.legend.style)
	p.noteStyle.Color = color.Gray{Y: 0x55}
	p.title, p.note = fit(f.Title, p.titleStyle, inner), wrap(f.Note, p.noteStyle, inner)
	if p.height == 0 {
		p.height = p.header() + vg.Length(rows)*cell.Y + p.footer()
	} else if rows > 0 {
		cell.Y = (p.height - p.header() - p.footer()) / vg.Length(rows)
	}
	if min(cell.X, cell.Y) < leastCell {
		return p, fmt.Errorf("a figure of %.3g × %.3g in has no room for %d × %d panels at this font size; make it larger, "+
			"or give it fewer panels, a smaller font_size or an empty caption", p.width*zoom/vg.Inch, p.height*zoom/vg.Inch, columns, rows)
	}
	for i, panel := range panels {
		if i%columns == 0 {
			p.plots = append(p.plots, make([]*gonum.Plot, columns))
		}
		p.plots[i/columns][i%columns] = panel.axes(l, cell)
	}
	return p, nil
}

// grid gives the number of columns for a page of this width, or of any if it is 0, and a panel's usual size.
func (f Figure) grid(width vg.Length) (columns int, cell vg.Point) {
	columns, cell = min(len(f.Panels), mostColumns), vg.Point{X: 250, Y: 205}
	if len(f.Panels) == 4 {
		columns = 2
	}
	if width > 0 {
		columns = min(columns, int(width/narrowCell))
	}
	if columns = max(1, min(cmp.Or(f.Design.Columns, columns), len(f.Panels))); columns == 1 {
		cell = vg.Point{X: 360, Y: 250}
	}
	return columns, cell
}

// legendHeightAt is the height that the legend takes of the header or the footer.
func (p page) legendHeightAt(place Place) vg.Length {
	if p.legendPlace != place {
		return 0
	}
	return p.legend.height()
}

func (p page) header() vg.Length {
	if p.title == "" {
		return p.edge + p.legendHeightAt(Above)
	}
	return p.edge + p.legendHeightAt(Above) + titleHeight
}

func (p page) footer() vg.Length {
	return p.edge/2 + p.bar.height() + p.legendHeightAt(Below) + noteHeight*vg.Length(len(p.note)) + p.edge
}

func (p page) draw(c draw.Canvas) {
	c.SetColor(color.White)
	c.Fill(c.Path())
	c.FillText(p.titleStyle, vg.Point{X: c.Center().X, Y: c.Max.Y - p.edge/2}, p.title)
	p.drawPanels(draw.Crop(c, p.edge, -p.edge, p.footer(), -p.header()))

	top := p.footer() - p.edge/2
	p.bar.draw(c, top)
	top -= p.bar.height()
	switch p.legendPlace {
	case Below:
		p.legend.draw(c, top)
	case Above:
		p.legend.draw(c, c.Max.Y-p.header()+p.legend.height()+p.edge/2)
	}
	for i, line := range p.note {
		c.FillText(p.noteStyle, vg.Point{X: c.Center().X, Y: top - p.legendHeightAt(Below) - noteHeight*vg.Length(i) - 2}, line)
	}
}

func (p page) drawPanels(c draw.Canvas) {
	if len(p.plots) == 0 {
		return
	}
	cells := gonum.Align(p.plots, draw.Tiles{Rows: len(p.plots), Cols: len(p.plots[0]), PadX: margin, PadY: margin}, c)
	for i, row := range p.plots {
		for j, panel := range row {
			if panel != nil {
				panel.Draw(cells[i][j])
			}
		}
	}
	if p.legendPlace.inCorner() && len(p.legend.rows) > 0 {
		p.legend.drawIn(p.plots[0][0].DataCanvas(cells[0][0]), p.legendPlace)
	}
}
