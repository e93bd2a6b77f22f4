package tui

import (
	"strings"
	"testing"
)

func TestAMethodIsWrittenFromALanesRule(t *testing.T) {
	t.Parallel()
	const ctrlS, selectAll = "\x13", "\x07"
	paste := func(text string) string { return "\x1b[200~" + text + "\x1b[201~" }
	term := paused(t, setup{}).press("tab", "W").see(`\[method.my-nsgdm\]`, `v = \(1 - mix\)\*v \+ mix\*g`)
	term.send(ctrlS).see(`1,001 +lane 2: nsgdm → my-nsgdm`, `my-nsgdm .* 7.1e-3`)

	term.press("W").see("a method for lane 2").send(selectAll + paste("[method.my-nsgdm]\rmove = '''\r\rx = x - step*g'''") + ctrlS)
	term.see(`line 4: method.my-nsgdm.move: line 2, column 14`).press("esc").see("gradient norm").press("W").see(`x = x - step\*g`)
	term.send(selectAll + paste("[method.my-nsgdm]\nmove = 'x = x - step*sign(v)'") + ctrlS).see("started again with the new my-nsgdm")
	if saved := string(term.worker.Scenario().TOML("")); !strings.Contains(saved, "[method.my-nsgdm]\nmove = \"x = x - step*sign(v)\"") ||
		!strings.Contains(saved, `"lane.2.method" = "my-nsgdm"`) {
		t.Errorf("the scenario is\n%s", saved)
	}
}
