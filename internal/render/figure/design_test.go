package figure

import (
	"bytes"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"driftscope/internal/render/plot"
	"driftscope/internal/render/tex"
)

func powerLaw(n int) plot.Plot {
	s := plot.Series{Label: "a lane"}
	for k := 1; k <= n; k++ {
		s.Points = append(s.Points, plot.Point{X: math.Pow(1.05, float64(k)), Y: math.Pow(1.05, -float64(k)/2)})
	}
	return plot.Plot{X: plot.Axis{Log: true}, Y: plot.Axis{Log: true}, Series: []plot.Series{s}}
}

func TestAFigureHasTheSizeAskedFor(t *testing.T) {
	f := Figure{Panels: []plot.Plot{powerLaw(50)}, Design: Design{Width: 3.25 * vg.Inch, Height: 2 * vg.Inch, FontSize: 7, DPI: 100, Legend: UpperRight}}
	if size, err := png.DecodeConfig(bytes.NewReader(written(t, f, PNG))); err != nil || size.Width != 325 || size.Height != 200 {
		t.Errorf("the PNG is %d × %d, %v", size.Width, size.Height, err)
	}
	if want := "/MediaBox [0 0 234.00 144.00]"; !bytes.Contains(written(t, f, PDF), []byte(want)) {
		t.Errorf("the PDF lacks %s", want)
	}
	f.Panels = slices.Repeat(f.Panels, 6)
	if err := f.Write(io.Discard, SVG); err == nil || !strings.Contains(err.Error(), "no room for 2 × 3 panels") {
		t.Errorf("got %v", err)
	}
}

func TestLimitsSetTheAxes(t *testing.T) {
	p := panel{Plot: powerLaw(100)}
	p.X.Min, p.X.Max, p.Y.Min = new(1.0), new(10.0), new(-1.0)
	if x, y := p.scales(); x.Low != 0 || x.High != 1 || y.Low < -0.55 || y.Low > -0.48 {
		t.Errorf("x is %+v, and y %+v, which should fit the points in view", x, y)
	}
	p.Y.Min = new(1e3)
	if _, y := p.scales(); y.Low != 3 || y.High <= 3 {
		t.Errorf("with the data below it, y is %+v", y)
	}
}

func TestSmoothingKeepsAPowerLawAndHidesNoChange(t *testing.T) {
	p := powerLaw(200)
	law := slices.Clone(p.Series[0].Points)
	p.Events = []float64{law[101].X}
	for i := range law {
		if i > 100 {
			law[i].Y *= 1e3
		}
		p.Series[0].Points[i].Y = law[i].Y * math.Exp(float64(i%2)-0.5)
	}
	p.Smoothing = 0.2
	smoothed := newPanel(p, false).series[0].Points
	for _, i := range []int{20, 50, 90, 112, 150} {
		if off := math.Abs(math.Log(smoothed[i].Y / law[i].Y)); off > 0.05 {
			t.Errorf("point %d is off by a factor of %g", i, math.Exp(off))
		}
	}
}

func TestLabelsNeverOverlapOnAShortAxis(t *testing.T) {
	width := func(label string) vg.Length { return 5 * vg.Length(len(label)) }
	if ticks := (scale{plot.Scale{High: 1e4}}).ticksThatFit(90, width); len(ticks) != 3 {
		t.Errorf("got %v, want 0, 5000 and 10000", ticks)
	}
}

func TestAFormulaIsNotWrapped(t *testing.T) {
	style := newLettering(false).style(9, 0, 0)
	if lines := wrap(`a $\beta = 0.9$ b`, style, style.Width(`$\beta = 0.9$`)); len(lines) != 3 {
		t.Errorf("wrapped as %q", lines)
	}
}

func TestTheFontsHaveTheMathematics(t *testing.T) {
	for _, command := range tex.Commands() {
		for _, s := range tex.Spans("$x" + command + " x$") {
			face := fonts().Lookup(map[bool]font.Font{false: typeface, true: italic}[s.Italic], 10)
			for _, r := range s.Text {
				if glyph, _ := face.Face.GlyphIndex(nil, r); glyph == 0 || r == '$' {
					t.Errorf("%s cannot be drawn", command)
				}
			}
		}
	}
}

func TestAPNGRecordsItsResolution(t *testing.T) {
	file := written(t, Figure{Panels: []plot.Plot{powerLaw(5)}, Design: Design{DPI: 254}}, PNG)
	if _, err := png.Decode(bytes.NewReader(file)); err != nil { // it checks each chunk's sum
		t.Fatal(err)
	}
	if want := "pHYs\x00\x00\x27\x10\x00\x00\x27\x10\x01"; !bytes.Contains(file[:bytes.Index(file, []byte("IDAT"))], []byte(want)) {
		t.Error("the PNG does not say 10,000 pixels to the metre")
	}
}

func TestTheSameFigureIsTheSameFile(t *testing.T) {
	const side = 12
	field := &plot.Field{Region: plot.Region{High: [2]float64{1, 1}}, Columns: side, Rows: side}
	for i := range side {
		for j := range side {
			field.F = append(field.F, math.Sin(float64(i))*math.Cos(float64(j)))
		}
	}
	f := Figure{Panels: []plot.Plot{powerLaw(20), {Field: field}}}
	for _, format := range []Format{PDF, SVG} {
		if !bytes.Equal(written(t, f, format), written(t, f, format)) {
			t.Errorf("two %ss differ", format)
		}
	}
	if pdf := written(t, f, PDF); bytes.Count(pdf, []byte("Date (D:19700101000000)")) != 2 {
		t.Error("the PDF has the time of day in it")
	}
}
