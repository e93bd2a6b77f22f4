package theme

import (
	"strings"
	"testing"

	"driftscope/internal/text"
)

func TestASCIIKeepsWidthsAndStyles(t *testing.T) {
	th := New(Mode{ASCII: true})
	got := th.Finish(th.Title.Render("╭─┤ é x² 勾 👩‍🔬") + "\n▲")
	if want := th.Title.Render(".-+ e x2 ?? ??") + "\n^"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := th.Finish(th.Spell("‖∇f‖ ‖x−x0‖²")), "|grad f| |x-x0|^2"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLanesDifferInEveryMode(t *testing.T) {
	for _, mode := range []Mode{{}, {Light: true}, {Mono: true}, {Mono: true, ASCII: true}} {
		th, seen := New(mode), map[string]bool{}
		for i := range palette {
			swatch := th.Finish(th.Swatch(i))
			if seen[swatch] || text.Width(swatch) != 2 || mode.Mono == strings.Contains(swatch, "38;5") {
				t.Errorf("%+v: lane %d looks like %q", mode, i, swatch)
			}
			seen[swatch] = true
		}
	}
}
