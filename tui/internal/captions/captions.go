// Package captions is the few lines under the lanes: the scenario's narration,
// the changes made, and the answer to the last key.
package captions

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"driftscope/internal/render/text"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/scene"
	"driftscope/tui/worker"
)

// A Board shows the caption of the iteration on screen, and so never lags the run.
type Board struct {
	scene  *scene.Scene
	marks  int // how many the last frame had
	notice panel.Notice

	sized struct { // the last answer of Height
		narration     *worker.Narration
		width, height int
	}
}

// New returns an empty board.
func New(s *scene.Scene) *Board { return &Board{scene: s} }

// ReadingTime allows a moment to notice a caption, then 20 characters a second.
func ReadingTime(caption string) time.Duration {
	return time.Second + time.Duration(min(utf8.RuneCountInString(caption), 400))*time.Second/20
}

// Follow takes in the scene's new frame. An event of the scenario's own ends a notice, if it shows anything.
func (b *Board) Follow() {
	f := b.scene.Frame
	if n := len(f.Marks); n > b.marks {
		if m := f.Marks[n-1]; m.K > 0 && !m.User && (m.Text != "" || m.Say != "" && !f.Narration.Mutes(m.K)) {
			b.notice = panel.Notice{}
		}
	}
	b.marks = len(f.Marks)
}

// Notify shows a notice until the next one, which may be empty, or the scenario's next event.
func (b *Board) Notify(n panel.Notice) { b.notice = n }

// Notice is the one that is showing.
func (b *Board) Notice() panel.Notice { return b.notice }

// K is the iteration whose caption is due: the cursor's, unless a caption itself points there.
func (b *Board) K() int {
	s := b.scene
	if i := b.latest(s.Frame.K); i >= 0 && s.Frame.Narration.Captions[i].Cursor == s.Cursor {
		return s.Frame.K
	}
	return s.K()
}

// latest is the index of the last caption up to an iteration, or −1.
func (b *Board) latest(k int) int {
	if !b.scene.Ready() {
		return -1
	}
	return b.scene.Frame.Narration.Latest(k)
}

// Caption is the one that is due, with its number, unless the user's change has stopped the
// narration. A caption that waits for a key invites the change, and stays.
func (b *Board) Caption() (words string, stopped bool) {
	k, n := b.K(), b.scene.Frame.Narration
	i := b.latest(k)
	if i < 0 {
		return "", false
	}
	if c := n.Captions[i]; k >= n.Until && !c.User && (!c.Pause || c.K != n.Until) {
		return "", true
	}
	return numbered(n, i), false
}

func numbered(n *worker.Narration, i int) string {
	if len(n.Captions) == 1 {
		return n.Captions[i].Say
	}
	return fmt.Sprintf("%d/%d %s", i+1, len(n.Captions), n.Captions[i].Say)
}

// indent is the room for the sign before each entry.
const indent = 2

// Height is the lines that the scenario's longest caption needs, with one for a change if it has any.
func (b *Board) Height(width int) int {
	n := b.scene.Frame.Narration
	if n == nil || b.sized.narration == n && b.sized.width == width {
		return b.sized.height
	}
	lines := 0
	for i := range n.Captions {
		lines = max(lines, len(text.Wrap(b.scene.Say(numbered(n, i)), width-indent)))
	}
	b.sized.narration, b.sized.width, b.sized.height = n, width, lines+1
	return b.sized.height
}

func (b *Board) entry(sign string, ink text.Ink, words string, width int) []string {
	return signed(sign, panel.Paragraph(ink, b.scene.Say(words), width-indent))
}

func signed(sign string, lines []string) []string {
	for i := range lines {
		lines[i], sign = text.Pad(sign, indent)+lines[i], ""
	}
	return lines
}

func (b *Board) narration(width int) []string {
	s, th := b.scene, b.scene.Theme
	words, stopped := b.Caption()
	switch {
	case stopped:
		return b.entry(th.Faint.Render("▌"), th.Muted, "Narration stopped, as your change makes this another run. u takes it back.", width)
	case words == "":
		return nil
	}
	lines := coloured(s, th.Title, s.Say(words), width-indent)
	if number, _, _ := strings.Cut(words, " "); len(s.Frame.Narration.Captions) > 1 {
		lines[0] = strings.Replace(lines[0], string(th.Title)+number, th.Muted.Render(number)+string(th.Title), 1)
	}
	return signed(th.Accent.Render("▌"), lines)
}

// remarks are the latest changes that fit in the room, and under them the notice, which always shows.
func (b *Board) remarks(width, room int) (lines []string) {
	th := b.scene.Theme
	switch {
	case b.notice.Bad:
		lines = b.entry(th.Bad.Render("!"), th.Bad, b.notice.Text, width)
	case b.notice.Text != "":
		lines = b.entry(th.Accent.Render("›"), "", b.notice.Text, width)
	}
	for i, mark := range b.changes() {
		sign, ink := th.Warn, text.Ink("")
		if i > 0 {
			sign, ink = th.Faint, th.Muted
		}
		change := b.entry(sign.Render("▲"), ink, text.Int(mark.K)+"  "+mark.Text, width)
		if i > 0 && len(change) > room-len(lines) {
			break
		}
		lines = append(panel.Clip(change, width, room-len(lines)), lines...)
	}
	return lines
}

// View returns up to height lines. The aside, and if asked the scenario's description and under it the
// tip, are shown where nothing else needs their lines.
func (b *Board) View(width, height int, aside, tip string, describe bool) []string {
	s, th := b.scene, b.scene.Theme
	caption := b.narration(width)
	room := height // a notice may cover a caption, but not the word that there are no more
	if _, stopped := b.Caption(); stopped && !b.notice.Bad {
		room = max(1, height-len(caption))
	}
	remarks := panel.Clip(b.remarks(width, height-len(caption)), width, room)
	lines := append(panel.Clip(caption, width, height-len(remarks)), remarks...)
	if len(lines) > 0 {
		tip = ""
	} else if tip != "" {
		height--
	}
	if aside != "" && len(lines) < height {
		lines = slices.Insert(lines, len(caption), text.Spaces(indent)+th.Muted.Render(aside))
	}
	if describe && s.Ready() && s.Frame.Scenario.Description() != "" && len(caption)+len(remarks) == 0 {
		lines = append(lines, panel.Clip(b.entry("", th.Muted, s.Frame.Scenario.Description(), width), width, height-len(lines))...)
	}
	if tip != "" {
		lines = append(lines, text.Spaces(indent)+tip)
	}
	return lines
}

// changes are the last few up to the cursor, the latest first.
func (b *Board) changes() []worker.Mark {
	var changes []worker.Mark
	for _, m := range slices.Backward(b.scene.Frame.Marks) {
		if m.Text != "" && m.K <= b.scene.K() {
			if changes = append(changes, m); len(changes) == 4 {
				break
			}
		}
	}
	return changes
}
