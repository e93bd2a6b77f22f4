package tui

import (
	"fmt"
	"slices"
	"testing"
)

func TestAMenuLeavesOneEvent(t *testing.T) {
	t.Parallel()
	term := paused(t, setup{}).press("m").see("method of lane 1 +from 1,001", "sgd +as it was", "▸ sgdm", "moving average", "x ← x − γ v")
	term.press("down", "down", "up").see("▸ storm", "lane 1: sgd → storm")
	term.enter("adam").see("▸ adam", "lane 1: sgd → adam").press("enter").lose("method of")
	if events := term.worker.Scenario().Events(); len(events) != 2 || events[1].At != 1001 { // the first is the scenario's pause
		t.Errorf("the events are %+v", events)
	}
	term.press("u").see("▸ 1 ━━ sgd ").lose("→ adam")
}

// The keys are sent at once, and so arrive before each list does.
func TestNoLetterFallsThroughAList(t *testing.T) {
	t.Parallel()
	for _, opener := range []string{"m", "s", "n", "e", "p", ":", "?", "t m"} {
		term := paused(t, setup{})
		before := string(term.worker.Scenario().At(2000).TOML(""))
		term.enter(opener[:1]+opener[min(len(opener), 2):]+"adDBrqz").see("Nothing has those words").press("esc", "esc", ".").see("1,002 /")
		if after := string(term.worker.Scenario().At(2000).TOML("")); after != before {
			t.Errorf("typing after %s left\n%s", opener, after)
		}
	}
}

func TestAMenuReplaysFromWhereItOpened(t *testing.T) {
	t.Parallel()
	term := play(t, halted).see("press a key").press("n").see("finished", "1,000 +noise bg0 → gaussian")
	term.press("down").see("finished", "1,000 +noise bg0 → rough").press("esc").lose("from 1,000").lose("▲ 1,000").see("bg0  B 1")
}

func TestAMenuSaysWhatCannotRunAndYieldsToOtherKeys(t *testing.T) {
	t.Parallel()
	term := paused(t, setup{}).press("m", "enter", "s").see("schedule of lane 1", "sgd → sgdm")
	term.enter("/strong-mean").see("Cannot run: .*").press("enter").see("strong-mean cannot run").lose("schedule of")
	term.press("n", "]").see("bg0 → gaussian", `sgdm .* 0.05 `).lose("from 1,001")
}

func TestAMenuScrollsThroughAFilesOwnMethods(t *testing.T) {
	t.Parallel()
	toml := halted
	for i := range 30 {
		toml += fmt.Sprintf("[method.own-%02d]\nsummary = \"number %d\"\nmove = \"x = x - step*v/%d\"\n", i, i, i+1)
	}
	term := play(t, toml).see("press a key").press(".", "m").enter("own-0").see("▸ own-00").press("backspace").see("1 of 3\\d")
	term.press(slices.Repeat([]string{"down"}, 29)...).see("▸ own-29", "number 29", `x - step\*v/30`, "lane 1: sgd → own-29")
}

func TestTheFinderKnowsPeoplesWords(t *testing.T) {
	for typed, want := range map[string]string{
		"log x":              "log–log",
		"raise b":            "B 1 → 2",
		"adam":               "lane 1: sgd → adam",
		"method lion":        "lane 1: sgd → lion",
		"bg0 mss":            "schedule constant → bg0-mss",
		"gaussian":           "noise bg0 → gaussian",
		"strong-mean":        "strong-mean cannot run",
		"cosh":               "cosh",
		"logistic":           "problem.data, not applied yet",
		"rosenbrock":         "driftscope +Rosenbrock",
		"loss":               `gap f\(x\)`,
		"gradient norm":      `gradient norm ‖`,
		"lr 0.03":            "step 0.01 → 0.03",
		"Learning rate=0.03": "step 0.01 → 0.03",
		"lr":                 "lane.1.step, changes in mid-run",
		"step 1":             "step 0.01 → 1",
		"lr -1":              "must be a number > 0",
		"b 0":                "B 1 → 0",
		"noise.g=4":          "G 1 → 4",
		"batch size 8":       "batch 1 → 8",
		"iters 500":          "/ 500",
		"cosine":             "anneal.*cosine",
	} {
		t.Run(typed, func(t *testing.T) {
			t.Parallel()
			paused(t, setup{}).enter(":" + typed).see("Find").press("enter").lose("Find").see(want)
		})
	}
}

func TestALearningRateIsTheStepUnderAnySchedule(t *testing.T) {
	t.Parallel()
	term := paused(t, setup{}).enter(":adam").press("enter", "tab").enter(":lr 0.02").press("enter").see(`nsgdm .* 0.02 `)
	term.enter(":step scale 8").press("enter").see(`nsgdm .* 0.0142 `)
}

func TestTheEditorFiltersAndTakesAValue(t *testing.T) {
	t.Parallel()
	term := paused(t, setup{}).enter("etrials").see("▸ trials +4").lose("method").press("enter").enter("3").press("enter").see("3 trials")
	term.enter("lr 0.5").press("enter").see("▸ step +0.5", "method +sgd")
}
