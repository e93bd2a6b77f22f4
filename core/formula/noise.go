package formula

import (
	"math"

	"github.com/expr-lang/expr/ast"

	"driftscope/core/vec"
)

// The slots of noises. Those of the draws follow.
const (
	slotTrueGradient = iota + slotX + 1
	slotNoiseStart
	slotMean
	slotShare
	slotDim
	noiseSlots
)

type distribution uint8

const (
	normal distribution = iota
	uniform
	flip
)

// Noise is a compiled random term of x, x0, gradient and d.
type Noise struct {
	program *program
	draws   []distribution
}

// CompileNoise compiles a term in which each normal(), uniform() and flip() is a draw of its own.
func CompileNoise(source string) (*Noise, error) {
	tree, err := parse(source)
	if err != nil {
		return nil, err
	}
	c, n := newCompiler(newGraph(), source), &Noise{}
	d := c.number(slotDim, 0)
	c.withNames(map[string]*node{"x": c.vector(slotX), "x0": c.vector(slotNoiseStart), "gradient": c.vector(slotTrueGradient), "d": d})
	c.addVectorFunctions(d)
	for name, kind := range map[string]distribution{"normal": normal, "uniform": uniform, "flip": flip} {
		c.define(name, 0, func(call ast.Node, _ []ast.Node) *node {
			if len(n.draws) == MaxDraws {
				return c.fail(call, "a noise may make %d draws", MaxDraws)
			}
			slot := noiseSlots + len(n.draws)
			if n.draws = append(n.draws, kind); kind == flip {
				return c.number(slot, 0)
			}
			return c.vector(slot)
		})
	}
	term := c.asVector(c.expression(tree))
	if c.err != nil {
		return nil, c.err
	}
	n.program = c.compile([]output{{slot: slotMean, span: anyLength, value: c.apply(timesOrZero, c.number(slotShare, 0), term), add: true, factor: 1}}, nil)
	return n, nil
}

// NoiseEvaluator draws samples of a noise for blocks of one shape, for one goroutine.
type NoiseEvaluator struct {
	m     *machine
	kinds []distribution
	draws []*vec.Block
}

// Evaluator returns an evaluator whose x0 is start.
func (n *Noise) Evaluator(start *vec.Block) *NoiseEvaluator {
	e := &NoiseEvaluator{m: newMachine(n.program, noiseSlots, start.Dim, start.Width, start.Dim), kinds: n.draws}
	dim := vec.Splat(float64(start.Dim))
	e.m.slots[slotNoiseStart], e.m.slots[slotDim] = start.Data, dim[:]
	for _, kind := range n.draws {
		length := start.Dim
		if kind == flip {
			length = 1
		}
		b := vec.NewBlock(length, start.Width)
		e.draws, e.m.slots = append(e.draws, b), append(e.m.slots, b.Data)
	}
	return e
}

// SetInterrupt gives long evaluations a function to poll. They end early once it returns true.
func (e *NoiseEvaluator) SetInterrupt(interrupted func() bool) { e.m.interrupted = interrupted }

// Draw makes the draws of the next sample, in the order in which they are written.
func (e *NoiseEvaluator) Draw(streams *vec.Streams) {
	for i, b := range e.draws {
		switch e.kinds[i] {
		case normal:
			b.Normals(streams)
		case uniform:
			b.Uniforms(streams, 1)
		case flip:
			for r := range b.Data {
				b.Data[r] = math.Copysign(1, streams[r].Float64()-0.5)
			}
		}
	}
}

// Add adds share·term to mean, for the sample last drawn. A share of 0 adds nothing, whatever the term.
func (e *NoiseEvaluator) Add(mean *vec.Block, share *vec.Scalars, x, gradient *vec.Block) {
	s := e.m.slots
	s[slotMean], s[slotShare], s[slotX], s[slotTrueGradient] = mean.Data, share[:], x.Data, gradient.Data
	e.m.run(x.Dim)
}
