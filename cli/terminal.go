package cli

import (
	"io"
	"os"

	"github.com/charmbracelet/x/term"

	"driftscope/internal/study/report"
)

// terminalWidth returns the width of the terminal that w is, if it is one.
func terminalWidth(w io.Writer) (width int, ok bool) {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(file.Fd()) {
		return 0, false
	}
	width, _, _ = term.GetSize(file.Fd()) // 0 serves for unknown
	return width, true
}

func noColor() bool { return os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" }

// styleOf says how to lay text out for w. It never waits for the terminal.
func styleOf(w io.Writer) report.Style {
	width, isTerminal := terminalWidth(w)
	return report.Style{Width: width, Color: isTerminal && !noColor()}
}
