package presets

import (
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/schema"
)

// Figure is the [figure] table: how figures are drawn. docs/catalogue.md describes its keys.
type Figure struct {
	Panels         []string
	Width, Height  float64 // in points; 0 if not given
	Columns, DPI   int
	FontSize       float64
	Title, Caption catalogue.Value // a text, which may be empty, or zero if not given
	Band, Legend   string
	Smoothing      float64
	Dashes         bool

	table schema.Args
}

// A FigureAxis is what [figure] says of one axis. A limit that is not a number was not given.
type FigureAxis struct{ Label, Min, Max catalogue.Value }

// Figure returns the scenario's [figure] table.
func (s *Scenario) Figure() Figure {
	a := schema.Figure.Args(s.settings.Figure)
	width, _ := schema.Points(a.Text("width")) // both were checked
	height, _ := schema.Points(a.Text("height"))
	return Figure{
		Panels: a.Texts("panels"), Width: width, Height: height, Columns: a.Whole("columns"), DPI: a.Whole("dpi"), FontSize: a.Number("font_size"),
		Title: a.Value("title"), Caption: a.Value("caption"), Band: a.Text("band"), Legend: a.Text("legend"),
		Smoothing: a.Number("smoothing"), Dashes: a.Flag("dashes"), table: a,
	}
}

// Axes describes the axes of the panel with this index, from 0.
func (f Figure) Axes(panel int) (x, y FigureAxis) {
	of := func(key string) catalogue.Value { return schema.OfPanel(f.table.List(key), panel) }
	return FigureAxis{of("x_label"), of("x_min"), of("x_max")}, FigureAxis{of("y_label"), of("y_min"), of("y_max")}
}

// PanelNames lists what a panel of a figure can show.
func PanelNames() []string { return schema.PanelNames() }
