package chart

import (
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"driftscope/internal/render/plot"
	"driftscope/internal/render/text"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func curve(n int, f func(x float64) float64) []plot.Point {
	points := make([]plot.Point, n+1)
	for i := range points {
		points[i] = plot.Point{X: float64(i), Y: f(float64(i))}
	}
	return points
}

func pens(list ...Pen) func(int) Pen { return func(style int) Pen { return list[style] } }

func TestPicture(t *testing.T) {
	c := Chart{Note: "log", Cursor: new(700.0), Plot: plot.Plot{
		X: plot.Axis{Count: true, Label: "k"}.Between(0, 1000), Y: plot.Axis{Label: "decay", Log: true},
		Series: []plot.Series{
			{Role: plot.Level, Points: []plot.Point{{Y: 10}}},
			{Points: curve(800, func(x float64) float64 { return 100 * math.Pow(10, -x/200) }), Losses: []float64{600}},
		},
		Events: []float64{400},
	}}
	want := `
decay  log                      
 100 ┤──╮       ┊       │       
     │  ╰─╮     ┊       │       
  10 ┤╌╌╌╌╰──╮╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌
     │       ╰─╮┊       │       
   1 ┤         ╰──╮     │       
     │          ┊ ╰─╮   │       
 0.1 ┤          ┊   ╰×─╮│       
     │          ┊      ╰●╮      
0.01 ┤          ┊       │╰─     
     └┬─────────▲──┬────┴──────┬
    k 0           500         1k
`
	if got := "\n" + c.Render(32, 12).String() + "\n"; got != want {
		t.Errorf("got:%s\nwant:%s", got, want)
	}
}

func TestSpikeSurvivesButNoiseIsCalm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	points := curve(10000, func(float64) float64 { return 1 + 2*random.Float64() })
	points[0].Y = 2 // the first value is always shown
	c := Chart{Plot: plot.Plot{Y: plot.Axis{}.Between(0, 10), Series: []plot.Series{{Points: points}}}}
	if got := c.Render(60, 20).String(); strings.ContainsAny(got, "╎╭╮") {
		t.Errorf("steady noise is not a level line:\n%s", got)
	}
	points[5003].Y = 10
	if picture := c.Render(60, 20); !strings.Contains(picture.Lines[1], "╎") {
		t.Errorf("one value in 10,000 does not reach the top row:\n%s", picture)
	}
}

func TestRunawayLeavesTheChart(t *testing.T) {
	picture := Chart{Plot: plot.Plot{Y: plot.Axis{Log: true}, Series: []plot.Series{
		{Points: curve(100, func(float64) float64 { return 1 })},
		{Points: curve(100, func(x float64) float64 { return math.Pow(10, x) }), Fit: plot.FitRunaway},
	}}}.Render(60, 12)
	if top := picture.Lines[1]; !strings.Contains(top, " 100 ┤") || !strings.Contains(top, "↑") || strings.Contains(top, "──") {
		t.Errorf("want an arrow at 100, and no plateau:\n%s", picture)
	}
}

func TestCellsMapBackToX(t *testing.T) {
	for _, log := range []bool{false, true} {
		picture := Chart{Plot: plot.Plot{X: plot.Axis{Log: log}.Between(1, 1e4)}}.Render(50, 10)
		for cell := minGutter; cell < 50; cell++ {
			if x, ok := picture.XAt(cell); !ok || picture.CellAt(x) != cell {
				t.Errorf("log %v: cell %d is x = %g, which is cell %d", log, cell, x, picture.CellAt(x))
			}
		}
		if x, _ := picture.XAt(999); math.Abs(x-1e4) > 1e-6 {
			t.Errorf("log %v: the last cell is x = %g, want 10000", log, x)
		}
	}
}

