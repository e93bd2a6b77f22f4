package film

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
)

// counting shows each of 70 numbers twice, beside a red braille dot.
var counting = Film{Width: 12, Height: 3, Screens: func(yield func(string, time.Duration) bool) {
	for i := range 140 {
		yield(fmt.Sprintf("\x1b[38;5;196m⠁\x1b[m %d\n\n%s", 69-i/2, strings.Repeat("─", 12)), 50*time.Millisecond)
	}
}}

func TestACastReplaysToItsLastScreen(t *testing.T) {
	var cast bytes.Buffer
	if err := counting.writeCast(&cast); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(&cast)
	if lines.Scan(); !strings.HasPrefix(lines.Text(), `{"version":2,"width":12,"height":3,`) {
		t.Errorf("the header is %s", lines.Text())
	}
	terminal, events := vt.NewEmulator(12, 3), 0
	var at float64
	for ; lines.Scan(); events++ {
		var kind, output string
		if err := json.Unmarshal(lines.Bytes(), &[]any{&at, &kind, &output}); err != nil || kind != "o" {
			t.Fatal(lines.Text(), err)
		}
		_, _ = terminal.WriteString(output)
	}
	if got := strings.Join(strings.Fields(terminal.String()), " "); got != "⠁ 0 ────────────" || at != 7 || events != 71 {
		t.Errorf("after %d events and %g s the screen is %q", events, at, got)
	}
}

// played stacks a GIF's frames, as a viewer does.
func played(t *testing.T, f Film) (*gif.GIF, *image.RGBA) {
	var file bytes.Buffer
	if err := f.writeGIF(&file); err != nil {
		t.Fatal(err)
	}
	read, err := gif.DecodeAll(&file)
	if err != nil {
		t.Fatal(err)
	}
	last := image.NewRGBA(read.Image[0].Bounds())
	for _, frame := range read.Image {
		draw.Draw(last, frame.Bounds(), frame, frame.Bounds().Min, draw.Over)
	}
	return read, last
}

func TestAGIFsFramesAddUpToItsLastScreen(t *testing.T) {
	read, last := played(t, counting)
	if len(read.Image) != 70 || read.Delay[69] != 10 || read.LoopCount != 0 {
		t.Errorf("%d frames, the last of %d0 ms, and a loop count of %d", len(read.Image), read.Delay[len(read.Delay)-1], read.LoopCount)
	}
	alone := counting
	for screen := range counting.Screens {
		alone.Screens = func(yield func(string, time.Duration) bool) { yield(screen, time.Second) }
	}
	if _, want := played(t, alone); !bytes.Equal(last.Pix, want.Pix) {
		t.Error("the last frame differs from that screen drawn alone")
	}
	blank := counting.blank()
	if dot, beside := last.RGBAAt(border+1, border+1), last.RGBAAt(border+4, border+1); dot != (color.RGBA{0xff, 0, 0, 0xff}) || beside != blank.ground {
		t.Errorf("the dot is %v, and the pixel beside it %v", dot, beside)
	}
	for x := range 12 * cellWidth {
		if last.RGBAAt(border+x, border+2*cellHeight+cellHeight/2-1) != blank.ink {
			t.Fatalf("the rule breaks at %d", x)
		}
	}
}
