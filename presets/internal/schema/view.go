package schema

import (
	"slices"

	"driftscope/core"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/literal"
)

var (
	charts      = append(chartedMetrics(), "variance", "guarantee", core.Companion.Name, "landscape")
	laneNumbers = catalogue.Between(1, core.MaxLanes)
)

// chartedMetrics names the built-in metrics that any run has at every point.
func chartedMetrics() []string {
	return slices.DeleteFunc(slices.Clone(core.BuiltIn()), func(m core.Metric) bool { return m.OnRequest || !m.Of.IsZero() }).Names()
}

// ViewParameters are the keys of [view], and of an event's view.
var ViewParameters = []Parameter{
	{
		Name: "charts", Kind: catalogue.KindName, Open: true, List: true, Derived: "the ranked metric, the scenario's own, grad_norm, drift", Help: "the charts to show; auto leaves it to the window's size",
		Choices: append([]string{"auto"}, charts...),
	},
	{Name: "focus", Kind: catalogue.KindName, Choices: charts, Open: true, Derived: "the first chart", Help: "the chart that keys act on"},
	{Name: "full", Kind: catalogue.KindFlag, Default: catalogue.Bool(false), Help: "show the focused chart alone"},
	{Name: "projector", Kind: catalogue.KindFlag, Default: catalogue.Bool(false), Help: "give the screen to one or two charts and the caption"},
	{
		Name: "x_axis", Kind: catalogue.KindName, Choices: []string{"iterations", "calls", "epochs"}, Default: catalogue.Text("iterations"),
		Help: "what the x axis counts; an epoch is as many oracle calls as the problem has rows",
	},
	{Name: "x_scale", Kind: catalogue.KindName, Choices: []string{"linear", "log"}, Derived: "each chart's usual one", Help: "the scale of the x axis"},
	{Name: "y_scale", Kind: catalogue.KindName, Choices: []string{"linear", "log"}, Derived: "each chart's usual one", Help: "the scale of every y axis"},
	{
		Name: "log_y", Kind: catalogue.KindName, List: true, Choices: charts, Open: true, Derived: "as y_scale says",
		Help: "the charts whose y axis is logarithmic; the others are linear",
	},
	{
		Name: "y_range", Kind: catalogue.KindName, Choices: []string{"all", "recent"}, Default: catalogue.Text("all"),
		Help: "the part of the run that the y axes fit",
	},
	{
		Name: "smooth", Kind: catalogue.KindNumber, Default: catalogue.Number(0), Bounds: catalogue.Between(0, 1),
		Help: "the share of the x axis over which curves are averaged",
	},
	{
		Name: "style", Kind: catalogue.KindName, Choices: []string{"fine", "lines"}, Derived: "fine, where the terminal has colour and braille",
		Help: "curves in braille dots, or in line characters",
	},
	{
		Name: "statistic", Kind: catalogue.KindName, Choices: []string{"mean", "median"}, Default: catalogue.Text("mean"),
		Help: "how trials are combined into one line",
	},
	{Name: "spread", Kind: catalogue.KindFlag, Derived: "the explorer's usual", Help: "show the selected lane's spread over trials"},
	{Name: "lemmas", Kind: catalogue.KindFlag, Default: catalogue.Bool(false), Help: "draw the selected lane's lemmas on the charts that they bound"},
	{Name: "ghost", Kind: catalogue.KindFlag, Default: catalogue.Bool(false), Help: "give the scenario's own changes a ghost, as yours have"},
	{Name: "lane", Kind: catalogue.KindWhole, Default: catalogue.Number(1), Bounds: laneNumbers, Help: "the selected lane"},
	{Name: "hide", Kind: catalogue.KindWhole, List: true, Bounds: laneNumbers, Help: "the lanes left out of the charts; [] shows all"},
	{
		Name: "cursor", Kind: catalogue.KindWhole, Choices: []string{"now"}, Default: catalogue.Text("now"), Bounds: catalogue.Between(0, literal.MaxWhole),
		Help: "the iteration to look back at",
	},
	{
		Name: "open", Kind: catalogue.KindName, Choices: []string{"none", "theory", "rates", "map", "diagnose", "help"}, Default: catalogue.Text("none"),
		Help: "the view that stands in place of the charts",
	},
	{
		Name: "seconds", Kind: catalogue.KindNumber, Default: catalogue.Number(20), Bounds: catalogue.Interval{High: 86_400, OpenLow: true},
		Help: "how long the run takes in the explorer",
	},
}

// View is the section that has those keys.
var View = fixedSection("view.", ViewParameters)