func TestAnyFloatsAtAnySize(t *testing.T) {
	float := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-2, 100),
		rapid.SampledFrom([]float64{0, math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, -math.MaxFloat64, 5e-324}))
	axis := rapid.Custom(func(t *rapid.T) plot.Axis {
		a := plot.Axis{Log: rapid.Bool().Draw(t, "log"), Count: rapid.Bool().Draw(t, "count"), Label: "calls"}
		return a.Between(float.Draw(t, "min"), float.Draw(t, "max"))
	})
	point := rapid.Custom(func(t *rapid.T) plot.Point {
		return plot.Point{X: float.Draw(t, "x"), Y: float.Draw(t, "y"), Low: float.Draw(t, "low"), High: float.Draw(t, "high")}
	})
	series := rapid.Custom(func(t *rapid.T) plot.Series {
		return plot.Series{
			Role: plot.Role(rapid.IntRange(0, int(plot.Ghost)).Draw(t, "role")), Fit: plot.Fit(rapid.IntRange(0, 2).Draw(t, "fit")),
			Points: rapid.SliceOfN(point, 0, 40).Draw(t, "points"), Extremes: rapid.Bool().Draw(t, "extremes"),
			Losses: rapid.SliceOfN(float, 0, 2).Draw(t, "losses"), Label: "unchanged", Style: rapid.IntRange(0, 2).Draw(t, "style"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		c := Chart{
			Plot: plot.Plot{
				Title: "勾配 ‖∇f‖", X: axis.Draw(t, "x"), Y: axis.Draw(t, "y"), Smoothing: float.Draw(t, "smoothing"),
				Series: rapid.SliceOfN(series, 0, 5).Draw(t, "series"), Events: rapid.SliceOfN(float, 0, 3).Draw(t, "events"),
			},
			Note: "note", Cursor: new(float.Draw(t, "cursor")), Recent: rapid.Bool().Draw(t, "recent"),
			Inks: Inks{Fine: rapid.Bool().Draw(t, "fine")}, Pens: pens(Pen{Ink: "\x1b[31m"}, Pen{Head: '1'}, Pen{Glyph: '●'}),
		}
		if rapid.Bool().Draw(t, "map") {
			c.Field = &plot.Field{Region: plot.Region{High: [2]float64{1, 1}}, Columns: 2, Rows: 2, F: rapid.SliceOfN(float, 4, 4).Draw(t, "field")}
			c.Terrain, c.Landmarks = &Terrain{Bands: 4}, []plot.Landmark{{Point: point.Draw(t, "landmark"), Label: "x*"}}
		}
		for range 5 {
			width, height := rapid.IntRange(0, 200).Draw(t, "width"), rapid.IntRange(0, 60).Draw(t, "height")
			picture := c.Render(width, height)
			if len(picture.Lines) != height {
				t.Fatalf("%d lines, want %d", len(picture.Lines), height)
			}
			for _, line := range picture.Lines {
				if text.Width(line) != width {
					t.Fatalf("%q is not %d cells wide", line, width)
				}
			}
		}
	})
}

func TestCoincidingLinesAreAllSeen(t *testing.T) {
	level := curve(100, func(float64) float64 { return 1 })
	picture := Chart{
		Plot: plot.Plot{Series: []plot.Series{{Points: level}, {Points: level, Style: 1}, {Points: level, Style: 2}}},
		Pens: pens(Pen{Stroke: Double}, Pen{Stroke: Uniform('*')}, Pen{Stroke: Heavy}),
	}.Render(40, 8)
	if !strings.Contains(picture.String(), "━━═━━*━━═") {
		t.Errorf("the lines do not take turns:\n%s", picture)
	}
}

func TestGrowingDataSeldomRescale(t *testing.T) {
	for _, rows := range []int{5, 10, 17, 30} {
		scales := map[scale]bool{}
		for top := 100.0; top < 1000; top++ {
			s := ruled(scale{hi: top, cells: rows}, 1, false)
			if scales[s] = true; s.hi < top || s.hi > (1.5+2.5/float64(rows))*top {
				t.Fatalf("%d rows show %g on an axis up to %g", rows, top, s.hi)
			}
		}
		if len(scales) > 9 {
			t.Errorf("%d rows take %d scales to grow tenfold", rows, len(scales))
		}
	}
}
