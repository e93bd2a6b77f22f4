package film

import (
	"encoding/json"
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

type castHeader struct {
	Version int               `json:"version"`
	Width   int               `json:"width"`
	Height  int               `json:"height"`
	Title   string            `json:"title,omitempty"`
	Env     map[string]string `json:"env"`
}

// writeCast writes an asciicast v2, in which each screen rewrites the lines that have changed.
func (f Film) writeCast(w io.Writer) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	if err := out.Encode(castHeader{2, f.Width, f.Height, f.Title, map[string]string{"TERM": "xterm-256color"}}); err != nil {
		return err
	}
	var (
		at     time.Duration
		output strings.Builder
	)
	event := func() error {
		defer output.Reset()
		return out.Encode([]any{at.Seconds(), "o", output.String()})
	}
	output.WriteString(ansi.HideCursor + ansi.EraseEntireScreen)
	shown := make([]string, f.Height)
	for screen, lasts := range f.stills {
		lines := make([]string, f.Height)
		copy(lines, strings.Split(screen, "\n"))
		for i, line := range lines {
			if line != shown[i] {
				output.WriteString(ansi.CursorPosition(1, i+1) + ansi.EraseEntireLine + line + ansi.ResetStyle)
			}
		}
		if err := event(); err != nil {
			return err
		}
		shown, at = lines, at+lasts
	}
	output.WriteString(ansi.CursorPosition(1, f.Height) + "\r" + ansi.ShowCursor)
	return event()
}
