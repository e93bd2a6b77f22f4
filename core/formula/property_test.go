package formula

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"driftscope/core/seeded"
	"driftscope/core/vec"
)

// dual is a value and its derivative along one direction: forward-mode
// differentiation, as an independent check on reverse mode.
type dual struct{ v, d float64 }

// model is a random formula, as text and as a function of x and i.
type model struct {
	text string
	eval func(x []dual, i int) dual
}

func drawModel(t *rapid.T, depth int, inSum bool) model {
	if depth == 0 {
		return drawLeaf(t, inSum)
	}
	kind := rapid.IntRange(0, 7).Draw(t, "kind")
	a := drawModel(t, depth-1, inSum || kind == 0 || kind == 6)
	switch kind {
	case 0:
		return model{"sum(" + a.text + ")/d", func(x []dual, _ int) (mean dual) {
			for i := range x {
				term := a.eval(x, i)
				mean = dual{mean.v + term.v/float64(len(x)), mean.d + term.d/float64(len(x))}
			}
			return mean
		}}
	case 1:
		return model{"sin(" + a.text + ")", func(x []dual, i int) dual {
			u := a.eval(x, i)
			return dual{math.Sin(u.v), u.d * math.Cos(u.v)}
		}}
	case 6:
		return model{"norm(2 + sin(" + a.text + "))/len(x)", func(x []dual, _ int) dual {
			var squares dual
			for i := range x {
				u := a.eval(x, i)
				squares = dual{squares.v + math.Pow(2+math.Sin(u.v), 2), squares.d + 2*(2+math.Sin(u.v))*math.Cos(u.v)*u.d}
			}
			norm, d := math.Sqrt(squares.v), float64(len(x))
			return dual{norm / d, squares.d / (2 * norm * d)}
		}}
	case 7:
		n := rapid.SampledFrom([]float64{-3, -0.5, 0, 1, 1.5, 2, 3, 0.3}).Draw(t, "power")
		return model{fmt.Sprintf("(1 + np.tanh(%s)/4).^%g", a.text, n), func(x []dual, i int) dual {
			u := a.eval(x, i)
			h := math.Tanh(u.v)
			return dual{math.Pow(1+h/4, n), n * math.Pow(1+h/4, n-1) * (1 - h*h) / 4 * u.d}
		}}
	}
	b := drawModel(t, rapid.IntRange(0, depth-1).Draw(t, "depth"), inSum)
	format := []string{2: "(%s + %s)", 3: "(%s - %s)", 4: "(%s)*(%s)", 5: "(%s)/(1 + (%s)^2)"}[kind]
	return model{fmt.Sprintf(format, a.text, b.text), func(x []dual, i int) dual {
		u, w := a.eval(x, i), b.eval(x, i)
		q := 1 + w.v*w.v
		return []dual{
			2: {u.v + w.v, u.d + w.d},
			3: {u.v - w.v, u.d - w.d},
			4: {u.v * w.v, u.d*w.v + u.v*w.d},
			5: {u.v / q, u.d/q - u.v*2*w.v*w.d/(q*q)},
		}[kind]
	}}
}

func drawLeaf(t *rapid.T, inSum bool) model {
	leaves := []model{
		{"0.5", func([]dual, int) dual { return dual{v: 0.5} }},
		{"x1", func(x []dual, _ int) dual { return x[0] }},
		{"x[d]", func(x []dual, _ int) dual { return x[len(x)-1] }},
	}
	if inSum {
		leaves = append([]model{
			{"x[i]", func(x []dual, i int) dual { return x[i] }},
			{"x[i%d+1]", func(x []dual, i int) dual { return x[(i+1)%len(x)] }},
			{"i/d", func(x []dual, i int) dual { return dual{v: float64(i+1) / float64(len(x))} }},
		}, leaves...)
	}
	return rapid.SampledFrom(leaves).Draw(t, "leaf")
}

func TestReverseModeAgreesWithForwardMode(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		m := drawModel(t, 5, false)
		x := rapid.SliceOfN(rapid.Float64Range(-1, 1), 1, 4).Draw(t, "x")
		p, err := CompileObjective(m.text, len(x))
		if err != nil {
			t.Fatalf("%s: %v", m.text, err)
		}
		e, grad := single{p.Evaluator(1)}, make([]float64, len(x))
		e.Gradient(grad, slices.Repeat([]float64{0.3}, len(x))) // must leave nothing behind
		value := e.Gradient(grad, x)
		for j := range x {
			seeded := make([]dual, len(x))
			for k := range x {
				seeded[k] = dual{x[k], vec.Equal.Of(float64(k), float64(j), 0)}
			}
			if want := m.eval(seeded, 0); !(math.Abs(value-want.v) < 1e-9 && math.Abs(grad[j]-want.d) < 1e-9) {
				t.Fatalf("%s: value %v, slope %d is %v; want %v", m.text, value, j+1, grad[j], want)
			}
		}
	})
}

