package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/sfnt"

	"driftscope/internal/render/plot"
)

func written(t *testing.T, f Figure, format Format) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := f.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// svgTexts parses the document and returns its pieces of text.
func svgTexts(t *testing.T, svg []byte) []string {
	t.Helper()
	var texts []string
	for d := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if name := token.Name.Local; !slices.Contains([]string{"svg", "g", "path", "text"}, name) {
				t.Errorf("the SVG has a <%s> element", name)
			}
		case xml.CharData:
			texts = append(texts, string(token))
		}
	}
}

func TestAnyNumbersCanBeDrawn(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for name, values := range map[string][]float64{
		"empty":      nil,
		"one point":  {3},
		"flat":       {2, 2, 2},
		"near flat":  {1, 1 + 1e-15, 1},
		"zeros":      {0, 0, 0},
		"negative":   {-1, 0, 1},
		"not finite": {nan, inf, -inf},
		"gaps":       {1, nan, 2, 3, inf, 4},
		"extreme":    {5e-324, 1, 1e300, -1e300, math.MaxFloat64},
		"subnormal":  {5e-324, 1e-323},
	} {
		t.Run(name, func(t *testing.T) {
			var f Figure
			for _, log := range []bool{false, true} {
				var band []plot.Point
				for _, v := range values {
					band = append(band, plot.Around(v, v, v, log))
				}
				f.Panels = append(f.Panels, plot.Plot{X: plot.Axis{Log: log}, Y: plot.Axis{Log: log}, Events: values, Series: []plot.Series{
					{Label: "a", Points: plot.Points(values, values), Losses: values},
					{Role: plot.Band, Points: band},
					{Role: plot.Level, Points: plot.Points(values, values)},
					{Label: "b", Points: plot.Points([]float64{0, 1, 2, 3}, values), Role: plot.Bound, Style: -3},
				}})
			}
			svg := written(t, f, SVG)
			svgTexts(t, svg)
			if bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("Inf")) {
				t.Error("the SVG has a coordinate that is not finite")
			}
			if !bytes.HasPrefix(written(t, f, PDF), []byte("%PDF")) {
				t.Error("not a PDF")
			}
			if _, err := png.DecodeConfig(bytes.NewReader(written(t, f, PNG))); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestLabelsStayText(t *testing.T) {
	const markup = `</text><script>"&"</script>`
	f := Figure{Title: "a\x00b\x1b[2J\nc\xff", Note: strings.Repeat("long ", 1e5), Panels: []plot.Plot{{
		Y:      plot.Axis{Label: "‖∇f‖"},
		Series: []plot.Series{{Label: markup}, {Label: strings.Repeat("W", 1e5)}},
	}}}
	texts := svgTexts(t, written(t, f, SVG))
	for _, want := range []string{markup, "‖∇f‖", "a b [2J c\ufffd"} {
		if !slices.Contains(texts, want) {
			t.Errorf("the SVG lacks the text %q", want)
		}
	}
	if page, _ := layOut(f, newLettering(false)); page.legend.width(page.legend.rows[1]) > page.width {
		t.Error("a long label runs off the page")
	}
}

func TestFontHasTheSymbols(t *testing.T) {
	face := fonts().Lookup(typeface, 10)
	for _, r := range "‖∇−×±≤√·…†₀₁²⁻⁰¹³⁴⁵⁶⁷⁸⁹αβγεμλΔΣ" {
		if glyph, err := face.Face.GlyphIndex(new(sfnt.Buffer), r); glyph == 0 || err != nil {
			t.Errorf("no glyph for %c", r)
		}
	}
}

func TestDivergenceDoesNotFlattenTheRest(t *testing.T) {
	x := []float64{1, 2}
	p := panel{Plot: plot.Plot{Y: plot.Axis{Log: true}, Series: []plot.Series{
		{Points: plot.Points(x, []float64{10, 1})},
		{Points: plot.Points(x, []float64{10, 1e99}), Fit: plot.FitRunaway},
	}}}
	if _, y := p.scales(); y.High > 5 {
		t.Errorf("the axis reaches 1e%.0f", y.High)
	}
	p.Y.Log, p.Series[1].Points[1].Y = false, -1e99
	if _, y := p.scales(); y.Low < -100 {
		t.Errorf("the linear axis reaches %g", y.Low)
	}
}

func TestTicks(t *testing.T) {
	for want, s := range map[string]plot.Scale{
		"0 2000 4000 6000 8000 10000": {Low: -200, High: 10200},
		"−0.1 0 0.1 0.2 0.3":          {Low: -0.1, High: 0.35},
		"0 1×10⁶ 2×10⁶ 3×10⁶":         {Low: 0, High: 3e6},
		"10⁻² 10⁻¹ 10⁰":               {Log: true, Low: -2.2, High: 0.5},
		"10⁰ 10²⁰ 10⁴⁰ 10⁶⁰ 10⁸⁰":     {Log: true, Low: 0, High: 99},
		"0.5 1 2 5":          {Log: true, Low: -0.5, High: 0.8},
		"0.01 0.02 0.05 0.1": {Log: true, Low: -2.1, High: -0.8},
		"10⁻⁶ 2×10⁻⁶ 5×10⁻⁶ 10⁻⁵": {Log: true, Low: -6.1, High: -4.8},
	} {
		var labels []string
		for _, tick := range (scale{s}).ticks(mostLabels) {
			if !tick.IsMinor() {
				labels = append(labels, tick.Label)
			}
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("ticks of %+v = %s, want %s", s, got, want)
		}
	}
}

func TestFormatOf(t *testing.T) {
	if got, err := FormatOf("out/a.b.PDF"); got != PDF || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := FormatOf("a.jpg"); err == nil || !strings.Contains(err.Error(), ".svg") {
		t.Errorf("got %v, want an error that lists the formats", err)
	}
}
