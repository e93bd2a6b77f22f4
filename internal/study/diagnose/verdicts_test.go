package diagnose_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftscope/internal/study/diagnose"
)

var verdictSeeds = flag.Int("verdict-seeds", 8, "the runs of each case of the tests of verdicts")

func TestTheCurvaturesVerdictHoldsUnderEverySeed(t *testing.T) {
	type verdicts = []diagnose.SmoothnessVerdict
	for _, c := range []struct {
		f, start string
		allowed  verdicts
	}{
		{"(x*y - 1)^2", "[2, 3]", verdicts{diagnose.Steeper}}, // along xy = 1 the gradient is 0 and the Hessian unbounded
		{"x^2*y^2", "[1, 2]", verdicts{diagnose.Steeper}},
		{"exp(x^2)", "1", verdicts{diagnose.Steeper, diagnose.Uneven}},
		{"(1 - x)^2 + 100*(y - x^2)^2", "[-1.2, 1]", verdicts{diagnose.Steeper, diagnose.Uneven}},
		{"(y*tanh(x) - 1)^2", "[0.5, 0.5]", verdicts{diagnose.Steeper, diagnose.Uneven}}, // a network of one unit
		{"x - log(x)", "3", verdicts{diagnose.Uneven}},
		{"abs(x)", "3", verdicts{diagnose.Kinked}},
		{"norm(x)", "[1, 2, 3, 4]", verdicts{diagnose.Kinked}},
		{"max(x, y) + x^2 + y^2", "[1, 2]", verdicts{diagnose.Kinked}},
		{"(x^2 - 1)^2", "2", verdicts{diagnose.Generalized}},
		{"(x^2 + y - 11)^2 + (x + y^2 - 7)^2", "[0, 0]", verdicts{diagnose.Generalized}},
		{"log(1 + x^2)", "5", verdicts{diagnose.Lipschitz}},
		{"sin(x) + x^2/10", "3", verdicts{diagnose.Lipschitz}},
	} {
		for seed := range *verdictSeeds {
			r := run(t, build(t, scenario(fmt.Sprintf("name='formula', f='%s', start=%s", c.f, c.start), "name='none'", seed)))
			verdict := r.Smoothness.Verdict
			if !slices.Contains(c.allowed, verdict) {
				t.Errorf("%s, seed %d: %s", c.f, seed, verdict)
			}
			if (verdict == diagnose.Steeper || verdict == diagnose.Kinked) && r.Advice.Method != "" {
				t.Errorf("%s is outside the papers, and is advised %s", c.f, r.Advice.Method)
			}
		}
	}
}

func TestTheNoisesVerdictHoldsUnderEverySeed(t *testing.T) {
	for term, want := range map[string]diagnose.NoiseVerdict{
		"flip()*sin(x - x0) + normal()":     diagnose.LevelsOff,
		"flip()*(x - x0)/200 + normal()":    diagnose.Grows,
		"flip()*max(0, x - x0) + normal()":  diagnose.Grows,
		"flip()*abs(x - x0)^1.5 + normal()": diagnose.Outgrows,
	} {
		for seed := range *verdictSeeds {
			n := run(t, build(t, scenario("name='convex', dim=2", fmt.Sprintf("name='custom', term='%s'", term), seed))).Noise
			if n.Verdict != want {
				t.Errorf("%s, seed %d: %s", term, seed, n.Verdict)
			}
		}
	}
}

// Row j has one feature, s_j, so the variance grows as s_j⁴(d − 1)/d² along axis j. One axis of many
// decides B, and a random ray would see a sixth of it.
func TestBIsThatOfTheWorstDirection(t *testing.T) {
	const dim, largest = 40, 3
	var rows strings.Builder
	for j := range dim {
		feature := 1
		if j == 0 {
			feature = largest
		}
		fmt.Fprintf(&rows, "%g %d:%d\n", 0.5+float64(j%3), j+1, feature)
	}
	path := filepath.Join(t.TempDir(), "rows.svm")
	if err := os.WriteFile(path, []byte(rows.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	least, misses := largest*largest*math.Sqrt(dim-1)/dim, tally{}
	for seed := range *verdictSeeds {
		r := run(t, build(t, scenario("name='least-squares', data='"+path+"'", "name='sampling'", seed)))
		n, atStart := r.Noise, math.Sqrt(r.Probes[0].Variance)
		misses.count("B", n.B.High >= least)
		if n.Verdict != diagnose.Grows || n.B.Value > 1.5*least || n.G.Value < atStart || n.G.Value > 1.5*atStart {
			t.Errorf("seed %d: %s with B = %v and G = %v, where the least are %.3g and %.3g", seed, n.Verdict, n.B, n.G, least, atStart)
		}
	}
	misses.judge(t, *verdictSeeds)
}

func TestTheJSONKeepsItsFields(t *testing.T) {
	var out bytes.Buffer
	if err := run(t, build(t, scenario("name='formula', f='abs(x)', start=3", "name='bg0'", 1))).WriteJSON(&out); err != nil {
		t.Fatal(err)
	}
	var got struct{ Noise, Smoothness map[string]json.RawMessage }
	if err := json.Unmarshal(out.Bytes(), &got); err != nil {
		t.Fatal(err)
	}
	noise, smoothness := slices.Sorted(maps.Keys(got.Noise)), slices.Sorted(maps.Keys(got.Smoothness))
	if fmt.Sprint(noise, smoothness) != "[b g grows heavy_tail raised tail_index verdict] [L0 L1 alpha mean_square verdict]" {
		t.Error(noise, smoothness)
	}
}
