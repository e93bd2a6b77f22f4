package tui

import (
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	tea "charm.land/bubbletea/v2"

	"driftscope/core"
	"driftscope/internal/study/report"
	"driftscope/presets"
	"driftscope/tui/internal/captions"
	"driftscope/tui/internal/panel"
)

const narrated = `
[[event]]
at = 0
say = "First: SGD and lane 3, but not clipped-sgd."
[[event]]
at = 900
say = "Second."
[[event]]
at = 1500
say = "Third."
`

func TestCaptionsKeepUpWithAFastRun(t *testing.T) {
	t.Parallel()
	term := play(t, quick+narrated).see(`(?s)finished.*3/3 Third\.`, "┿━+┿━+┿")
	term.press("home").see(`1/3 First`)
	for words, colour := range map[string]string{"SGD": "117", "lane 3": "37"} {
		if !regexp.MustCompile(`38;5;` + colour + `[;1]*m` + words).MatchString(term.styled()) {
			t.Errorf("%s is not in colour %s:\n%q", words, colour, term.styled())
		}
	}
	term.press("enter").see(`◀ +900 /`, `2/3 Second`)
}

func TestEnterSkipsToTheNextCaption(t *testing.T) {
	t.Parallel()
	term := play(t, race+"[view]\nseconds = 80000\n"+narrated).see("1/3 First", "enter next caption")
	term.press("enter").see("900 / 2,000", "2/3 Second").press("enter").see("1,500 / 2,000", "3/3 Third")
}

func TestNarrationStopsAtAChange(t *testing.T) {
	t.Parallel()
	term := play(t, quick+narrated).see("finished").press("m", "enter").see("Narration stopped", "sgdm").lose("Third")
	term.press("u").see("Third")
	// A caption that waits for a key has asked for the change.
	play(t, halted).see("press a key").press("B").see("finished", "Half way", "B 1 → 2")
}

func TestPresetsLeaveTimeToReadTheirCaptions(t *testing.T) {
	for _, s := range presets.Presets() {
		said := slices.DeleteFunc(s.Events(), func(e presets.Event) bool { return e.Say == "" })
		for i := 0; i+1 < len(said); i++ {
			shown := s.View().Seconds * float64(said[i+1].At-said[i].At) / float64(s.Iterations())
			if need := captions.ReadingTime(said[i].Say).Seconds(); shown < need && !said[i].Pause {
				t.Errorf("%s: the caption at %d is shown for %.1f s, and needs %.1f", s.Name(), said[i].At, shown, need)
			}
		}
	}
}

func TestFirstScreenPointsToTheTour(t *testing.T) {
	t.Parallel()
	first, err := presets.Preset(presets.DefaultPreset)
	if err != nil {
		t.Fatal(err)
	}
	term := start(t, setup{Options: Options{Scenarios: []*presets.Scenario{first}}}).see("Press +T +for a one-minute tour")
	term.press("T").see("landscape.*gap", "1/9 Gradient descent")
}

func TestPauseEventWaitsForAKey(t *testing.T) {
	for _, key := range []string{"space", "enter", "j", "B"} {
		term := play(t, halted).see(`1,000 / 2,000 .* press a key`, "Half way")
		term.press("tab").see("(?s)press a key.*▸ . ━━ nsgdm").press(key).see("finished")
	}
}

func TestEventsChangeTheView(t *testing.T) {
	t.Parallel()
	term := play(t, halted+"[[event]]\nat = 1500\nview = { charts = [\"batch\"], x_axis = \"calls\" }\n")
	term.see("press a key", "gradient norm").press("space").see("batch size", "oracle calls").lose("gradient norm")
	term.press("r").see("gradient norm", "iterations")
}

func TestPlaylist(t *testing.T) {
	t.Parallel()
	second := strings.Replace(halted, "A small race", "The sequel", 1)
	term := start(t, setup{Options: Options{Loop: true}}, quick, second).see("1/2 A small race")
	term.see("2/2 The sequel", "press a key").press("space").see("1/2 A small race")
	term.press("<").see("2/2 The sequel")
}

