package tui

import (
	"regexp"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/internal/render/text"
	"driftscope/internal/study/judge"
	"driftscope/presets"
)

func TestLanesAreRankedAsTheyRun(t *testing.T) {
	t.Parallel()
	paused(t, setup{}).see(`1 ━━ sgd +2nd +0\.303 .*\n.*nsgdm +3rd +0\.755 .*\n.*nstorm +1st +0\.140 `).lose("is best")
}

func TestTheResultIsThatOfARunWithNoScreen(t *testing.T) {
	t.Parallel()
	built, err := new(presets.Builder).Build(t.Context(), parse(t, quick), nil)
	if err != nil {
		t.Fatal(err)
	}
	run, err := core.Simulate(t.Context(), built.Plan, core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	term, j := play(t, quick).see("finished"), judge.New(built)
	for _, j.Statistic = range []judge.Statistic{judge.Mean, judge.Median} {
		race := j.Race(built.Labels, []core.Report{run.Report(0), run.Report(1), run.Report(2)})
		var rows []string
		for _, p := range race.Places {
			rows = append(rows, p.Label+` +\d\w\w +`+regexp.QuoteMeta(text.Number(p.Centre))+" +"+p.Behind.Size()+" *"+race.Verdict(p))
		}
		term.see(strings.Join(rows, `.*\n.*`), race.Places[0].Label+" is best.*: "+string(race.Places[1].Behind.Verdict)).press("v")
	}
}

func TestTheArrowsFollowASortedTable(t *testing.T) {
	t.Parallel()
	play(t, quick).see("finished", `nstorm +1st.*\n ▸ 1 ━━ sgd +2nd`).press("up").see(`▸ 3 ━━ nstorm`)
}

func TestARaceThatAllLoseHasNoBest(t *testing.T) {
	t.Parallel()
	play(t, "format = 1\nproblem.name = 'strongly-convex'\nview.seconds = 0.001\nlane = [{ method = 'sgd', step = 10 }, { method = 'sgd', step = 20 }]").
		see("finished", "No lane is best")
}

func TestOneLineGivesAChangesEffect(t *testing.T) {
	t.Parallel()
	term := paused(t, setup{}).press("]").see("ghost runs on unchanged")
	term.press("space").see("finished", `lane 1, tail ‖∇f‖: 1\.\d+× higher than unchanged, beyond noise`).press("u").lose("unchanged")
}

func TestATargetIsChartedAndANarrowResultCutsNoNumber(t *testing.T) {
	t.Parallel()
	const goal = "rank_by = 'calls_to_target'\ntarget = { gap = 1 }"
	start(t, setup{width: leastWidth, height: 24}, goal+quick).see("finished", `gap f\(x\)`, "calls to target").lose(`\d…|behi…|verd`)
}
