package film

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"io"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
)

// A cell is a glyph in its colours.
type cell struct {
	glyph
	ink, ground color.RGBA
}

const (
	border = 8 // pixels around the screen
	shades = 4 // of ink at a glyph's edge; more would make a larger file, and look no better

	// image/gif wants all frames at once, and a long film's would fill the memory. So it is given
	// a reel at a time, and the reels are joined.
	reelFrames = 32
	gifHeader  = 13 // bytes before the first frame
	gifTrailer = ";"
)

// writeGIF writes a GIF that loops. A frame holds only the cells that have changed.
func (f Film) writeGIF(w io.Writer) error {
	size := image.Config{Width: f.Width*cellWidth + 2*border, Height: f.Height*cellHeight + 2*border}
	reel, glyphs := gif.GIF{Config: size}, newGlyphs()
	skipped := 0
	flush := func() error {
		var encoded bytes.Buffer
		if err := gif.EncodeAll(&encoded, &reel); err != nil {
			return err
		}
		_, err := w.Write(bytes.TrimSuffix(encoded.Bytes()[skipped:], []byte(gifTrailer)))
		reel, skipped = gif.GIF{Config: size, LoopCount: -1}, gifHeader // the first reel says to loop
		return err
	}
	var shown []cell
	for screen, lasts := range f.stills {
		if len(reel.Image) == reelFrames {
			if err := flush(); err != nil {
				return err
			}
		}
		cells := f.cells(screen)
		reel.Image, reel.Delay = append(reel.Image, f.frame(cells, shown, glyphs)), append(reel.Delay, int(lasts/(10*time.Millisecond)))
		reel.Disposal, shown = append(reel.Disposal, gif.DisposalNone), cells
	}
	if err := flush(); err != nil {
		return err
	}
	_, err := io.WriteString(w, gifTrailer)
	return err
}

func (f Film) blank() cell {
	if f.Light {
		return cell{ink: color.RGBA{0x20, 0x20, 0x20, 0xff}, ground: color.RGBA{0xff, 0xff, 0xff, 0xff}}
	}
	return cell{ink: color.RGBA{0xdc, 0xdc, 0xdc, 0xff}, ground: color.RGBA{0x14, 0x15, 0x19, 0xff}}
}

// cells reads a screen, row by row.
func (f Film) cells(screen string) []cell {
	buffer := uv.NewScreenBuffer(f.Width, f.Height)
	uv.NewStyledString(screen).Draw(buffer, buffer.Bounds())
	cells := make([]cell, f.Width*f.Height)
	for i := range cells {
		read, c := buffer.CellAt(i%f.Width, i/f.Width), f.blank()
		c.glyph = glyph{read.Content, read.Style.Attrs&uv.AttrBold != 0}
		if read.Style.Fg != nil {
			c.ink = color.RGBAModel.Convert(read.Style.Fg).(color.RGBA)
		}
		if read.Style.Bg != nil {
			c.ground = color.RGBAModel.Convert(read.Style.Bg).(color.RGBA)
		}
		if read.Style.Attrs&uv.AttrReverse != 0 {
			c.ink, c.ground = c.ground, c.ink
		}
		cells[i] = c
	}
	return cells
}

// frame draws what differs from the cells shown, and leaves the rest transparent.
func (f Film) frame(cells, shown []cell, glyphs *glyphs) *image.Paletted {
	box := func(i int) image.Rectangle {
		return cellBounds.Add(image.Pt(border+i%f.Width*cellWidth, border+i/f.Width*cellHeight))
	}
	var (
		changed []int
		bounds  image.Rectangle
	)
	for i := range cells {
		if shown == nil || cells[i] != shown[i] {
			changed, bounds = append(changed, i), bounds.Union(box(i))
		}
	}
	first := color.Color(color.Transparent)
	if shown == nil {
		first, bounds = f.blank().ground, bounds.Inset(-border)
	} else if bounds.Empty() {
		bounds = image.Rect(0, 0, 1, 1)
	}
	frame := image.NewPaletted(bounds, color.Palette{first})
	ramps := map[[2]color.RGBA][shades]uint8{}
	for _, i := range changed {
		c, at := cells[i], box(i).Min
		ramp, known := ramps[[2]color.RGBA{c.ink, c.ground}]
		for shade := 0; !known && shade < shades; shade++ {
			ramp[shade] = indexOf(&frame.Palette, blend(c.ground, c.ink, shade))
		}
		ramps[[2]color.RGBA{c.ink, c.ground}] = ramp
		for p, cover := range glyphs.mask(c.glyph).Pix {
			frame.SetColorIndex(at.X+p%cellWidth, at.Y+p/cellWidth, ramp[int(cover)*shades/256])
		}
	}
	return frame
}

func blend(ground, ink color.RGBA, shade int) color.RGBA {
	mix := func(from, to uint8) uint8 { return uint8(int(from) + (int(to)-int(from))*shade/(shades-1)) }
	return color.RGBA{mix(ground.R, ink.R), mix(ground.G, ink.G), mix(ground.B, ink.B), 0xff}
}

// indexOf adds a colour to the palette or, if that is full, finds the nearest.
func indexOf(palette *color.Palette, c color.RGBA) uint8 {
	if (*palette).Convert(c) != color.Color(c) && len(*palette) < 256 {
		*palette = append(*palette, c)
	}
	return uint8(palette.Index(c))
}
