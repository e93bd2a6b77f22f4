package lanes

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"driftscope/core"
	"driftscope/internal/render/tex"
	"driftscope/internal/render/text"
	"driftscope/internal/study/judge"
	"driftscope/tui/internal/scene"
)

// A row is what the columns read.
type row struct {
	*scene.Scene
	lane  int
	point *core.Point
}

// A column's width does not depend on the numbers of a run, so that the table keeps still.
type column struct {
	heading  string
	width    int
	need     int  // the columns of least need are the first to go
	measured bool // a lost lane has no such value
	value    func(row) string
}

// How much a column is needed.
const (
	spare = iota
	ofInterest
	useful
	wanted
	essential
)

const (
	numberWidth           = 8 // as in -1.2e-10
	leastName, widestName = 12, 36
)

// columnsOf lists the columns of a scene's table, from left to right.
func columnsOf(s *scene.Scene, rows []row) []column {
	race := s.Standings().Race()
	name := column{heading: "lane", width: leastName, need: essential, value: row.name}
	for _, r := range rows {
		name.width = max(name.width, min(text.Width(r.name()), widestName))
	}
	columns := []column{name}
	if len(rows) > 1 {
		columns = append(columns, column{heading: "rank", need: essential, value: row.rank})
	}
	ranked := s.Ranked()
	if s.HasResult() {
		columns = append(columns, resultColumns(s, race)...)
	} else {
		both := text.Width(s.Theme.Spell("0.0123 ± 0.0123"))
		columns = append(columns, column{heading: heading(s, ranked), width: both, need: essential, measured: true, value: withSpread(ranked, both)})
	}
	add := func(m core.Metric, need int) {
		if m != ranked {
			columns = append(columns, column{heading: heading(s, m), width: numberWidth, need: need, measured: true, value: number(m)})
		}
	}
	for _, m := range s.OwnMetrics() {
		add(m, useful)
	}
	add(s.Gradient(), ofInterest)
	add(core.Drift, useful)
	add(core.Gap, ofInterest)
	add(core.EstimatorError, spare)
	return append(columns,
		column{heading: core.Step.Short, width: numberWidth - 1, need: wanted, measured: true, value: row.step},
		column{heading: core.Mix.Short, width: numberWidth - 1, need: spare, measured: true, value: row.mix},
		column{heading: core.BatchSize.Short, width: 5, need: useful, measured: true, value: count(core.BatchSize)},
		column{heading: core.Calls.Short, width: 5, need: wanted, measured: true, value: count(core.Calls)},
	)
}

// resultColumns are those of the table that the run command prints.
func resultColumns(s *scene.Scene, race judge.Race) []column {
	columns := []column{
		{heading: heading(s, race.Metric), value: func(r row) string { return text.Number(race.Of(r.lane).Centre) }},
		{heading: "behind", value: func(r row) string {
			place := race.Of(r.lane)
			if place.Behind.Verdict == "" {
				return place.Caveat()
			}
			return cmp.Or(place.Caveat(), place.Behind.Size())
		}},
		{heading: "verdict", value: func(r row) string { return race.Verdict(race.Of(r.lane)) }},
	}
	for i := range columns {
		c := &columns[i]
		c.need, c.measured = essential, true
		for lane := range s.Frame.Lanes {
			c.width = max(c.width, text.Width(c.value(row{Scene: s, lane: lane})))
		}
	}
	return columns
}

// heading names a metric in a few cells.
func heading(s *scene.Scene, m core.Metric) string {
	const widest = 20
	_, name := m.Titles(s.Frame.Built.Plan.Problem.Constants)
	return text.Truncate(s.Say(tex.Plain(name)), widest)
}

func number(m core.Metric) func(row) string {
	return func(r row) string { return text.Number(r.Value(r.point, m)) }
}

func count(m core.Metric) func(row) string {
	return func(r row) string { return text.Count(r.Value(r.point, m)) }
}

func withSpread(m core.Metric, width int) func(row) string {
	return func(r row) string {
		value := r.Value(r.point, m)
		both := r.Theme.Spell(text.PlusMinus(value, r.point.Stat(m).Std))
		if r.Median || text.Width(both) > width {
			return text.Number(value)
		}
		return both
	}
}

// name is the lane's label, its method where the label does not tell, and the trials that it has lost.
func (r row) name() string {
	lane, name := r.Lane(r.lane), r.Label(r.lane)
	if first, _, _ := strings.Cut(lane.Label, " "); first != lane.Method && lane.Method != r.LaneAtStart(r.lane).Method {
		name = lane.Method + " (was " + name + ")"
	}
	if lost := len(r.losses()); lost > 0 && r.point.Alive > 0 && !r.HasResult() {
		name += fmt.Sprintf(" ×%d lost", lost)
	}
	return name
}

// shortened cuts the middle out of a name that is too wide, since names that are alike differ at the end.
func shortened(name string, width int) string {
	if text.Width(name) <= width {
		return name
	}
	tail := []rune(name)
	for text.Width(string(tail)) > width/2 {
		tail = tail[1:]
	}
	return text.Truncate(name, width-text.Width(string(tail))) + string(tail)
}

// rank is known for the present alone.
func (r row) rank() string {
	if r.InPast() {
		return text.Unknown
	}
	return humanize.Ordinal(r.Standings().Race().Of(r.lane).Rank)
}

func (r row) step() string { return text.Trim(text.Number(r.Value(r.point, core.Step))) }

func (r row) mix() string {
	switch mix := r.Value(r.point, core.Mix); {
	case mix == 1:
		return text.Unknown // nothing is mixed in
	case mix >= 0.9995:
		return "≈1"
	default:
		return text.Trim(text.Number(mix))
	}
}

// losses are the lane's trials that had diverged by the row's point.
func (r row) losses() []core.Loss {
	losses := r.Frame.Lanes[r.lane].Losses
	return losses[:min(len(losses), r.Frame.Scenario.Trials()-r.point.Alive)]
}
