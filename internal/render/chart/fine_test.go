package chart

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"driftscope/internal/render/plot"
	"driftscope/internal/render/text"
)

var fine = Inks{Fine: true}

// dotRows reads a fine picture back: for each column of dots that has any, the rows of those set, from the top.
func dotRows(p Picture) map[int][]int {
	rows := map[int][]int{}
	for y, line := range p.Lines[1:] {
		for x, r := range []rune(ansi.Strip(line))[p.left:] {
			for dy, pair := range brailleBits {
				for dx, bit := range pair {
					if r > '⠀' && r <= '⣿' && uint8(r-'⠀')&bit != 0 {
						rows[2*x+dx] = append(rows[2*x+dx], 4*y+dy)
					}
				}
			}
		}
	}
	return rows
}

func TestPowerLawIsAStraightLineToADot(t *testing.T) {
	c := Chart{Inks: fine, Plot: plot.Plot{
		X: plot.Axis{Log: true}.Between(1, 1e4), Y: plot.Axis{Log: true}.Between(0.1, 1),
		Series: []plot.Series{{Points: curve(1e4, func(x float64) float64 { return math.Pow(x, -0.25) })[1:]}},
	}}
	rows := dotRows(c.Render(46, 12)) // 40 × 9 cells, and the line runs from the middle of one corner to the other's
	for column := 1; column < 80; column++ {
		want := 1.5 + 32*(float64(column)-0.5)/78
		if got := rows[column]; len(got) != 1 || math.Abs(float64(got[0])-want) > 1 {
			t.Errorf("dot column %d has rows %v, want one within 1 of %.1f", column, got, want)
		}
	}
}

func TestNoFineLaneVanishes(t *testing.T) {
	lanes := make([]Pen, 8)
	c := Chart{Inks: fine, Pens: pens(lanes...)}
	for i := range lanes {
		lanes[i] = Pen{Ink: text.Ink(ansi.Style{}.ForegroundColor(ansi.IndexedColor(100 + i)).String()), Head: '1' + rune(i)}
		c.Series = append(c.Series, plot.Series{Points: curve(100, math.Sqrt), Style: i})
	}
	lanes[7].Stroke = Heavy
	picture := c.Render(60, 9) // fewer rows than heads
	for _, s := range lanes {
		turns := strings.Count(picture.String(), string(s.Ink)) - 1
		head := regexp.MustCompile(regexp.QuoteMeta(string(s.Ink)) + "[^\x1b]*" + string(s.Head))
		if !head.MatchString(picture.String()) || turns < 2 || s.Stroke == Heavy && turns < 20 {
			t.Errorf("lane %c has %d turns, or no head:\n%s", s.Head, turns, picture)
		}
	}
}

func TestCrowdedHeadsPutTheHighestOnTop(t *testing.T) {
	c := Chart{Inks: fine, Pens: func(i int) Pen { return Pen{Head: '1' + rune(i)} }}
	for i := range 8 {
		c.Series = append(c.Series, plot.Series{Points: curve(100, func(float64) float64 { return float64(i) }), Style: i})
	}
	if picture := c.Render(60, 9); !strings.HasSuffix(picture.Lines[1], "8 7 6") || !strings.HasSuffix(picture.Lines[6], "1") {
		t.Errorf("the heads are out of order:\n%s", picture)
	}
}

func TestSmoothingCalmsNoiseButKeepsAMarkedJump(t *testing.T) {
	points := curve(1000, func(x float64) float64 { return 2 + math.Sin(x/3) + 6*math.Floor(x/501) })
	c := Chart{Inks: fine, Plot: plot.Plot{X: plot.Axis{}.Between(0, 1000), Y: plot.Axis{}.Between(0, 10), Series: []plot.Series{{Points: points}}, Events: []float64{501}, Smoothing: 0.3}}
	rows := dotRows(c.Render(46, 14)) // a unit is 4 dots, and 2 is at 33.5
	for column := 10; column < 80; column++ {
		want := 33.5 - 24*float64(column/40)
		if column != 40 && (len(rows[column]) == 0 || math.Abs(float64(rows[column][0])-want) > 1.5) {
			t.Errorf("dot column %d has rows %v, want %v", column, rows[column], want)
		}
	}
}

func TestYAxisFitsTheData(t *testing.T) {
	decay := func(x float64) float64 { return 1 + 1e4*math.Exp(-x/5) + x/1000 }
	for name, c := range map[string]struct {
		y      plot.Axis
		f      func(float64) float64
		lo, hi float64 // the axis may reach no further
	}{
		"negative":     {plot.Axis{}, func(x float64) float64 { return -0.4 - 0.006*x }, -1.3, 0},
		"far from 0":   {plot.Axis{}, func(x float64) float64 { return 1000 + x }, 990, 1150},
		"log":          {plot.Axis{Log: true}, decay, 0.1, 2e4}, // 4 decades and a little need 17 rows at 4 a decade, so they get 3
		"log, recent":  {plot.Axis{Log: true}, decay, 0.8, 1.4},
		"under decade": {plot.Axis{Log: true}, func(x float64) float64 { return 0.3 + x/100 }, 0.2, 3},
	} {
		chart := Chart{Recent: name == "log, recent", Plot: plot.Plot{X: plot.Axis{}.Between(0, 100), Y: c.y, Series: []plot.Series{{Points: curve(100, c.f)}}}}
		y := chart.yScale(chart.traces(chart.xScale(40).divided(2)), 16, 4)
		lo, hi := y.value(0), y.value(15)
		if _, shown := y.cell(c.f(100)); !shown || lo < c.lo || hi > c.hi || len(y.ticks(false, 2)) < 2 {
			t.Errorf("%s: the axis runs from %g to %g, with ticks %v", name, lo, hi, y.ticks(false, 2))
		}
	}
}

func TestHeadsKeepTheirOrder(t *testing.T) {
	heads := []head{{height: 0}, {height: 0.2}, {height: 4.6}, {height: 5}, {height: 5.2}, {height: 9}}
	if got, want := apart(heads, 10), []int{0, 1, 4, 5, 6, 9}; !slices.Equal(got, want) {
		t.Errorf("got rows %v, want %v", got, want)
	}
}

func TestAGhostIsSeenAndNamed(t *testing.T) {
	const dim text.Ink = "\x1b[2m"
	for _, inks := range []Inks{{}, fine} {
		for name, ghost := range map[string]func(float64) float64{"apart": math.Cbrt, "under its lane": func(float64) float64 { return 1 }} {
			c := Chart{Inks: inks, Pens: pens(Pen{Stroke: Heavy, GhostInk: dim}), Plot: plot.Plot{Series: []plot.Series{
				{Label: "unchanged", Role: plot.Ghost, Points: curve(100, ghost)},
				{Points: curve(100, func(float64) float64 { return 1 })},
			}}}
			picture := c.Render(40, 12).String()
			curves := regexp.MustCompile(regexp.QuoteMeta(string(dim)) + "[^\x1b]*[─⠁-⣿]")
			if !strings.Contains(picture, "unchanged") || len(curves.FindAllString(picture, -1)) < 4 {
				t.Errorf("%s, the ghost has no name or is hidden:\n%s", name, picture)
			}
		}
	}
}
