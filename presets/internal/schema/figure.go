package schema

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot/font"

	"driftscope/presets/catalogue"
	"driftscope/presets/internal/literal"
)

// FigureParameters are the keys of [figure].
var FigureParameters = []Parameter{
	{
		Name: "panels", Kind: catalogue.KindName, List: true, Choices: PanelNames(), Open: true, Derived: "the scenario's own metrics and bounds, or else the gradient norm, the drift and the batch",
		Help: "what run --plot draws: metrics, or charts of the explorer",
	},
	{Name: "width", Kind: catalogue.KindText, Derived: "about 3.5in for each panel", Help: `a length with its unit, as in "3.25in" or "8cm"`},
	{Name: "height", Kind: catalogue.KindText, Derived: "in proportion to the width", Help: "likewise; it includes title, legend and caption"},
	{Name: "columns", Kind: catalogue.KindWhole, Bounds: catalogue.Between(1, 8), Derived: "as many as fit, up to 3", Help: "panels side by side"},
	{
		Name: "font_size", Kind: catalogue.KindNumber, Bounds: catalogue.Between(3, 48), Default: catalogue.Number(9),
		Help: "of the axes' labels, in points; other text, lines and markers keep their proportion",
	},
	{Name: "dpi", Kind: catalogue.KindWhole, Bounds: catalogue.Between(36, 1200), Default: catalogue.Number(200), Help: "of a PNG"},
	{Name: "title", Kind: catalogue.KindText, MayBeEmpty: true, Derived: "the scenario's", Help: `above the panels; "" for none`},
	{Name: "caption", Kind: catalogue.KindText, MayBeEmpty: true, Derived: "the settings, and what the marks mean", Help: `small print below; "" for none`},
	axisLabel("x_label"), axisLabel("y_label"), axisLimit("x_min"), axisLimit("x_max"), axisLimit("y_min"), axisLimit("y_max"),
	{
		Name: "band", Kind: catalogue.KindName, Choices: []string{"deviation", "stderr", "quantiles", "none"}, Derived: "deviation, around a mean",
		Help: "the shading over the trials; quantiles are the quartiles, around the median",
	},
	{
		Name: "smoothing", Kind: catalogue.KindNumber, Bounds: catalogue.Between(0, 1), Default: catalogue.Number(0),
		Help: "the share of the x axis over which curves are averaged",
	},
	{
		Name: "legend", Kind: catalogue.KindName, Default: catalogue.Text("below"), Help: "the legend's place; a corner is one of the first panel",
		Choices: []string{"below", "above", "upper-left", "upper-right", "lower-left", "lower-right", "none"},
	},
	{Name: "dashes", Kind: catalogue.KindFlag, Default: catalogue.Bool(false), Help: "lanes differ in their dashes, as well as in colour and marker"},
}

// Figure is the section that has those keys.
var Figure = fixedSection("figure.", FigureParameters)

func axisLabel(name string) Parameter {
	return Parameter{Name: name, Kind: catalogue.KindText, List: true, MayBeEmpty: true, Derived: "what the axis shows", Help: "one for all panels, or one for each"}
}

func axisLimit(name string) Parameter {
	return Parameter{
		Name: name, Kind: catalogue.KindNumber, List: true, Choices: []string{literal.Auto}, Default: catalogue.Text(literal.Auto),
		Help: "one for all panels, or one for each",
	}
}

// PanelNames lists what a panel of a figure can show.
func PanelNames() []string {
	names := metricNames()
	charts, _ := Find(ViewParameters, "charts")
	for _, chart := range charts.Choices {
		if !slices.Contains(names, chart) {
			names = append(names, chart)
		}
	}
	return names
}

// Points reads a length such as "3.25in". Nothing gives 0.
func Points(typed string) (float64, error) {
	const shortest, longest = font.Inch / 2, 30 * font.Inch
	written := strings.ToLower(strings.ReplaceAll(typed, " ", ""))
	length, err := font.ParseLength(written)
	switch {
	case written == "" || written == literal.Default:
		return 0, nil
	case err != nil || !unicode.IsLetter(rune(written[len(written)-1])):
		return 0, fmt.Errorf(`must be a number and one of in, cm, mm and pt, as in "3.25in"; not %s`, literal.Cite(typed))
	case !(shortest <= length && length <= longest):
		return 0, fmt.Errorf("must be from 0.5in to 30in, not %s", literal.Cite(typed))
	}
	return length.Points(), nil
}

func checkFigure(a Args) error {
	for _, key := range []string{"width", "height"} {
		if _, err := Points(a.Text(key)); err != nil {
			return a.Blame(key, err)
		}
	}
	for _, axis := range []string{"x", "y"} {
		lows, highs := a.List(axis+"_min"), a.List(axis+"_max")
		for panel := range max(len(lows), len(highs)) {
			low, hasLow := OfPanel(lows, panel).Number()
			if high, hasHigh := OfPanel(highs, panel).Number(); hasLow && hasHigh && low >= high {
				return a.Blame(axis+"_max", fmt.Errorf("%s is not above %s_min, which is %s", literal.Number(high), axis, literal.Number(low)))
			}
		}
	}
	return nil
}

// OfPanel picks a panel's value: the only one, or else its own if the list is long enough.
func OfPanel(values []Value, panel int) Value {
	switch {
	case len(values) == 1:
		return values[0]
	case panel < len(values):
		return values[panel]
	}
	return Value{}
}
