package tui

import (
	"regexp"
	"strings"
	"testing"

	"driftscope/presets"
)

const stalled = `
format = 1
iterations = 1999
trials = 4
problem = { name = "convex" }
noise = { name = "gaussian" }
view = { seconds = 0.05 }
[[lane]]
method = "nstorm"
schedule = "bg0-mss"
mix_scale = 0.01
[[lane]]
method = "storm"
schedule = "constant"
step = 0.01
mix = 0.75
`

func TestTermsAndTheBestStep(t *testing.T) {
	t.Parallel()
	term := start(t, large, stalled).see("finished").press("t")
	term.see(`first estimate +29\.9 +━{20}`, `largest +the first estimate, 8\d% of the bound; lower it with a larger mix`, `rate +N\^-0.25`)
	term.see(`now +3\.3e-3 +5\.0e-6 +3\d\.\d`, `best +0\.0\d+ +\S+ +1\.\d\d`)
	term.press("O").see("started again", "finished").press("t")
	term.see(`now +(0\.0\d+) +\S+ +1\.\d\d`, `≤ 1\.\d\d at the end`)
	term.press("tab", "O").see("No step and mix give this lane a least bound")
}

func TestLemmasFollowTheSelectedLane(t *testing.T) {
	t.Parallel()
	term := play(t, stalled).see("finished").lose("Lemma").press("K").see("drift.*╌ Upadhyay Lemma 1")
	term.press("tab").lose("Upadhyay Lemma").press("f", "5").see(`╌ Jiang eq\. 49: .* now 2\.\d\d ≤ 4\.08`).press("K").lose("Jiang eq")
}

func TestTheCompanionIsComputedFromTheStartWhenShown(t *testing.T) {
	t.Parallel()
	term := play(t, stalled).see("finished").press("tab", "f", "0")
	term.see(`companion ‖x − y‖ +╌ Jiang Lemma 5 .* now 0\.\d+ ≤ 27\.4`, "finished")
	term.press("home", "pgdown").see(`now 0\.\d+ ≤ \d`)
	term.press("esc", "h").see("only a storm lane has one")
}

func TestATypedNamesakeGetsItsRuleAndNoTheorem(t *testing.T) {
	t.Parallel()
	typed := stalled + "[method.nstorm]\nestimate = 'v = g + (1 - mix)*(v - g_prev)'\nmove = 'x = x - step*unit(v)'\n"
	play(t, typed).see("finished").press("t").see(`update .*x = x - step\*unit\(v\)`, "No guarantee: a typed or added rule").lose("Upadhyay")
}

func TestInfiniteVarianceVoidsTheTheory(t *testing.T) {
	t.Parallel()
	heavy := strings.NewReplacer(`"gaussian"`, `"student", df = 2`, "bg0-mss", "bounded-storm").Replace(stalled)
	play(t, heavy).see("finished").press("t").see("does not apply", "✗ the noise's variance is infinite", "no theorem gives one")
}

func TestTheProofsNumbersAreThoseOnScreen(t *testing.T) {
	t.Parallel()
	source, err := presets.PresetSource("proof")
	if err != nil {
		t.Fatal(err)
	}
	term := play(t, regexp.MustCompile(`seconds = \d+`).ReplaceAllString(source, "seconds = 0.05"))
	term.see("press a key", `at most 2² = 4 `, `Lemma 1.* now 3\.9\d ≤ 4\.00`, `sgdm .* 3\d\.\d `)
	term.press("space").see("press a key", `by 4\.12 now`, `noise level.* now 4\.1\d ≤ 4\.12`)
	term.press("space").see("press a key", `at most 1\.58 now`, `estimator error.* now 0\.\d+ ≤ 1\.58`)
	term.press("space").see("press a key", "the theorem", "╌ bound")
	term.press("space").see("press a key", "O starts|O\n", `lag +3\.52`, `noise +2\.40`, `best `)
}