func TestScenarioThatCannotRunSaysWhy(t *testing.T) {
	t.Parallel()
	term := play(t, "format = 1\n[problem]\nname = \"cosh\"\n[[lane]]\nmethod = \"storm\"\nschedule = \"strong-mean\"\n")
	term.see("This scenario cannot run", "strong-mean").press("m", "tab", "left", "w", "?").see("pause and resume")
}

// A disk stands in for the files that the explorer is allowed to write.
type disk struct {
	sync.Mutex
	files map[string]string
}

func (d *disk) save(path string, s *presets.Scenario, overwrite bool) error {
	d.Lock()
	defer d.Unlock()
	if _, exists := d.files[path]; exists && !overwrite {
		return fs.ErrExist
	}
	if strings.HasPrefix(path, "nowhere/") {
		return errors.New("the folder nowhere does not exist")
	}
	d.files[path] = string(s.TOML(""))
	return nil
}

func (d *disk) read(path string) string {
	d.Lock()
	defer d.Unlock()
	return d.files[path]
}

func TestSaveNeverOverwritesSilently(t *testing.T) {
	t.Parallel()
	d := &disk{files: map[string]string{"q.toml": "precious"}}
	term := paused(t, setup{Options: Options{Save: d.save}}).press("B").see("B 1 → 2")
	term.press("w").enter("q.toml").press("enter").see("That file exists").press("enter").lose("That file exists")
	if got := d.read("q.toml"); got != "precious" {
		t.Fatalf("enter overwrote the file with %q", got)
	}
	term.press("enter").see("That file exists").press("y").see("Saved q.toml")
	if got := d.read("q.toml"); !strings.Contains(got, "at = 1001") || !strings.Contains(got, `"noise.b" = 2`) {
		t.Errorf("the change is not in the file:\n%s", got)
	}
	term.press("w").enter("nowhere/a").press("enter").see("Save as nowhere/a", "does not exist").press("esc").lose("Save as")
}

func TestExportTakesWhatIsOnScreen(t *testing.T) {
	t.Parallel()
	exported := make(chan Charts, 1)
	export := func(_ string, c Charts, _ bool) error { exported <- c; return nil }
	paused(t, setup{Options: Options{Export: export}}).press("tab", "h", "3", "y", "x", "E", "enter").see(`Exported nonconvex-run\.svg`)
	c := <-exported
	want := []report.Chart{
		{Name: "grad_norm", Metric: core.GradNorm, ByCalls: true, LogY: true},
		{Name: "drift", Metric: core.Drift, ByCalls: true},
		{Name: "batch", Metric: core.BatchSize, ByCalls: true},
	}
	if len(c.Lanes) != 2 || c.Lanes[0].Now.K != 1001 || c.Lanes[1].Index != 2 || !slices.Equal(c.Charts, want) {
		t.Errorf("exported %+v", c)
	}
}

func TestVisitorIsShownTheScenario(t *testing.T) {
	t.Parallel()
	term := paused(t, setup{}).press("B", "w").see("format = 1").press("end").see(`"noise.b" = 2`)
	<-term.press("ctrl+c").ended
	if !term.model.WantsCopy() {
		t.Error("the scenario would not be printed on exit")
	}
}

func TestLateRequestToCloseSparesTheNextPanel(t *testing.T) {
	m := rested(t, Options{}, parse(t, quick))
	m.Update(keyNamed("w"))
	late := signed(m.panel, panel.Close)
	m.Update(keyNamed("?"))
	if m.Update(late()); m.panel == nil {
		t.Fatal("the help was closed in another panel's place")
	}
	if m.Update(signed(m.panel, panel.Close)()); m.panel != nil {
		t.Error("the help could not close itself")
	}
}

func TestNoScenariosIsAnError(t *testing.T) {
	m := New(t.Context(), Options{})
	if _, quit := m.Init()().(tea.QuitMsg); !quit || m.Err() == nil || !strings.Contains(m.View().Content, "Options.Scenarios") {
		t.Errorf("quit %v, error %v, screen %q", quit, m.Err(), m.View().Content)
	}
}
