package formula

import (
	"slices"
	"strings"
	"testing"

	"driftscope/core/vec"
)

type noOracle struct{ Oracle }

func (noOracle) Interrupted() bool { return false }

func TestAChainOfReductionsCostsInProportion(t *testing.T) {
	const dim, width = 100, 3
	for _, link := range []string{"v = unit(v + x)\n", "m = unit(m + v); v = unit(v - m*x)\n"} {
		instructions := map[int]int{}
		for _, links := range []int{10, 100} {
			rule, err := CompileRule(RuleText{Move: "m = x\n" + strings.Repeat(link, links) + "x = x - v"})
			if err != nil {
				t.Fatal(err)
			}
			update := rule.Bind(Binding{})
			p := update.pieces[Move].program
			for _, l := range p.tiled.loops {
				instructions[links] += len(l.body)
			}
			var ends [2][]float64
			for i := range ends {
				f := Frame{X: wave(dim, width, 0), V: wave(dim, width, 1), Step: &vec.Scalars{}, Mix: &vec.Scalars{}}
				update.NewRunner(dim, width).Run(Move, &f, noOracle{})
				ends[i], p.whole.tile = f.X.Data, 0
			}
			if !slices.Equal(ends[0], ends[1]) {
				t.Errorf("%d times %q: tiles differ from whole vectors", links, link)
			}
		}
		if instructions[100] > 12*instructions[10] {
			t.Errorf("%q: the instructions by links are %v", link, instructions)
		}
	}
}