// wave fills a block so that a replica's numbers depend on its place alone.
func wave(dim, width int, phase float64) *vec.Block {
	b := vec.NewBlock(dim, width)
	for at := range b.Data {
		b.Data[at] = math.Sin(phase + float64(at/width) + 0.1*float64(at%width))
	}
	return b
}

func firstColumn(b *vec.Block) []float64 {
	x := make([]float64, b.Dim)
	b.Column(x, 0)
	return x
}

// Long vectors are taken in tiles, and computed again after a reduction.
func TestTilesAgreeWithWholeVectors(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		text, dim, width := drawModel(t, 5, false).text, rapid.IntRange(9, 40).Draw(t, "dim"), rapid.IntRange(1, vec.Width).Draw(t, "width")
		o, err := CompileObjective(text, dim)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		var results [2][]float64
		for i := range results {
			gradient, value := vec.NewBlock(dim, width), vec.Scalars{}
			o.Evaluator(width).ValuesAndGradients(&value, gradient, wave(dim, width, 0))
			results[i] = append(gradient.Data, value[:width]...)
			p := o.programs[Value|Gradient]()
			p.whole.tile, p.tiled.tile = 0, shortestTile
		}
		if !floats.EqualApprox(results[0], results[1], 1e-11) {
			t.Fatalf("%s: whole %v, in tiles %v", text, results[0], results[1])
		}
	})
}

func checkError(t *testing.T, source string, err error) {
	t.Helper()
	fault, ok := errors.AsType[*Error](err)
	if !ok || fault.Column < 1 || fault.Column > len(source)+1 || strings.ContainsFunc(err.Error(), unicode.IsControl) {
		t.Fatalf("bad error %q", err)
	}
}

// The fuzzers check that a formula is refused in good form, or else gives a replica the same
// numbers alone as in a wider block.

func FuzzObjective(f *testing.F) {
	for _, source := range []string{
		rosenbrock, "-x**2 + y^-0.5", "prod(cos(x/sqrt(i))) + sum(x[d+1-i] - sum(x))",
		"let r = hypot(x, y); r < 1 && r != 0 ? r^2/2 : max(r, 1e-3, x_3 % 2)", "if x > 0 { 1 } else { 2 }",
		"np.mean((x[1:] - x[:-1].^2).^2) + dot(x, exp(x))/np.linalg.norm(x)^len(x)",
	} {
		f.Add(source, uint8(3))
		f.Add(source, uint8(200))
	}
	f.Fuzz(func(t *testing.T, source string, dim uint8) {
		p, err := CompileObjective(source, int(dim))
		if err != nil {
			checkError(t, source, err)
			return
		}
		var results [2][]float64
		for i, width := range []int{1, 2 + int(dim)%7} {
			e, x, gradient := p.Evaluator(width), wave(p.Dim(), width, 1), vec.NewBlock(p.Dim(), width)
			var joint, alone vec.Scalars
			e.ValuesAndGradients(&joint, gradient, x)
			if e.Values(&alone, x); !floats.EqualApprox(joint[:1], alone[:1], 1e-9) && !floats.Same(joint[:1], alone[:1]) {
				t.Fatalf("the value was %v, then %v", joint[0], alone[0])
			}
			results[i] = append(firstColumn(gradient), joint[0])
		}
		if !floats.Same(results[0], results[1]) {
			t.Fatalf("alone %v, in a block %v", results[0], results[1])
		}
	})
}

func FuzzLoss(f *testing.F) {
	f.Add("softplus(-y*z) + 0.1*sum(x[i]^2/(1 + x[i]^2))", uint8(3))
	f.Add("eta + relu((z - y)^2 - eta)/norm(x) + (z > 0 ? x1 : mean(x))", uint8(200))
	f.Fuzz(func(t *testing.T, source string, size uint8) {
		weights, rows := 1+int(size), 4+int(size)/4*4
		l, err := CompileLoss(source, weights, []string{"eta"})
		if err != nil {
			checkError(t, source, err)
			return
		}
		var results [2][]float64
		for i, width := range []int{1, 2 + int(size)%7} {
			e, value, gradient, slopes := l.Evaluator(width, Value|Gradient), vec.Scalars{}, vec.NewBlock(weights+1, width), vec.NewBlock(rows, width)
			e.Begin(wave(weights+1, width, 1))
			e.Add(slopes, wave(rows, width, 2), wave(rows, width, 3), wave(rows, width, 4))
			e.Finish(&value, gradient)
			results[i] = slices.Concat(firstColumn(gradient), firstColumn(slopes), value[:1])
		}
		if !floats.Same(results[0], results[1]) {
			t.Fatalf("alone %v, in a block %v", results[0], results[1])
		}
	})
}
