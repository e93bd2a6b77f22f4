package diagnose_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"driftscope/core"
	"driftscope/internal/study/diagnose"
	"driftscope/internal/study/report"
	"driftscope/presets"
)

var seeds = flag.Int("seeds", 8, "the runs of each case of the coverage tests")

// scenario has a lane of nsgdm and one of sgd. problem and noise are the insides of inline tables.
func scenario(problem, noise string, seed int) string {
	return fmt.Sprintf("format = 1\niterations = 1000\ntrials = 1\nseed = %d\nproblem = {%s}\nnoise = {%s}\n"+
		"[[lane]]\nmethod = 'nsgdm'\n[[lane]]\nmethod = 'sgd'\n", seed, problem, noise)
}

func build(t *testing.T, source string) *presets.Built {
	t.Helper()
	s, err := presets.Parse("test.toml", strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	built, err := new(presets.Builder).Build(t.Context(), s, nil)
	if err != nil {
		t.Fatal(err)
	}
	return built
}

func run(t *testing.T, built *presets.Built) *diagnose.Result {
	t.Helper()
	r, err := diagnose.Run(t.Context(), built, diagnose.Options{Pool: core.NewPool(1)})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// A tally counts the misses of each claim, which may be 5% of the runs.
type tally map[string]int

func (m tally) count(claim string, holds bool) {
	if m[claim] += 0; !holds {
		m[claim]++
	}
}

// cover also refuses an interval so wide that it could not miss.
func (m tally) cover(name string, e diagnose.Estimate, truth, widest float64) {
	m.count(name, e.Low <= truth && truth <= e.High)
	m.count(name+" is narrow", e.High-e.Low <= widest)
}

func (m tally) judge(t *testing.T, runs int) {
	t.Helper()
	t.Logf("misses in %d runs: %v", runs, map[string]int(m))
	for claim, misses := range m {
		if (distuv.Binomial{N: float64(runs), P: 0.05}).Survival(float64(misses-1)) < 0.005 {
			t.Errorf("%s: %d misses in %d runs", claim, misses, runs)
		}
	}
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	for _, c := range []struct {
		problem, noise      string
		b, g, alpha, l0, l1 float64
		samples             diagnose.MeanSquareVerdict
		schedule            string
	}{
		{"name='power'", "name='bg0', b=1, g=0.5", 1, 0.5, 0.5, 0, 2 * math.Sqrt(3), diagnose.Smooth, "bg0-alpha"},
		{"name='power', alpha=0.75, dim=5, start=1", "name='gaussian'", 0, math.Sqrt(5), 0.75, 0, 4 * math.Pow(5, 0.25), diagnose.Smooth, "bounded-storm"},
		{"name='cosh'", "name='bg0', b=0.1, g=2", 0.1, 2, 1, 1, 1, diagnose.Smooth, "bg0-alpha"},
		{"name='strongly-convex', dim=4", "name='bg0', b=2, g=1", 2, 1, 0, 4, 0, diagnose.Smooth, "bg0-mss"},
		{"name='nonconvex', dim=4", "name='rough'", 0, 2, 0, 1.1, 0, diagnose.Rough, "bounded-momentum"},
	} {
		t.Run(c.problem+" "+c.noise, func(t *testing.T) {
			t.Parallel()
			misses := tally{}
			for seed := range *seeds {
				r := run(t, build(t, scenario(c.problem, c.noise, seed)))
				n, s := r.Noise, r.Smoothness
				misses.cover("B", n.B, c.b, 0.05)
				misses.cover("G", n.G, c.g, 0.15*c.g)
				misses.cover("α", s.Alpha, c.alpha, map[bool]float64{true: 1, false: 0.3}[c.l1 == 0]) // without L₁, any α fits
				misses.cover("L₀", s.L0, c.l0, 2)
				misses.cover("L₁", s.L1, c.l1, 0.5+10*c.l1) // at a gradient of 10⁶, 0.15 in α is a factor of 8
				misses.count("L₁ is near", math.Abs(s.L1.Value-c.l1) <= 0.5*c.l1)
				misses.count("grows", n.Grows == (c.b > 0))
				misses.count("light tail", !n.HeavyTail)
				misses.count("samples", r.MeanSquare.Verdict == c.samples)
				misses.count("advice", strings.Contains(r.Advice.TOML(), `"`+c.schedule+`"`))
			}
			misses.judge(t, *seeds)
		})
	}
}

// The variance chart has only what a run recorded. Under Gaussian noise from near the minimum, that
// is a few samples at each of many tiny drifts.
func TestALineThroughARunsHistoryCoversTheTruth(t *testing.T) {
	for _, c := range []struct {
		problem, noise string
		b, g, widestB  float64
	}{
		{"name='nonconvex', start=0.05", "name='gaussian'", 0, math.Sqrt(10), 10},
		{"name='nonconvex', dim=3", "name='bg0', b=2, g=0.5", 2, 0.5, 0.1},
	} {
		misses := tally{}
		for seed := range *seeds {
			built := build(t, scenario(c.problem, c.noise, seed))
			simulated, err := core.Simulate(t.Context(), built.Plan, core.Options{Workers: 1, History: true, Follow: core.Metrics{core.OracleVariance}})
			if err != nil {
				t.Fatal(err)
			}
			curves := report.Curves{Built: built, Lanes: []report.Curve{{Report: simulated.Report(0)}, {Report: simulated.Report(1), Index: 1}}}
			_, line := diagnose.VariancePanel(curves, true)
			if line == nil {
				t.Fatalf("%s under %s has no line", c.problem, c.noise)
			}
			misses.count("grows", line.Grows == (c.b > 0) && (line.Grows || line.B.Value == 0))
			misses.cover("B", line.B, c.b, c.widestB)
			misses.cover("G", line.G, c.g, 0.5*c.g)
		}
		misses.judge(t, *seeds)
	}
}

// table writes rows of three features and a label that depends on them, and returns the path.
func table(t *testing.T) string {
	random, rows := rand.New(rand.NewPCG(1, 1)), ""
	for range 200 {
		a, b, c := random.NormFloat64(), random.NormFloat64(), random.NormFloat64()
		rows += fmt.Sprintf("%v,%v,%v,%v\n", a, b, c, math.Copysign(1, a-b+random.NormFloat64()))
	}
	path := filepath.Join(t.TempDir(), "rows.csv")
	if err := os.WriteFile(path, []byte(rows), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestVerdictsAndAdvice(t *testing.T) {
	data := table(t)
	for _, c := range []struct {
		problem, noise string
		verdict        diagnose.NoiseVerdict
		curvature      diagnose.SmoothnessVerdict
		schedule       string // or "" for no advice
	}{
		{"name='nonconvex', start=0.05", "name='gaussian'", diagnose.Bounded, diagnose.Lipschitz, "bounded-storm"},
		{"name='pl'", "name='none'", diagnose.Exact, diagnose.Lipschitz, "deterministic"},
		{"name='convex'", "name='bg0', g=0", diagnose.Grows, diagnose.Lipschitz, "bg0-mss"},
		{"name='least-squares', data='" + data + "'", "name='sampling'", diagnose.Grows, diagnose.Lipschitz, "bg0-mss"},
		{"name='logistic', data='" + data + "'", "name='sampling'", diagnose.LevelsOff, diagnose.Lipschitz, "bounded-storm"},
		{"name='formula', f='x - log(x)', start=3", "name='none'", diagnose.Exact, "", "deterministic"},
		{"name='formula', f='3*x'", "name='gaussian'", diagnose.Bounded, diagnose.Lipschitz, "bounded-storm"},
		{"name='formula', f='exp(x^2)', start=1", "name='none'", diagnose.Exact, "", ""},
	} {
		source := scenario(c.problem, c.noise, 1)
		r := run(t, build(t, source))
		if r.Noise.Verdict != c.verdict || c.curvature != "" && r.Smoothness.Verdict != c.curvature || r.MeanSquare.Verdict != diagnose.Smooth {
			t.Errorf("%s under %s: %+v", c.problem, c.noise, r.Findings())
		}
		for _, p := range r.Probes {
			if p.Variance > 1.5*r.Noise.At(p.Drift) || p.Curvature > 1.001*r.Smoothness.At(p.GradNorm) {
				t.Errorf("%s under %s: the probe at drift %v is above a bound", c.problem, c.noise, p.Drift)
			}
		}
		// The advice can be pasted, and leaves the problem's constants as they were.
		pasted := build(t, source+r.Advice.TOML())
		if lanes := pasted.Scenario.Lanes(); c.schedule != "" && (len(lanes) != 3 || lanes[2].Schedule != c.schedule) ||
			pasted.Plan.Problem.Constants != r.Built.Plan.Problem.Constants {
			t.Errorf("%s under %s is advised:\n%s", c.problem, c.noise, r.Advice.TOML())
		}
	}
}

func TestTheTailIndexOfStudentNoiseIsItsDegreesOfFreedom(t *testing.T) {
	for _, df := range []float64{1.5, 2, 3} {
		misses := tally{}
		for seed := range *seeds {
			n := run(t, build(t, scenario("name='convex', dim=2", fmt.Sprintf("name='student', df=%v", df), seed))).Noise
			misses.cover("index", n.Tail, df, 0.5*df)
			misses.count("flagged", n.HeavyTail && (n.Verdict == diagnose.Unsettled) == (df <= 2))
			misses.count("no growth", !n.Grows)
		}
		misses.judge(t, *seeds)
	}
}

func TestItCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := diagnose.Run(ctx, build(t, scenario("name='cosh'", "name='bg0'", 1)), diagnose.Options{Pool: core.NewPool(2), Progress: func(doing string, _ float64) {
		if strings.HasPrefix(doing, "probing") {
			cancel()
		}
	}})
	if cancel(); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
