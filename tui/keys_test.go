package tui

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
)

const race = `
format = 1
title = "A small race"
description = "Three methods on a bumpy bowl."
iterations = 2000
trials = 4
[problem]
name = "nonconvex"
[noise]
name = "bg0"
[[lane]]
method = "sgd"
schedule = "constant"
step = 0.01
[[lane]]
method = "nsgdm"
schedule = "bg0-momentum"
step_scale = 4
[[lane]]
method = "nstorm"
schedule = "bg0-mss"
step_scale = 2
`

// quick finishes at once, and halted stops half way, until a key is pressed.
const (
	quick  = race + "[view]\nseconds = 0.001\n"
	halted = quick + "[[event]]\nat = 1000\npause = true\nsay = \"Half way. Watch the drift.\"\n"
)

// paused returns an explorer that the user has paused at iteration 1,001.
func paused(t *testing.T, s setup) *terminal {
	t.Helper()
	return start(t, s, halted).see("press a key").press(".").see(`1,001 / 2,000 .* paused`)
}

func TestEachKey(t *testing.T) {
	for _, c := range []struct{ keys, see, lose string }{
		{"space", "2,000 / 2,000 .* finished", "paused"},
		{". .", "1,003 / 2,000", "1,001"},
		{"B r", " 0 / 2,000.*", "B 1 → 2"},
		{"B ctrl+r", " 0 / 2,000", "unsaved"},
		{"] . U", "racing the change", "▲"},
		{"U", "no change to race", ""},
		{"m", `1,001 +lane 1: sgd → sgdm`, ""},
		{"tab M", `lane 2: nsgdm → nsgd\b`, ""},
		{"s", `lane 1: schedule constant → `, ""},
		{"tab S", `lane 2: schedule bg0-momentum → `, ""},
		{"n", `noise bg0 → gaussian`, ""},
		{"N", `noise bg0 → none`, ""},
		{"b", `(?s)B 0.5  G 1.*B 1 → 0.5`, ""},
		{"B", `(?s)B 2  G 1.*B 1 → 2`, ""},
		{"g", `G 1 → 0.5`, ""},
		{"G", `G 1 → 2`, ""},
		{"[", `step 0.01 → 0.005`, ""},
		{"]", `step 0.01 → 0.02`, ""},
		{"] . G u", `step 0.01 → 0.02`, "G 1 → 2"},
		{"tab", `▸ . ━━ nsgdm`, `▸ . ━━ sgd`},
		{"shift+tab", `▸ . ━━ nstorm`, ""},
		{"down down up", `▸ . ━━ nsgdm`, ""},
		{"h", `▸ . ·· sgd`, `[⠁-⣿]1`},
		{"a", `▸ . ━━ sgdm`, ""},
		{"d", `▸ . ━━ sgd \(4\)`, ""},
		{"D", `▸ . ━━ nsgdm`, `━━ sgd`},
		{"left", `◀ +9\d\d / 2,000 .* looking back`, ""},
		{"pgup", `◀ +3\d\d / 2,000`, ""},
		{"home", `(?s)◀ +0 / 2,000.*sgd .* 0 +0.01 +1 +1\n`, ""},
		{"home right", `◀ +6\d / 2,000`, ""},
		{"home pgdown pgdown tab", `(?s)paused.*▸ . ━━ nsgdm`, "looking back"},
		{"left end tab", `(?s)paused.*▸ . ━━ nsgdm`, "●"},
		{"left esc tab", `(?s)paused.*▸ . ━━ nsgdm`, "●"},
		{"1", "drift ‖x − x₀‖²", "gradient norm"},
		{"2", `gradient norm ‖∇f\(x\)‖`, "drift ‖"},
		{"1 2", "That is the last chart", ""},
		{"3", "batch size", ""},
		{"4", `gap f\(x\) − f\*`, ""},
		{"5", "estimator error", ""},
		{"6", "step γ", ""},
		{"f 7", "noise level √.* ‖∇f‖ of sgd", ""},
		{"f 8", `G²: B (0\.9\d+|1|1\.0\d), G (0\.9\d+|1|1\.0\d)\s`, ""},
		{"f 9 tab", `mean of ‖∇f‖ so far  ╌ bound of Upadhyay Thm 3`, ""},
		{"3 4 5", "c 2 more charts", "batch size"},
		{"c", "▸ drift", ""},
		{"c f", "drift ‖", "gradient norm"},
		{"y", `‖∇f\(x\)‖ +drift`, "log"},
		{"c y", "drift ‖x − x₀‖²  log", ""},
		{"x", "oracle calls", "iterations"},
		{"X", "log–log", ""},
		{"v", "median", "±"},
		{"z", "smoothed 5%", ""},
		{"z z z tab", "▸ 2", "smoothed"},
		{"Y", "recent y", ""},
		{"L", "┏", "[⠁-⣿]"},
		{"o L", "[⠁-⣿]", "══"},
		{"l", "landscape.*gradient norm", ""},
		{"l esc tab", "(?s)drift.*▸ 2", "landscape"},
		{"V", "░", ""},
		{"o", "══ nstorm", ""},
		{"?", "pause and resume", "gradient norm ‖"},
		{"? end", "Jiang +the paper", "pause and resume"},
		{"? ? tab", "(?s)gradient norm.*▸ . ━━ nsgdm", "pause and resume"},
		{"? q tab", "(?s)gradient norm.*▸ . ━━ nsgdm", "pause and resume"},
		{">", "no other scenario", ""},
		{"E", "No file can be written from here", ""},
	} {
		t.Run(c.keys, func(t *testing.T) {
			t.Parallel()
			term := paused(t, setup{}).press(strings.Fields(c.keys)...).see(c.see)
			if c.lose != "" {
				term.lose(c.lose)
			}
		})
	}
}

