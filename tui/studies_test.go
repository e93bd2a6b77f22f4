package tui

import (
	"regexp"
	"strings"
	"testing"
)

func TestAMapsCellIsPlayed(t *testing.T) {
	t.Parallel()
	term := play(t, "diverge_at = 1e8"+strings.Replace(quick, "2000", "300", 1)).see("finished").press("H").see(`B 1  step 0.01  → \d\.\d+ ± `, "noise growth B").lose("mapping").see("×××")
	term.press("up", "up", "up", "up", "up", "up", "up", "right", "right", "right").see("4 of 4 trials lost|4/4 lost")
	term.press("enter").see("gradient norm", "sgd .* diverged").press("u").see(`━━ sgd .* 0.01 `, "B 1  G 1")
}

func TestTheTunerRestartsWithABetterStep(t *testing.T) {
	t.Parallel()
	term := play(t, quick).see("finished").press("]", "]", "]").see(`━━ sgd .* 0.1 `, "finished")
	term.press("A").see("Restarted with sgd tuned", "lower than unchanged, beyond noise", "finished").press("u").see(`━━ sgd .* 0.1 `)
}

func TestTheTunerIsCancelled(t *testing.T) {
	t.Parallel()
	const long = "format = 1\niterations = 1e8\n[problem]\nname = 'nonconvex'\n[[lane]]\nmethod = 'sgd'\nstep = 0.01\n"
	play(t, long).see("gradient norm").press("space", "A").see("tuning sgd .* A cancel").press("A").see("Tuning cancelled").lose("A cancel")
}

func TestADiagnosisAddsTheLaneThatItAdvises(t *testing.T) {
	t.Parallel()
	play(t, quick).see("finished").press("I").see("the variance grows with the drift", `method = "nstorm"`).press("a").see(`4 ━━ nstorm step_scale=auto`)
}

func TestSampledRowsHaveAnAxisInEpochs(t *testing.T) {
	t.Parallel()
	const sampled = `iterations = 49
problem = { name = "phase-retrieval", dim = 4, measurements = 200 }
noise.name = "sampling"
lane = [{ method = "sgd", batch = 10 }]
view.seconds = 0.1`
	play(t, sampled).see("finished").press("x").see("oracle calls", " 400 ").press("x").see("epochs", ` 2(\.0)? `).lose(" 400 ").press("x").lose("epochs")
	play(t, quick).see("finished").press("x").see("oracle calls").press("x").lose("oracle calls|epochs")
}

func TestAMapIsMadeAfreshOnceItsRuleIsEdited(t *testing.T) {
	t.Parallel()
	const mine = `format = 1
iterations = 50
problem = { name = "strongly-convex", dim = 2 }
noise = { name = "gaussian", sigma = 0.01 }
lane = [{ method = "mine", step = 0.01 }]
view = { seconds = 0.001 }
method.mine.move = "x = x - step*v"
`
	const ctrlS, selectAll = "\x13", "\x07"
	cell := regexp.MustCompile(`step 0.01  → \S+`)
	term := play(t, mine).see("finished").press("H").see(`step 0.01  → \d`).lose("mapping")
	before := cell.FindString(term.screen())
	term.press("esc", "W").see("a method for lane 1").send(selectAll + "\x1b[200~[method.mine]\nmove = 'x = x + step*v'\x1b[201~" + ctrlS)
	term.see("started again with the new mine").press("H").see(`step 0.01  → \d`).lose("mapping").lose(regexp.QuoteMeta(before) + " ")
}
