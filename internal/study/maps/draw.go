package maps

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/internal/render/figure"
	"driftscope/internal/render/heat"
	"driftscope/internal/render/plot"
	"driftscope/internal/render/text"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/report"
	"driftscope/presets/catalogue"
)

const outlined = "a theorem's conditions hold"

// bar spans the q-th quantity in these lanes. It stops short of the cells that blew up without being
// lost, which would leave all others one colour.
func (m *Map) bar(lanes []int, q int) plot.ColorBar {
	quantity := m.Quantities[q]
	bar := plot.ColorBar{Label: quantity.String(), High: 1}
	if quantity.Lost {
		bar.Label = "share of trials lost"
		return bar
	}
	var values []float64
	for _, lane := range lanes {
		for i := range m.sets {
			if v := m.value(m.cells[m.index(lane, 0, 0)+i].Load(), q); math.Abs(v) < math.Inf(1) {
				values = append(values, v)
			}
		}
	}
	if slices.Sort(values); len(values) == 0 {
		return bar
	}
	least, quartile, most := values[0], values[len(values)/4], values[len(values)-1]
	origin := m.origin(quantity.Metric)
	if bar.Log = least >= 0 && most > 0; bar.Log {
		least = values[slices.IndexFunc(values, func(v float64) bool { return v > 0 })]
		bar.High = min(most, max(10*origin, 1e3*max(quartile, least)))
		if origin > 0 && least < origin {
			bar.High = min(bar.High, 100*origin)
		}
		bar.Low = min(max(least, bar.High/1e12), bar.High/1.1)
	} else {
		bar.Low, bar.High = least, min(most, max(origin, quartile))
		bar.High = max(bar.High, least+1e-3*math.Abs(least), least+1e-100)
	}
	bar.Open = most > bar.High
	return bar
}

// origin is a metric's value in a run that never moves, or 0 if that is not known.
func (m *Map) origin(metric core.Metric) float64 {
	gap, norm := m.start.Built.AtStart()
	switch {
	case math.IsInf(gap+norm, 0) || math.IsNaN(norm):
		return 0
	case metric.IsGap():
		return gap
	case metric == core.MeanGradNormSq:
		return norm * norm
	case slices.Contains([]core.Metric{core.GradNorm, core.MeanGradNorm, core.TailGradNorm, core.MinGradNorm}, metric):
		return norm
	}
	return 0
}

// heat is a lane's map, without its ticks.
func (m *Map) heat(lane, q int, bar plot.ColorBar) *plot.Heat {
	h := &plot.Heat{Bar: bar, Outline: outlined, Cells: make([][]plot.HeatCell, len(m.Y.Values))}
	for y := range h.Cells {
		for x := range m.X.Values {
			c := m.nearest(lane, x, y)
			cell := plot.HeatCell{Value: m.value(c, q)}
			if c != nil {
				cell.Lost, cell.Outlined = c.Outcomes[q].LostShare(), c.Theorem != nil
				cell.Uphill = c.Outcomes[q].Uphill
			}
			h.Cells[y] = append(h.Cells[y], cell)
		}
	}
	return h
}

// name is an axis's key as people say it.
func (m *Map) name(axis grid.Axis) string {
	f, _ := m.start.Field(axis.Key)
	return map[catalogue.Role]string{catalogue.RoleNoiseGrowth: "noise growth ", catalogue.RoleNoiseLevel: "noise level "}[f.Role] + m.Symbol(axis)
}

// Symbol is an axis's key in short.
func (m *Map) Symbol(axis grid.Axis) string {
	switch f, _ := m.start.Field(axis.Key); {
	case f.Role != catalogue.RoleNoiseGrowth && f.Role != catalogue.RoleNoiseLevel:
		return text.Safe(strings.TrimPrefix(axis.Key, grid.EveryLane("")))
	case len(f.Name) == 1: // the papers write B and G
		return strings.ToUpper(f.Name)
	default:
		return f.Name
	}
}

// Chart draws these lanes' q-th quantity for a terminal, as far as the map has run.
func (m *Map) Chart(lanes []int, q int) heat.Chart {
	decade := func(exponent int) string { return text.Short(math.Pow10(exponent)) }
	c := heat.Chart{XLabel: m.name(m.X), YLabel: m.name(m.Y)}
	bar, x, y := m.bar(lanes, q), ticks(m.X, false, decade), ticks(m.Y, false, decade)
	for _, lane := range lanes {
		h := m.heat(lane, q, bar)
		h.X, h.Y = x, y
		c.Panels = append(c.Panels, heat.Panel{Title: report.Label(m.Label(lane)), Heat: h})
	}
	return c
}

// Figure has a panel for each lane, of the first quantity.
func (m *Map) Figure() figure.Figure {
	f := figure.Figure{Title: report.Title(m.scenario()), Note: fmt.Sprintf("%s. %s.", m.setting(), m.method())}
	bar, x, y := m.bar(m.Lanes(), 0), ticks(m.X, true, text.PowerOfTen), ticks(m.Y, true, text.PowerOfTen)
	for _, lane := range m.Lanes() {
		h := m.heat(lane, 0, bar)
		h.X, h.Y = x, y
		f.Panels = append(f.Panels, plot.Plot{Title: m.Label(lane), X: plot.Axis{Label: m.name(m.X)}, Y: plot.Axis{Label: m.name(m.Y)}, Heat: h})
	}
	return f
}
