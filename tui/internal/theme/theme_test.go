package theme

import (
	"strings"
	"testing"

	"github.com/lucasb-eyer/go-colorful"

	"driftscope/internal/render/text"
)

func TestASCIIKeepsWidthsAndStyles(t *testing.T) {
	th := New(Mode{ASCII: true})
	got := th.Finish(th.Title.Render("╭─┤ é x² 勾 👩‍🔬") + "\n▲")
	if want := th.Title.Render(".-+ e x2 ?? ??") + "\n*"; got != want {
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

// visions act on linear RGB. They are those of Machado, Oliveira and Fernandes (2009), at full severity.
var visions = map[string][9]float64{
	"normal":       {1, 0, 0, 0, 1, 0, 0, 0, 1},
	"protanopia":   {0.152286, 1.052583, -0.204868, 0.114503, 0.786281, 0.099216, -0.003882, -0.048116, 1.051998},
	"deuteranopia": {0.367322, 0.860646, -0.227968, 0.280085, 0.672501, 0.047413, -0.011820, 0.042940, 0.968881},
	"tritanopia":   {1.255528, -0.076749, -0.178779, -0.078411, 0.930809, 0.147602, 0.004733, 0.691367, 0.303900},
}

func TestLanesDifferToColourBlindEyes(t *testing.T) {
	for _, light := range []bool{false, true} {
		th := New(Mode{Light: light})
		for vision, m := range visions {
			var seen []colorful.Color
			for i := range palette {
				c, _ := colorful.MakeColor(th.color(palette[i].bright))
				r, g, b := c.LinearRgb()
				c = colorful.LinearRgb(m[0]*r+m[1]*g+m[2]*b, m[3]*r+m[4]*g+m[5]*b, m[6]*r+m[7]*g+m[8]*b).Clamped()
				for j, other := range seen {
					if difference := 100 * c.DistanceCIEDE2000(other); difference < 10 {
						t.Errorf("light %v, %s: lanes %d and %d differ by ΔE %.1f", light, vision, j+1, i+1, difference)
					}
				}
				seen = append(seen, c)
			}
		}
	}
}

func TestLandscapeRampIsMonotone(t *testing.T) {
	for light, sign := range map[bool]float64{false: 1, true: -1} {
		th, last := New(Mode{Light: light}), -2.0
		for band, s := range ramp {
			c, _ := colorful.MakeColor(th.color(s))
			lightness, _, _ := c.Lab()
			if sign*lightness < last+0.02 {
				t.Errorf("light %v: band %d is no step beyond the one below", light, band)
			}
			last = sign * lightness
		}
	}
}
