package figure

import (
	"sort"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/dejavu/dejavusansoblique"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"driftscope/internal/render/tex"
)

var (
	typeface = font.Font{Typeface: "DejaVu", Variant: "Sans"}
	italic   = font.Font{Typeface: "DejaVu", Variant: "Sans", Style: xfont.StyleItalic}
)

var fonts = sync.OnceValue(func() *font.Cache {
	parsed := func(ttf []byte) *opentype.Font {
		face, err := opentype.Parse(ttf)
		if err != nil {
			panic(err) // the font is compiled in
		}
		return face
	}
	return font.NewCache(font.Collection{{Font: typeface, Face: parsed(dejavusans.TTF)}, {Font: italic, Face: parsed(dejavusansoblique.TTF)}})
})

// lettering draws text as the outlines of its glyphs. gonum's PDF canvas knows
// only Windows-1252, and an SVG viewer may lack the font; outlines give ‖∇f‖
// the same shape everywhere.
type lettering struct {
	text.Plain
	searchable bool // also lay the characters, unseen, over their outlines
}

func newLettering(searchable bool) lettering {
	return lettering{text.Plain{Fonts: fonts()}, searchable}
}

// Draw implements text.Handler.
func (l lettering) Draw(c vg.Canvas, txt string, sty text.Style, pt vg.Point) {
	align := vg.Length(sty.XAlign)
	sty.XAlign = text.XLeft // Plain would measure the dollar signs too
	l.Plain.Draw(outlineCanvas{c, l.searchable, align}, txt, sty, pt)
}

// Box implements text.Handler.
func (l lettering) Box(txt string, fnt font.Font) (width, height, depth vg.Length) {
	_, height, depth = l.Plain.Box("", fnt)
	return place(txt, fnt.Size, func(font.Face, vg.Point, string) {}), height, depth
}

// place gives each span of a label with its face and its start, and returns the label's width.
func place(label string, size vg.Length, put func(font.Face, vg.Point, string)) (width vg.Length) {
	var pen, scriptStart vg.Length
	last := tex.Span{Size: 1}
	for _, s := range tex.Spans(label) {
		face := fonts().Lookup(typeface, size*vg.Length(s.Size))
		if s.Italic {
			face = fonts().Lookup(italic, face.Font.Size)
		}
		switch {
		case s.Stacked:
			pen = scriptStart
		case s.Size < last.Size:
			scriptStart = pen
		case s.Size > last.Size:
			pen = width
		}
		put(face, vg.Point{X: pen, Y: size * vg.Length(s.Rise)}, s.Text)
		pen += face.Width(s.Text)
		width, last = max(width, pen), s
	}
	return width
}

func (l lettering) style(size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{Color: ink, Font: font.From(typeface, size), XAlign: x, YAlign: y, Handler: l}
}

type outlineCanvas struct {
	vg.Canvas
	searchable bool
	align      vg.Length // 0 starts the text at its point, and −1 ends it there
}

func (c outlineCanvas) FillString(face font.Face, at vg.Point, label string) {
	at.X += c.align * place(label, face.Font.Size, func(font.Face, vg.Point, string) {})
	place(label, face.Font.Size, func(face font.Face, start vg.Point, s string) {
		if path := outline(face, at.Add(start), s); len(path) > 0 {
			c.Fill(path)
		}
	})
	if c.searchable {
		c.Canvas.FillString(face, at, label)
	}
}

// outline traces s with its baseline starting at pen.
func outline(face font.Face, pen vg.Point, s string) vg.Path {
	var (
		path     vg.Path
		buf      sfnt.Buffer
		previous sfnt.GlyphIndex
		em       = fixed.Int26_6(face.Face.UnitsPerEm())
		unit     = face.Font.Size / vg.Length(em)
	)
	for _, r := range s {
		// Each lookup gives zero on failure: the font's box for a missing glyph, or no kerning.
		glyph, _ := face.Face.GlyphIndex(&buf, r)
		kern, _ := face.Face.Kern(&buf, previous, glyph, em, xfont.HintingNone)
		advance, _ := face.Face.GlyphAdvance(&buf, glyph, em, xfont.HintingNone)
		segments, _ := face.Face.LoadGlyph(&buf, glyph, em, nil)
		pen.X += vg.Length(kern) * unit
		trace(&path, segments, pen, unit)
		pen.X += vg.Length(advance) * unit
		previous = glyph
	}
	return path
}

func trace(path *vg.Path, segments sfnt.Segments, origin vg.Point, unit vg.Length) {
	var from vg.Point
	for _, s := range segments {
		var p [3]vg.Point
		for i, a := range s.Args {
			p[i] = origin.Add(vg.Point{X: vg.Length(a.X), Y: -vg.Length(a.Y)}.Scale(unit))
		}
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(p[0])
		case sfnt.SegmentOpLineTo:
			path.Line(p[0])
		case sfnt.SegmentOpQuadTo: // PDF has cubic curves only
			control := p[0].Scale(2.0 / 3)
			path.CubeTo(from.Scale(1.0/3).Add(control), p[1].Scale(1.0/3).Add(control), p[1])
		case sfnt.SegmentOpCubeTo:
			path.CubeTo(p[0], p[1], p[2])
		}
		from = (*path)[len(*path)-1].Pos
	}
}

// fit makes s one line of printable text no wider than width.
func fit(s string, sty text.Style, width vg.Length) string {
	runes := []rune(printable(s))
	if sty.Width(string(runes)) <= width {
		return string(runes)
	}
	kept := sort.Search(len(runes), func(n int) bool { return sty.Width(string(runes[:n+1])+"…") > width })
	return string(runes[:kept]) + "…"
}

// wrap breaks s at spaces into lines no wider than width.
func wrap(s string, sty text.Style, width vg.Length) []string {
	var lines []string
	for _, word := range tex.Words(printable(s)) {
		if last := len(lines) - 1; last >= 0 && sty.Width(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, fit(word, sty, width))
		}
	}
	return lines
}

// printable replaces what XML forbids or a font cannot draw, and bounds the length.
func printable(s string) string {
	const longest = 1000
	runes := []rune(s)
	runes = runes[:min(len(runes), longest)]
	for i, r := range runes {
		if !unicode.IsPrint(r) {
			runes[i] = ' '
		}
	}
	return string(runes)
}
