package formula

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"driftscope/core/vec"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
)

const rosenbrock = "sum(100*(x[i+1] - x[i]^2)^2 + (1 - x[i])^2)"

// single evaluates an objective for one replica.
type single struct{ *ObjectiveEvaluator }

func column(x []float64) *vec.Block { return &vec.Block{Dim: len(x), Width: 1, Data: x} }

func (e single) Value(x []float64) float64 {
	var value vec.Scalars
	e.Values(&value, column(x))
	return value[0]
}

func (e single) Gradient(gradient, x []float64) float64 {
	var value vec.Scalars
	e.ValuesAndGradients(&value, column(gradient), column(x))
	return value[0]
}

func mustCompile(t testing.TB, source string, dim int) single {
	t.Helper()
	o, err := CompileObjective(source, dim)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return single{o.Evaluator(1)}
}

func checkGradient(t *testing.T, source string, x []float64) {
	t.Helper()
	e := mustCompile(t, source, len(x))
	got := make([]float64, len(x))
	e.Gradient(got, x)
	if want := fd.Gradient(nil, e.Value, x, &fd.Settings{Formula: fd.Central}); !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("%s at %v: gradient %v, finite differences %v", source, x, got, want)
	}
}

func TestValuesAndGradients(t *testing.T) {
	x := []float64{2, 3, 5, 7}
	for source, want := range map[string]float64{
		"100*(x2 - x1^2)^2 + (1 - x1)^2":           101,
		"-x1^2":                                    -4,
		"-x1**2":                                   -4,
		"2^-x*y":                                   0.75,
		"x^y^2":                                    512,
		"x^7 + y^9 + x^0 + y^1":                    128 + 19683 + 1 + 3,
		"(-x1)^-3":                                 -0.125,
		"1/2*x_3":                                  2.5,
		"x − 2×y":                                  -4,
		"x[d] + x[d-1] + x[1]":                     14,
		"ln(e) + cos(pi)":                          0,
		"max(x, x4, y) - min(x, y)":                5,
		"x < y ? x^2 : log(-x)":                    4,
		"x > y || !(y < 4) ? x : y":                3,
		"let r = x*y; r + r^2":                     42,
		"sum(x[i]^2)":                              87,
		"sum(x^2)":                                 87,
		"sum(i*x[i])/d":                            51.0 / 4,
		"sum(1) + sum(x1)":                         12,
		"sum(x[i]*x[i+1])":                         6 + 15 + 35,
		"sum(x[i-1]*x[i+1])":                       10 + 21,
		"sum(x[2*i] - x[2*i-1])":                   3,
		"sum(x[i]*x[d+1-i])":                       58,
		"sum(x[i]*x[i%d + 1])":                     70,
		"sum(x[i]*x[(i-2)%d + 1])":                 70,
		"sum(x[i]^i)":                              2 + 9 + 125 + 2401,
		"sum((x[i] - sum(x[i])/d)^2)":              14.75,
		"sum(sum(sum(x[i])))":                      17 * 16,
		"prod(x[i])":                               210,
		"prod(x[i] - 2)":                           0,
		"prod((x[i] - 2)*(x[i] - 3))":              0,
		"prod(x1)":                                 16,
		"np.sqrt(x**2) + math.pi*0 + x.^2.*y./2":   8,
		"np.linalg.norm(x)^2 + len(x) + mean(x)":   87 + 4 + 4.25,
		"norm(x - 1)":                              math.Sqrt(57),
		"dot(x, i) + np.maximum(x, y) + relu(-x)":  54,
		"np.where(x > y, x, np.square(y))":         9,
		"x^1.5 + y^-0.5 + y^12":                    math.Sqrt(8) + 1/math.Sqrt(3) + 531441,
		"sum(x[1:-1]) + mean(x[:2]) + sum(x[-1:])": 8 + 2.5 + 7,
		"sum(100*(x[1:] - x[:-1]**2)**2 + (1 - x[:-1])**2)":                           101 + 1604 + 32416,
		"(1 − x)² + 100(y − x²)²":                                                     101,
		"½(x₁⁻¹ + log2(x)) + (x ≤ y) + 1e1(y)":                                        0.75 + 1 + 30,
		"max(x) - min(abs(x - 4.5)) + norm(x, 1) + norm(-x, np.inf) + norm(x - 1, 0)": 7 - 0.5 + 17 + 7 + 4,
		"norm(x, 3)": math.Cbrt(8 + 27 + 125 + 343),
		"sum(np.clip(x, 2.5, 6)) + clamp(y, 0, 1)": 2.5 + 3 + 5 + 6 + 1,
		"np.logaddexp(0, -x*y) + F.relu(x)":        math.Log1p(math.Exp(-6)) + 2,
		"(not (x > y))*x + (not x && y)":           2,
		"sum(x[i%2 == 0 ? 0 : i])":                 7,
		"log(sum(exp(x - mean(x))))":               math.Log(math.Exp(-2.25) + math.Exp(-1.25) + math.Exp(0.75) + math.Exp(2.75)),
		rosenbrock:                                 101 + 1604 + 32416,
	} {
		if got := mustCompile(t, source, len(x)).Value(x); !scalar.EqualWithinAbsOrRel(got, want, 1e-14, 1e-14) {
			t.Errorf("%s = %v, want %v", source, got, want)
		}
		checkGradient(t, source, x)
	}
}

