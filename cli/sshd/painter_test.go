package sshd

import (
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"pgregory.net/rapid"

	"driftscope/core/seeded"
	"driftscope/internal/render/text"
)

func TestPaintingADifferenceGivesTheNewScreen(t *testing.T) {
	const width, height = 24, 4
	piece := rapid.Custom(func(t *rapid.T) string {
		ink := rapid.SampledFrom([]text.Ink{"", "", "\x1b[1m", "\x1b[38;5;117m", "\x1b[48;5;17m\x1b[38;5;214m"}).Draw(t, "ink")
		return ink.Render(rapid.SampledFrom([]string{" ", "      ", "a", "γ‖", "⣀⠤", "━━━━━━━", "漢"}).Draw(t, "text"))
	})
	line := rapid.Map(rapid.SliceOfN(piece, 0, 10), func(pieces []string) string { return ansi.Truncate(strings.Join(pieces, ""), width, "") })
	screen := rapid.Map(rapid.SliceOfN(line, 1, height), func(lines []string) string { return strings.Join(lines, "\n") })
	seeded.Check(t, func(t *rapid.T) {
		terminal, shown := vt.NewEmulator(width, height), ""
		_, _ = terminal.WriteString(enterScreen)
		for range 4 {
			var d differ
			next, want := screen.Draw(t, "screen"), vt.NewEmulator(width, height)
			d.screen(shown, next, colorprofile.ANSI256)
			_, _ = terminal.Write(d.Bytes())
			_, _ = want.WriteString(enterScreen + strings.ReplaceAll(next, "\n", "\r\n"))
			// A line feed means one thing to a Windows host's terminal and another to the rest.
			if shown = next; terminal.Render() != want.Render() || strings.Contains(d.String(), "\n") {
				t.Fatalf("%q gave\n%q, want\n%q", d.String(), terminal.Render(), want.Render())
			}
		}
	})
}

func TestPaintingSendsOnlyWhatDiffers(t *testing.T) {
	var d differ
	d.screen("title\n\x1b[38;5;196m0123456789\x1b[m", "title\n\x1b[38;5;196m01234X6789\x1b[m", colorprofile.ANSI)
	if want := "\x1b[2;6H\x1b[91mX\x1b[m"; d.String() != want {
		t.Errorf("sent %q, want %q", d.String(), want)
	}
}
