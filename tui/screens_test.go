package tui

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"driftscope/tui/internal/theme"
)

const blowUp = quick + "[[event]]\nat = 600\nset = { \"noise.b\" = 8, \"lane.1.step\" = 0.2 }\nsay = \"The noise now feeds on the drift.\"\n"

func TestGoldenScreens(t *testing.T) {
	for name, c := range map[string]struct {
		options    Options
		toml, keys string
	}{
		"waiting":   {toml: halted},
		"finished":  {toml: quick},
		"diverged":  {toml: blowUp},
		"cursor":    {toml: quick, keys: "tab V pgup"},
		"fork":      {toml: quick, keys: "pgup pgup ]"},
		"calls":     {toml: quick, keys: "x X 3"},
		"variance":  {toml: quick, keys: "f 8"},
		"guarantee": {toml: quick, keys: "tab f 9"},
		"chooser":   {toml: quick, keys: "pgup pgup m down"},
		"help":      {toml: quick, keys: "?"},
		"copy":      {toml: quick, keys: "w"},
		"save":      {toml: quick, keys: "w", options: Options{Save: new(disk).save}},
		"theory":    {toml: covered, keys: "t"},
		"editor":    {toml: quick, keys: "e l r"},
		"presets":   {toml: quick, keys: "p n o i s e"},
		"rates":     {toml: covered, keys: "R"},
		"diagnosis": {toml: quick, keys: "I"},
		"landscape": {toml: valley},
		"contours":  {toml: valley, options: Options{Mono: true}},
		"mono":      {toml: quick, options: Options{Mono: true}},
		"ascii":     {toml: blowUp, options: Options{ASCII: true, Mono: true}},
	} {
		t.Run(name, func(t *testing.T) {
			atBothSizes(t, func(t *testing.T, s setup, size string) {
				s.Options = c.options
				start(t, s, c.toml).see("finished|press a key").press(strings.Fields(c.keys)...).golden(name + "-" + size)
			})
		})
	}
}

func TestSmallWindowSaysSo(t *testing.T) {
	t.Parallel()
	term := play(t, quick).see("finished")
	term.resize(40, 10).see("too small", "48×16").resize(48, 16).see("gradient norm.*drift", "finished")
}

const keysIntro = `# Keys

Press ` + "`?`" + ` in the explorer for the same list. The footer shows the keys that matter at the moment.
`

const keysOutro = `
## In the views

Keys that a view does not use keep their meaning, so the noise can be changed under the theory panel. Esc closes a view.

| view | keys |
| --- | --- |
| any list | letters filter it, ↑ ↓ choose, and enter takes the choice |
| editor | enter changes a setting. While typing, ← → step through the names and tab completes one. Del restores the default |
| theory | ↑ ↓ scroll; y and X switch the chart's log axes |
| rates | x stops the sweep, enter sweeps the present settings, and ← → choose the metric |
| map | the arrows or a click choose a cell, and enter plays it; v changes the value, x the x axis, and r maps again |
| diagnosis | a adds the lane that it advises, and enter diagnoses the present settings |
| a method's rule | ctrl+s races it; esc keeps the draft |
| save, export | type a name; an export's extension picks CSV, SVG, PNG or PDF. A file is replaced only after y |

## Mouse

| on | does |
| --- | --- |
| a chart | click or drag to place the cursor, and focus that chart; the wheel moves the cursor |
| the table | click to select a lane |

Most terminals select text while shift is held.

This page is made from the key table: ` + "`go test ./tui -run KeysPage -update`" + `.
`

func TestKeysPageIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString(keysIntro)
	for _, g := range keyTable() {
		fmt.Fprintf(&page, "\n## %s\n\n| key | does |\n| --- | --- |\n", g.title)
		for _, b := range g.bindings {
			fmt.Fprintf(&page, "| `%s` | %s |\n", strings.Join(b.keys, "` `"), b.does)
		}
	}
	legend := legend(theme.New(theme.Mode{}))
	fmt.Fprintf(&page, "\n## %s\n\n| sign | means |\n| --- | --- |\n", legend.Title)
	for _, sign := range legend.Keys {
		fmt.Fprintf(&page, "| %s | %s |\n", sign.Key, sign.Does)
	}
	page.WriteString(keysOutro)
	const path = "../docs/keys.md"
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != page.String() {
		t.Errorf("%s is stale (%v): run go test ./tui -run KeysPage -update", path, err)
	}
}
