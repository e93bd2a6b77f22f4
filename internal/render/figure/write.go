package figure

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image/color"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Format is a file format, named as its extension is.
type Format string

// The formats that a figure can be written in.
const (
	SVG Format = "svg"
	PNG Format = "png"
	PDF Format = "pdf"
)

// FormatOf returns the format that a file's extension asks for.
func FormatOf(path string) (Format, error) {
	switch f := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))); f {
	case SVG, PNG, PDF:
		return f, nil
	default:
		return "", fmt.Errorf("cannot tell a figure's format from %q: end the name in .svg, .png or .pdf", path)
	}
}

// Write draws the figure to w.
func (f Figure) Write(w io.Writer, format Format) error {
	page, err := layOut(f, newLettering(format == SVG))
	if err != nil {
		return err
	}
	zoom := f.Design.zoom()
	width, height := page.width*vg.Length(zoom), page.height*vg.Length(zoom)
	var canvas vg.CanvasWriterTo
	switch format {
	case SVG:
		canvas = svgCanvas{vgsvg.New(width, height)}
	case PNG:
		canvas = pngCanvas{vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(cmp.Or(f.Design.DPI, usualDPI)))}, vg.Length(zoom)}
	case PDF:
		canvas = pdfCanvas{vgpdf.New(width, height)}
	default:
		return fmt.Errorf("unknown figure format %q", format)
	}
	canvas.Scale(zoom, zoom)
	page.draw(draw.NewCanvas(canvas, page.width, page.height))
	_, err = canvas.WriteTo(w)
	return err
}

// A PDF must carry dates. With the same ones every time, the same figure is the same file.
func init() {
	epoch := time.Unix(0, 0).UTC()
	fpdf.SetDefaultCreationDate(epoch)
	fpdf.SetDefaultModificationDate(epoch)
	fpdf.SetDefaultCatalogSort(true)
}

// pngCanvas zooms the strokes, which gonum's canvas leaves out of its transform.
type pngCanvas struct {
	vgimg.PngCanvas
	zoom vg.Length
}

func (c pngCanvas) SetLineWidth(w vg.Length) { c.PngCanvas.SetLineWidth(w * c.zoom) }

func (c pngCanvas) SetLineDash(dashes []vg.Length, offset vg.Length) {
	zoomed := make([]vg.Length, len(dashes))
	for i, d := range dashes {
		zoomed[i] = d * c.zoom
	}
	c.PngCanvas.SetLineDash(zoomed, offset*c.zoom)
}

// WriteTo records the resolution, which gives the picture its size on a page. Go's encoder cannot, so
// a pHYs chunk (section 11.3.4.3 of the PNG specification) is put after the header.
func (c pngCanvas) WriteTo(w io.Writer) (int64, error) {
	const (
		headerLength  = 33 // the signature and the IHDR chunk
		dataLength    = 9
		unitIsMetre   = 1
		metresPerInch = 0.0254
	)
	var png bytes.Buffer
	if _, err := c.PngCanvas.WriteTo(&png); err != nil {
		return 0, err
	}
	appendNumber, perMetre := binary.BigEndian.AppendUint32, uint32(math.Round(c.DPI()/metresPerInch))
	chunk := appendNumber([]byte("pHYs"), perMetre) // across
	chunk = appendNumber(chunk, perMetre)           // down
	chunk = append(chunk, unitIsMetre)
	chunk = appendNumber(chunk, crc32.ChecksumIEEE(chunk))
	n, err := w.Write(slices.Concat(png.Next(headerLength), appendNumber(nil, dataLength), chunk, png.Bytes()))
	return int64(n), err
}

// pdfCanvas keeps translucent colours from turning grey: gonum's canvas takes
// the premultiplied channels of a colour for straight ones.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) SetColor(clr color.Color) {
	if straight, ok := clr.(color.NRGBA); ok {
		clr = color.RGBA(straight)
	}
	c.Canvas.SetColor(clr)
}

// svgCanvas hides the text that lies over the outlines, leaving it to be searched
// and copied. gonum writes no opacity for text.
type svgCanvas struct{ *vgsvg.Canvas }

func (c svgCanvas) WriteTo(w io.Writer) (int64, error) {
	var svg bytes.Buffer
	if _, err := c.Canvas.WriteTo(&svg); err != nil {
		return 0, err
	}
	n, err := w.Write(bytes.ReplaceAll(svg.Bytes(), []byte("<text "), []byte(`<text fill-opacity="0" `)))
	return int64(n), err
}
