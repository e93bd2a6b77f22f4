// Package report writes results for people and for programs: tables, JSON, CSV
// and figures. It opens no file and asks nothing of the terminal.
package report

import (
	"cmp"
	"io"
	"strings"

	"driftscope/internal/render/text"
)

// The inks of a page. They are the terminal's own colours, so they suit any background.
const (
	Bold   text.Ink = "\x1b[1m"
	Faint  text.Ink = "\x1b[2m"
	Red    text.Ink = "\x1b[31m"
	Green  text.Ink = "\x1b[32m"
	Yellow text.Ink = "\x1b[33m"
	Cyan   text.Ink = "\x1b[36m"
)

const (
	defaultWidth = 100
	leastWidth   = 40
)

// Style says how text is laid out. The zero Style suits a file or a pipe.
type Style struct {
	Width int // of the terminal; 0 when there is none
	Color bool
}

// A Page collects text for people to read. Its methods take text that is already safe.
type Page struct {
	width int
	color bool
	lines []string
}

// NewPage returns an empty page.
func NewPage(style Style) *Page {
	return &Page{width: max(leastWidth, min(defaultWidth, cmp.Or(style.Width, defaultWidth))), color: style.Color}
}

// Width is the number of cells in a line.
func (p *Page) Width() int { return p.width }

// Ink returns s in an ink, if the page has colour.
func (p *Page) Ink(ink text.Ink, s string) string {
	if !p.color || s == "" {
		return s
	}
	return ink.Render(s)
}

// Lines adds lines as they are.
func (p *Page) Lines(lines ...string) {
	for _, line := range lines {
		p.lines = append(p.lines, strings.TrimRight(line, " "))
	}
}

// Gap adds one blank line, unless the page is empty or ends with one.
func (p *Page) Gap() {
	if n := len(p.lines); n > 0 && p.lines[n-1] != "" {
		p.lines = append(p.lines, "")
	}
}

// Heading starts a section. The aside, which may be empty, follows the title faintly.
func (p *Page) Heading(title, aside string) {
	p.Gap()
	if text.Width(title)+2+text.Width(aside) <= p.width {
		p.Lines(p.Ink(Bold, title) + "  " + p.Ink(Faint, aside))
		return
	}
	p.Paragraph(Bold, title)
	if aside != "" {
		p.Paragraph(Faint, aside)
	}
}

// Paragraph adds wrapped text.
func (p *Page) Paragraph(ink text.Ink, s string) { p.Hanging("", ink, s) }

// Hanging adds wrapped text to the right of a lead, which may be inked.
func (p *Page) Hanging(lead string, ink text.Ink, s string) {
	indent := text.Width(lead)
	for _, line := range text.Wrap(s, max(leastWidth/2, p.width-indent)) {
		p.Lines(lead + p.Ink(ink, line))
		lead = text.Spaces(indent)
	}
}

// Remarks adds notes and warnings, made safe, after a gap.
func (p *Page) Remarks(notes, warnings []string) {
	if len(notes)+len(warnings) > 0 {
		p.Gap()
	}
	for _, note := range notes {
		p.Hanging(p.Ink(Faint, "note:")+" ", "", text.Safe(note))
	}
	for _, warning := range warnings {
		p.Hanging(p.Ink(Yellow, "warning:")+" ", "", text.Safe(warning))
	}
}

// Write writes the page in one piece.
func (p *Page) Write(w io.Writer) error {
	_, err := io.WriteString(w, strings.TrimRight(strings.Join(p.lines, "\n"), "\n")+"\n")
	return err
}
