package maps

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"driftscope/internal/render/heat"
	"driftscope/internal/render/text"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/report"
)

// The writers take a map that has run, and its first quantity.

type mapJSON struct {
	report.Provenance
	Metric   string     `json:"metric"`
	X        axisJSON   `json:"x"`
	Y        axisJSON   `json:"y"`
	Lanes    []laneJSON `json:"lanes"`
	Notes    []string   `json:"notes"`
	Warnings []string   `json:"warnings"`
}

type axisJSON struct {
	Key    string         `json:"key"`
	Values []report.Value `json:"values"`
}

type laneJSON struct {
	Label    string           `json:"label"`
	Mean     [][]report.Float `json:"mean"`
	Stderr   [][]report.Float `json:"stderr"`
	Diverged [][]report.Float `json:"diverged"`
	Uphill   [][]bool         `json:"uphill"`
	Theorem  [][]*string      `json:"theorem"`
}

func asJSON(axis grid.Axis) axisJSON {
	written := axisJSON{Key: axis.Key}
	for _, v := range axis.Values {
		written.Values = append(written.Values, report.Value(v))
	}
	return written
}

// rows reads something from each of a lane's cells, with a row for each y.
func rows[T any](m *Map, lane int, read func(*Cell) T) [][]T {
	all := make([][]T, len(m.Y.Values))
	for y := range all {
		for x := range m.X.Values {
			all[y] = append(all[y], read(m.At(lane, x, y)))
		}
	}
	return all
}

func (m *Map) stderr(c *Cell) float64 {
	if m.Quantities[0].Lost {
		return math.NaN()
	}
	return c.Outcomes[0].Stderr()
}

// WriteJSON writes each lane's cells, with a row for each y.
func (m *Map) WriteJSON(w io.Writer) error {
	document := mapJSON{Provenance: report.ProvenanceOf(m.start.Built, m.fingerprints...), Metric: m.Quantities[0].String(), X: asJSON(m.X), Y: asJSON(m.Y), Notes: m.notes(), Warnings: m.warnings()}
	for _, lane := range m.Lanes() {
		document.Lanes = append(document.Lanes, laneJSON{
			Label:    m.Label(lane),
			Mean:     rows(m, lane, func(c *Cell) report.Float { return report.Float(m.value(c, 0)) }),
			Stderr:   rows(m, lane, func(c *Cell) report.Float { return report.Float(m.stderr(c)) }),
			Diverged: rows(m, lane, func(c *Cell) report.Float { return report.Float(c.Outcomes[0].DivergedShare()) }),
			Uphill:   rows(m, lane, func(c *Cell) bool { return c.Outcomes[0].Uphill }),
			Theorem: rows(m, lane, func(c *Cell) *string {
				if c.Theorem == nil {
					return nil
				}
				return &c.Theorem.ID
			}),
		})
	}
	return report.WriteJSON(w, document)
}

// WriteCSV writes a row for each lane and cell.
func (m *Map) WriteCSV(w io.Writer) error {
	written := func(axis grid.Axis, i int) string {
		if x, ok := axis.Values[i].Number(); ok {
			return report.CSVNumber(x)
		}
		return report.CSVText(axis.Values[i].String())
	}
	records := [][]string{{"lane", "label", m.X.Key, m.Y.Key, "metric", "mean", "stderr", "survivors", "diverged", "theorem", "uphill"}}
	for _, lane := range m.Lanes() {
		for y := range m.Y.Values {
			for x := range m.X.Values {
				c := m.At(lane, x, y)
				o := c.Outcomes[0]
				records = append(records, []string{
					strconv.Itoa(lane + 1), report.CSVText(m.Label(lane)), written(m.X, x), written(m.Y, y), m.Quantities[0].String(),
					report.CSVNumber(m.value(c, 0)), report.CSVNumber(m.stderr(c)), strconv.Itoa(o.Trials - o.Lost), report.CSVNumber(o.DivergedShare()), cmp.Or(c.Theorem, new(Theorem)).ID,
					report.CSVFlag(o.Uphill),
				})
			}
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// WriteTable draws the map for people.
func (m *Map) WriteTable(w io.Writer, style report.Style) error {
	p, c := report.NewPage(style), m.Chart(m.Lanes(), 0)
	if style.Color {
		c.Look = heat.Look{Color: true, Title: report.Bold, Label: report.Faint, Lost: report.Red}
	}
	p.Heading(report.Title(m.scenario()), "")
	p.Paragraph("", m.setting())
	p.Gap()
	p.Lines(c.Render(max(p.Width(), style.Width), 0).Lines...)
	p.Gap()
	p.Paragraph("", m.method()+".")
	p.Remarks(m.notes(), m.warnings())
	return p.Write(w)
}

// setting describes what the cells share.
func (m *Map) setting() string {
	s := m.scenario()
	var parts []string
	for _, part := range [][2]string{
		{"problem.name", s.Problem().Name}, {"problem.dim", "d = " + text.Int(m.start.Built.Plan.Problem.Dim())}, {"noise.name", "noise " + s.Noise().Name},
		{"iterations", text.Plural(s.Iterations(), "iteration")}, {"budget", text.Plural(int(s.Budget()), "oracle call")},
		{"trials", text.Plural(s.Trials(), "trial")}, {"seed", fmt.Sprint("seed ", s.Seed())},
	} {
		if key := part[0]; key != m.X.Key && key != m.Y.Key && (key != "budget" || s.Budget() > 0) {
			parts = append(parts, part[1])
		}
	}
	return strings.Join(parts, " · ")
}

func (m *Map) method() string {
	lost := "trial is lost once its gradient norm or drift passes diverge_at"
	switch limit := m.start.Built.Plan.DivergeAt; {
	case m.X.Key == "diverge_at" || m.Y.Key == "diverge_at":
	case limit > 0:
		lost += " = " + text.Short(limit)
	default:
		lost = "trial is lost if its gradient norm ends a million times above the start's"
	}
	if m.Quantities[0].Lost {
		return "A " + lost
	}
	if m.Quantities[0].Metric.Partial {
		lost += ", or if it misses the target"
	}
	return "A cell is the mean over its surviving trials; a " + lost
}

func (m *Map) notes() []string {
	notes := report.Notes(m.start.Built)
	for _, axis := range []grid.Axis{m.X, m.Y} {
		var scaled, apart []string
		for _, lane := range m.Lanes() {
			target, concerns := m.start.Target(lane, axis.Key)
			label := report.Label(m.Label(lane))
			switch _, name, _ := strings.Cut(strings.TrimPrefix(target.Key, "lane."), "."); {
			case !concerns:
				apart = append(apart, label)
			case target.Scaled():
				scaled = append(scaled, label)
			case axis.Key == grid.EveryStep && name != m.name(axis):
				notes = append(notes, fmt.Sprintf("%s sets its own step, so there the axis is its %s", label, name))
			}
		}
		if scaled != nil {
			notes = append(notes, fmt.Sprintf("for %s the %s is the first update's; the schedule is scaled to it", strings.Join(scaled, ", "), m.name(axis)))
		}
		if apart != nil {
			notes = append(notes, fmt.Sprintf("%s changes nothing for %s", axis.Key, strings.Join(apart, ", ")))
		}
	}
	return notes
}

func (m *Map) warnings() []string {
	warnings := append([]string{}, m.start.Built.Warnings...)
	for _, a := range m.sets[0] {
		if m.start.SetInMidRun(a.Key) {
			warnings = append(warnings, fmt.Sprintf("an event sets %s in mid-run; the map changes only its value at the start", a.Key))
		}
	}
	return warnings
}