func TestEveryFunctionHasTheRightSlope(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		source := name + []string{1: "(x*y)", 2: "(x, y)"}[functions[name].arity()]
		if name == "acosh" {
			source = "acosh(x + y)"
		}
		checkGradient(t, source, []float64{0.4, 0.9})
		checkGradient(t, source, []float64{1.3, 0.6})
	}
}

func TestKinksHaveFiniteGradients(t *testing.T) {
	for _, source := range []string{"sqrt(x^2 + y^2)", "abs(x1)^1.5", "hypot(x, y)", "sqrt(sum(x[i]^2))", "x1 > 0 ? log(x1) : 0"} {
		grad := []float64{1, 1}
		if mustCompile(t, source, 2).Gradient(grad, []float64{0, 0}); grad[0] != 0 || grad[1] != 0 {
			t.Errorf("%s: gradient %v at the origin", source, grad)
		}
	}
}

func TestImpliedDim(t *testing.T) {
	for source, want := range map[string]int{"3": 1, "x": 1, "y": 2, "x1 + x7": 7, "x[4]": 4, "sum(x)": 10, "prod(x) + x12": 12} {
		if got := mustCompile(t, source, 0).objective.Dim(); got != want {
			t.Errorf("%s: dim %d, want %d", source, got, want)
		}
	}
}

func TestNotesStateShortenedRanges(t *testing.T) {
	got := mustCompile(t, "sum(x[i]) + sum(x[i-1]*x[i+2])", 9).objective.Notes()
	if len(got) != 1 || !strings.Contains(got[0], "column 13 runs over i = 2 … 7") {
		t.Errorf("notes = %q", got)
	}
}

