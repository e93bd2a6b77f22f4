// Package film writes a sequence of screens as an asciicast or as a GIF.
package film

import (
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strings"
	"time"
)

// A Film is what a terminal of some size shows, screen after screen.
type Film struct {
	Title         string
	Width, Height int  // in cells
	Light         bool // the background is light
	// Screens gives each screen with the time for which it stays. A screen is lines of text, with
	// escape sequences for their colours and weight.
	Screens iter.Seq2[string, time.Duration]
}

// WriterFor returns the method that writes the format which a file's extension asks for.
func WriterFor(path string) (func(Film, io.Writer) error, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".cast":
		return Film.writeCast, nil
	case ".gif":
		return Film.writeGIF, nil
	}
	return nil, fmt.Errorf("cannot tell a film's format from %q: end the name in .gif or .cast", path)
}

// stills joins screens that repeat.
func (f Film) stills(yield func(string, time.Duration) bool) {
	var (
		shown string
		held  time.Duration
	)
	for screen, lasts := range f.Screens {
		if screen != shown && held > 0 {
			if !yield(shown, held) {
				return
			}
			held = 0
		}
		shown, held = screen, held+lasts
	}
	if held > 0 {
		yield(shown, held)
	}
}