func TestPace(t *testing.T) {
	t.Parallel()
	term := play(t, strings.Replace(race, "2000", "1e8", 1)+"[view]\nseconds = 50000\n")
	term.see(`2.0k/s`).press("-").see(`1.0k/s`).press("+", "=").see(`5.0k/s`)
	term.press("space").see(`paused \(5.0k/s\)`).press("space").see(`5.0k/s`)
}

func TestQuit(t *testing.T) {
	for _, raw := range []string{"q", "\x03", "?\x03", "w\x03"} {
		<-paused(t, setup{}).send(raw).ended
	}
}

func TestKeysAsATerminalSendsThem(t *testing.T) {
	t.Parallel()
	term := paused(t, setup{})
	term.send("\x1b[Z").see("▸ . ━━ nstorm").send("B").see("B 1 → 2").send("\x1b[1;2D").see("looking back")
	term.send("\x1b").lose("looking back").send(" ").see("finished")
}

func TestMouse(t *testing.T) {
	t.Parallel()
	term := paused(t, setup{})
	term.send("\x1b[<0;48;6M").see(`◀ +0 / 2,000`)      // a click on the drift's first column
	term.send("\x1b[<32;56;6M").see(`◀ +53\d / 2,000`)  // dragged a quarter of the way
	term.send("\x1b[<64;56;6M").see(`◀ +4\d\d / 2,000`) // the wheel
	term.send("\x1b[<0;9;21M").see("▸ . ━━ nstorm")
}

func TestForkLeavesAGhostAndUndoReturns(t *testing.T) {
	t.Parallel()
	term := play(t, quick).see("finished")
	before := term.see(`nstorm .* 4\.\dk`, "q quit").screen()
	term.press("pgup", "pgup", "B").see(`▲ 6\d\d  B 1 → 2`, "finished", "unchanged")
	term.press("home").see(`B 1  G 1`).press("end").see(`B 2  G 1`)
	table := regexp.MustCompile(`(?s)lane ─.*nstorm[^\n]*`).FindString(before)
	term.press("u").see(regexp.QuoteMeta(table)).lose("B 1 → 2")
}

func TestChangeAfterTheEndRestarts(t *testing.T) {
	t.Parallel()
	play(t, quick).see("finished").press("]").see(`sgd .* 0.02 +2.0k`, "started again")
}

func TestTerminalSetsTheTheme(t *testing.T) {
	t.Parallel()
	const darkBlue, lightBlue = "38;5;117", "38;5;27"
	for ink, s := range map[string]setup{darkBlue: {}, lightBlue: {light: true}} {
		term := start(t, s, quick)
		term.until("a lane in "+ink, func(string) bool { return strings.Contains(term.styled(), ink) })
	}
	term := start(t, setup{profile: colorprofile.ASCII}, quick).see("══ nstorm", "finished")
	if strings.Contains(term.styled(), "38;") {
		t.Errorf("there is colour on a terminal with none:\n%q", term.styled())
	}
}

func TestNoKeyIsBoundTwice(t *testing.T) {
	seen := map[string]bool{}
	for _, g := range keyTable() {
		for _, b := range g.bindings {
			if len(strings.Fields(b.names)) != len(b.keys) {
				t.Errorf("the keys %q have the names %q", b.keys, b.names)
			}
			for _, name := range slices.Compact(strings.Fields(b.names)) {
				if seen["action "+name] {
					t.Errorf("two actions are called %s", name)
				}
				seen["action "+name] = true
			}
			for _, key := range b.keys {
				if seen[key] {
					t.Errorf("%q is bound twice", key)
				}
				seen[key] = true
			}
		}
	}
}