func TestErrorsPointAtTheColumn(t *testing.T) {
	for _, c := range []struct {
		source string
		column int
		says   string
	}{
		{" ", 1, "empty"},
		{"x + ", 4, "ends too early"},
		{"x + * y", 5, `unexpected "*"`},
		{"1 + 2x", 6, "write * to multiply"},
		{"2 (x + 1)", 3, "operator is missing"},
		{"x (x + 1)", 1, "not a function"},
		{"(x + (y)", 1, "never closed"},
		{"x + y)", 6, "closes nothing"},
		{"π + z", 5, `unknown name "z"`},
		{"x + sqr(y)", 5, `did you mean "sqrt"`},
		{"zeta_of(x)", 1, "choose from abs"},
		{"sum(x[1:3])", 6, "x[i+1]"},
		{"sum(x[2:d] - x[1:d-1])", 6, "x[i+1]"},
		{"sum(x[::2])", 7, "x[i+1]"},
		{"sum(x(2:end))", 8, "x[i+1]"},
		{"x[1]^2 + sum(x[1:]^2)", 15, "may not have both"},
		{"sum(x[1:]) + x[1]", 15, "may not have both"},
		{"sum(x[1:]*x)", 1, "whole of x"},
		{"sum(i*x[1:])", 1, "beside i"},
		{"sum(x[1:] - x[2:])", 14, "has 1 coordinates"},
		{"sum(x[3:])", 6, "empty"},
		{"x[1:]", 2, "inside sum"},
		{"np.sum(x[0])", 9, "x1 for its x[0]"},
		{"np.exp(x) + x.size", 15, "d for x.size"},
		{"sin + 1", 1, "is a function"},
		{"sin(x, y)", 1, "one argument"},
		{"x // 2", 3, "floor(a/b)"},
		{"x² + ½ + z", 10, `unknown name "z"`},
		{"1/2(x + y)", 4, "operator is missing"},
		{"(x)(y)", 4, "write * to multiply"},
		{`\frac{1}{2}\sum_i x_i^2`, 1, "LaTeX is not read"},
		{"x^{2}", 2, "LaTeX is not read"},
		{"‖x‖²", 1, "norm(x)"},
		{"x'*x", 2, "dot(a, b)"},
		{"0.5*np.square(x)", 15, "only x1 of the 3 coordinates; write sum(…)"},
		{"sum(x^2) + abs(x)", 16, "only x1"},
		{"np.sum(x**2) + x[1]*x[2]", 17, "counts from 0"},
		{"(x**2).sum()", 8, "sum(x) for x.sum()"},
		{"np.max(x1, 0)", 4, "axis"},
		{"torch.clip(x1, 0)", 7, "three arguments"},
		{"clip(x1, 1)", 1, "clamp(a, low, high)"},
		{"x if x > y else y", 3, "test ? a : b"},
		{"not x > y ? x : y", 1, "not (a > b)"},
		{"!(x > y)*x", 1, "not (a > b)"},
		{"norm(x, x)", 9, "one number"},
		{strings.Repeat("1<(", 60) + "x" + strings.Repeat(")<2", 60), 183, "&&"},
		{"f = x", 3, "right-hand side"},
		{"|x|", 1, "abs(x)"},
		{"0,5*x", 2, "decimals"},
		{"x + @", 5, `"@"`},
		{"x0 + x1", 1, "count from 1"},
		{"x1 + x4", 6, "when dim is 3"},
		{"x[1.5]", 2, "whole"},
		{"x[i]", 3, "only inside sum"},
		{"y[1]", 2, "indexed"},
		{"sum(x[x1])", 6, "only i, d and numbers"},
		{"sum(x[i/2])", 6, "at i = 1"},
		{"sum(x[i+3])", 1, "no terms"},
		{"sum(x*y)", 7, "x1 and x2"},
		{"sum(x[i], 3)", 1, "one argument"},
		{"sum(let a = x[i]; sum(a))", 23, "outer sum"},
		{"let d = 2; d", 5, "already"},
		{"0 < x < 1", 7, "&&"},
		{`"x"`, 1, "not arithmetic"},
		{strings.Repeat("(", 101) + "x" + strings.Repeat(")", 101), 101, "100 deep"},
		{strings.Repeat("x+", 2048) + "x", 4097, "4096 bytes"},
	} {
		_, err := CompileObjective(c.source, 3)
		if got, ok := errors.AsType[*Error](err); !ok || got.Column != c.column || !strings.Contains(got.Message, c.says) {
			t.Errorf("%.30s: got %v, want column %d and %q", c.source, err, c.column, c.says)
		}
	}
}

func TestErrorOnALaterLine(t *testing.T) {
	if _, err := CompileObjective("x +\n  z", 1); err == nil || !strings.HasPrefix(err.Error(), "line 2, column 3") {
		t.Errorf("got %v", err)
	}
}

func TestMemoryDoesNotGrowWithDim(t *testing.T) {
	// Reverse mode needs every one of these nested terms again.
	deep := "sum(" + strings.Repeat("sin(", 90) + "x" + strings.Repeat(")", 91)
	wide := "x1" + strings.Repeat("*sin(x2+x1)/x3", 290)
	nested := strings.Repeat("sum(", 50) + "x[i]" + strings.Repeat(")", 50)
	x, gradient := vec.NewBlock(MaxDim, vec.Width), vec.NewBlock(MaxDim, vec.Width)
	for _, source := range []string{deep, wide, nested} {
		e := mustCompile(t, source, MaxDim).objective.Evaluator(vec.Width)
		e.SetInterrupt(func() bool { return true })
		e.Gradients(gradient, x)
		if m := e.machines[Gradient]; 8*len(m.tiles)+64*len(m.scalars) > 1<<19 {
			t.Errorf("%.20s takes %d numbers in tiles and %d scalars", source, len(m.tiles), len(m.scalars))
		}
	}
}

