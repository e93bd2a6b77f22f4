// Package theme holds the explorer's colours and line characters, for dark and
// light backgrounds, for no colour, and for fonts with nothing but ASCII.
package theme

import (
	"image/color"
	"strings"

	"charm.land/lipgloss/v2"

	"driftscope/internal/render/chart"
	"driftscope/internal/render/text"
)

// Mode is what the terminal can show. Its zero value is colour on a dark background.
type Mode struct {
	Light bool // the background is light
	Mono  bool // no colour: lanes differ by their line characters
	ASCII bool // see [Theme.Finish]

	Console bool   // the Linux console, whose font has no braille
	Style   string // of the charts: "fine", "lines", or "" for the best that the terminal can show
}

// Fine reports whether curves are drawn in braille dots.
func (m Mode) Fine() bool {
	return !m.ASCII && (m.Style == "fine" || m.Style == "" && !m.Mono && !m.Console)
}

// A Theme is the inks of one mode. Ordinary text has none.
type Theme struct {
	Mode

	Title    text.Ink // headings
	Accent   text.Ink // the product's name, keys, the cursor, what is selected
	Muted    text.Ink // labels and help
	Faint    text.Ink // axes and rules
	Bar      text.Ink // progress
	Good     text.Ink // a condition that holds, a file saved
	Warn     text.Ink // events, and what is unknown
	Bad      text.Ink // errors and lost trials
	Selected text.Ink // the chosen row of a list, in reverse video

	lanes, dimLanes, ghosts [len(palette)]text.Ink
	bands, upperBands       [Bands]text.Ink
}

// A shade is a colour of the 256-colour palette for each background. These
// look the same on every terminal, and take fewer bytes than 24-bit colours.
type shade struct{ dark, light uint8 }

// palette starts from the hues of Okabe and Ito, moved until every pair stays
// apart under the three kinds of dichromacy. Each lane has a bright shade, a dim one, and a greyed one between them.
var palette = [...]struct{ bright, dim, ghost shade }{
	{shade{117, 27}, shade{24, 111}, shade{67, 68}},     // blue
	{shade{214, 166}, shade{94, 216}, shade{137, 173}},  // orange
	{shade{37, 30}, shade{23, 116}, shade{66, 73}},      // bluish green
	{shade{204, 125}, shade{95, 218}, shade{132, 175}},  // rose
	{shade{193, 137}, shade{65, 187}, shade{108, 144}},  // straw
	{shade{196, 124}, shade{88, 217}, shade{131, 174}},  // red
	{shade{105, 55}, shade{60, 183}, shade{103, 140}},   // violet
	{shade{251, 237}, shade{241, 250}, shade{244, 246}}, // grey
}

// Bands is the number of heights that the landscape tells apart.
const Bands = 10

// ramp runs from the bottom up, ever further from the background. Its greys leave colour to the
// lanes, which stand out most in the valleys, where they end.
var ramp = [Bands]shade{
	{16, 231}, {233, 255}, {234, 254}, {235, 253}, {236, 252}, {237, 251}, {238, 250}, {239, 249}, {240, 248}, {241, 247},
}

var monoStrokes = [len(palette)]chart.Stroke{
	chart.Thin, chart.Heavy, chart.Double, chart.Uniform('*'),
	chart.Uniform('o'), chart.Uniform('+'), chart.Uniform('%'), chart.Uniform('@'),
}

// New returns the theme of a mode.
func New(mode Mode) *Theme {
	t := &Theme{Mode: mode}
	plain := lipgloss.NewStyle()
	bold, faint := plain.Bold(true), plain.Faint(true)
	pick := func(colored lipgloss.Style, s shade, mono lipgloss.Style) text.Ink {
		if mode.Mono {
			return Ink(mono)
		}
		return Ink(colored.Foreground(t.color(s)))
	}
	t.Title = Ink(bold)
	t.Accent = pick(bold, shade{117, 25}, bold)
	t.Muted = pick(plain, shade{246, 242}, plain)
	t.Faint = pick(plain, shade{240, 248}, faint)
	t.Bar = pick(plain, shade{67, 67}, plain)
	t.Good = pick(plain, shade{78, 28}, plain)
	t.Warn = pick(plain, shade{222, 130}, bold)
	t.Bad = pick(plain, shade{210, 160}, bold)
	t.Selected = pick(plain.Reverse(true), shade{117, 25}, plain.Reverse(true))
	for i, p := range palette {
		t.lanes[i], t.dimLanes[i] = pick(plain, p.bright, plain), pick(plain, p.dim, faint)
		t.ghosts[i] = pick(plain, p.ghost, plain)
	}
	for i, s := range ramp {
		if !mode.Mono {
			t.bands[i], t.upperBands[i] = Ink(plain.Background(t.color(s))), Ink(plain.Foreground(t.color(s)))
		}
	}
	return t
}

// Band returns the background of one of the landscape's bands, or none for band −1.
func (t *Theme) Band(band int) text.Ink {
	if band < 0 {
		return ""
	}
	return t.bands[band]
}

// UpperBand returns the same colour as a foreground, for the upper half of a cell.
func (t *Theme) UpperBand(band int) text.Ink { return t.upperBands[band] }

// Ink returns the ink of a style that sets only colours and weight.
func Ink(style lipgloss.Style) text.Ink {
	const probe = "·"
	on, _, _ := strings.Cut(style.Render(probe), probe)
	return text.Ink(on)
}

func (t *Theme) color(s shade) color.Color {
	return lipgloss.LightDark(!t.Light)(lipgloss.ANSIColor(s.light), lipgloss.ANSIColor(s.dark))
}

// Lane returns the ink of lane i, counted from 0.
func (t *Theme) Lane(i int) text.Ink { return t.lanes[i%len(palette)] }

// DimLane returns the ink of lane i's spread.
func (t *Theme) DimLane(i int) text.Ink { return t.dimLanes[i%len(palette)] }

// Ghost returns the ink of lane i's ghost. A thin line needs more contrast than shading does.
func (t *Theme) Ghost(i int) text.Ink { return t.ghosts[i%len(palette)] }

// Stroke returns the line characters of lane i. In colour they mark the
// selected lane; in mono they tell the lanes apart.
func (t *Theme) Stroke(i int, selected bool) chart.Stroke {
	switch {
	case t.Mono && !t.Fine():
		return monoStrokes[i%len(palette)]
	case selected:
		return chart.Heavy
	}
	return chart.Thin
}

// Swatch returns two cells of lane i's line, for a legend.
func (t *Theme) Swatch(i int) string { return t.Lane(i).Render(t.Stroke(i, true).Sample(2)) }

// Head returns the number of lane i, which marks the end of its curve.
func (t *Theme) Head(i int) rune { return '1' + rune(i) }

// Chart returns the style of charts, and the inks of their titles and axes.
func (t *Theme) Chart() chart.Inks {
	return chart.Inks{Fine: t.Fine(), Spell: t.Spell, Title: t.Title, Label: t.Muted, Axis: t.Faint, Mark: t.Warn, Cursor: t.Muted}
}

// GhostStroke returns the line characters of a ghost.
func (t *Theme) GhostStroke() chart.Stroke {
	if t.Mono {
		return chart.Dotted
	}
	return chart.Thin
}