func TestLongEvaluationsPollAndStop(t *testing.T) {
	e, x := mustCompile(t, "sum(cos(x)^9 + tan(x))", MaxDim), make([]float64, MaxDim)
	polls, stop := 0, false
	e.SetInterrupt(func() bool { polls++; return stop })
	if f := e.Value(x); f != MaxDim || polls < 5*MaxDim/pollEvery {
		t.Errorf("f = %v after %d polls", f, polls)
	}
	polls, stop = 0, true
	if e.Value(x); polls != 1 {
		t.Errorf("it went on for %d polls", polls)
	}
	if stop = false; e.Value(x) != MaxDim {
		t.Error("an interruption spoiled the next evaluation")
	}
}

func TestCommonTermsAreComputedOnce(t *testing.T) {
	for source, want := range map[string]int{"sum(exp(x) + 2*exp(x)^2)": 1, "log(sum(exp(x)))": 1, "sum(exp(i/d)*x^2)": 0} {
		count := 0
		for _, l := range mustCompile(t, source, 50).objective.programs[Value|Gradient]().code(50).loops {
			for _, in := range l.body {
				if in.op == opKernel && in.kernel == vec.Exp {
					count++
				}
			}
		}
		if count != want {
			t.Errorf("%s takes exp %d times, not %d", source, count, want)
		}
	}
}

func TestWorkIsBounded(t *testing.T) {
	if _, err := CompileObjective("sum("+strings.Repeat("x[i]+", 500)+"1)", MaxDim); err == nil || !strings.Contains(err.Error(), "lower dim") {
		t.Errorf("got %v", err)
	}
}

func TestScalar(t *testing.T) {
	p, err := Scalar("k < N/2 ? 0.1 : 0.1/sqrt(k + 1)", "k", "N")
	if err != nil {
		t.Fatal(err)
	}
	e := p.NewEvaluator()
	if early, late := e.Value([]float64{3, 100}), e.Value([]float64{99, 100}); early != 0.1 || math.Abs(late-0.01) > 1e-17 {
		t.Errorf("got %v and %v", early, late)
	}
	for _, source := range []string{"x", "n", "sum(k)", "x[1]", "d"} {
		if _, err := Scalar(source, "k", "N"); err == nil {
			t.Errorf("%s was accepted", source)
		}
	}
}

// Saved schedules depend on these bits.
func TestWholePowersAreTheLibrarys(t *testing.T) {
	for _, a := range []float64{0, 0.9, 0.999, -1.001, 1, 3, math.Inf(-1), math.NaN()} {
		for n := 0.0; n < 5000; n += 7 {
			if got, want := pow(a, n), math.Pow(a, n); !scalar.Same(got, want) {
				t.Fatalf("%v^%v = %v, want %v", a, n, got, want)
			}
		}
	}
}

func TestEvaluationDoesNotAllocate(t *testing.T) {
	for _, width := range []int{1, 3, vec.Width} {
		e := mustCompile(t, rosenbrock+" + prod(cos(x[i]/i)) + x1*sum(tan(x[d+1-i]))", 200).objective.Evaluator(width)
		x, gradient := vec.NewBlock(200, width), vec.NewBlock(200, width)
		if n := testing.AllocsPerRun(10, func() { e.ValuesAndGradients(&vec.Scalars{}, gradient, x) }); n != 0 {
			t.Errorf("%v allocations at width %d", n, width)
		}
	}
}

func BenchmarkGradient(b *testing.B) {
	for _, dim := range []int{2, 100, MaxDim} {
		for _, width := range []int{1, 3, vec.Width} {
			b.Run(fmt.Sprintf("rosenbrock/%dx%d", dim, width), func(b *testing.B) {
				e := mustCompile(b, rosenbrock, dim).objective.Evaluator(width)
				x, gradient := vec.NewBlock(dim, width), vec.NewBlock(dim, width)
				x.Broadcast(slices.Repeat([]float64{0.5}, dim))
				for b.Loop() {
					e.ValuesAndGradients(&vec.Scalars{}, gradient, x)
				}
			})
		}
	}
}
