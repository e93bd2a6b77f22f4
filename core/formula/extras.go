package formula

import (
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"driftscope/core/vec"
)

// addExtras adds the functions of a rule that cost no oracle call, and that a runner computes.
func (p *piece) addExtras() {
	free := func(call ast.Node, d draw, point, size *node) *node {
		return p.ask(call, d, p.asVector(point), p.constant(1), size)
	}
	for name, q := range map[string]question{"normal": askNormal, "uniform": askUniform} {
		p.define(name, 0, func(call ast.Node, _ []ast.Node) *node {
			p.randoms++
			return free(call, draw{question: q, batch: p.which.stream(p.randoms - 1)}, p.vector(slotX), nil)
		})
	}
	p.define("topk", 2, func(call ast.Node, args []ast.Node) *node {
		a, count := p.expression(args[0]), p.scalar(args[1], "the number of coordinates that topk keeps")
		if p.binding == nil && count.kind == kindConstant && !(count.value() >= 0) {
			return p.fail(args[1], "topk cannot keep %g coordinates", count.value())
		}
		return free(call, draw{question: askLargest}, a, count)
	})
	// The prox of l1·‖x‖₁ on each of our sets is the projection of the soft threshold.
	p.define("prox", 2, func(call ast.Node, args []ast.Node) *node {
		z, t := p.asVector(p.expression(args[0])), p.expression(args[1])
		p.proxByCoordinate = p.proxByCoordinate || t.vector
		if p.binding == nil {
			return free(call, draw{question: askProjection}, p.apply(plus, z, t), nil) // to see what it reads
		}
		if p.binding.L1 > 0 {
			threshold := p.apply(times, p.constant(p.binding.L1), t)
			z = p.apply(minus, z, p.apply(larger, p.apply(smaller, z, threshold), p.negative(threshold)))
		}
		if p.binding.Projects {
			return free(call, draw{question: askProjection}, z, nil)
		}
		return z
	})
}

// indexBlock is the vector i, which counts the coordinates from 1.
func indexBlock(dim, width int) *vec.Block {
	index := vec.NewBlock(dim, width)
	for at := range index.Data {
		index.Data[at] = float64(at/width + 1)
	}
	return index
}

// projects reports whether a result depends on prox.
func (p *piece) projects() bool {
	return slices.ContainsFunc(p.used(), func(n *node) bool { return n.kind == kindCall && p.draws[n.row].question == askProjection })
}

// keepLargest sets dst to a, with all but each replica's count largest coordinates in size zeroed.
// The count is rounded up. Of equal coordinates the earlier are kept. It overwrites sizes.
func keepLargest(dst, a *vec.Block, count *vec.Scalars, sizes []float64) {
	const forgiven = 1e-12 // so that 0.1*30 is 3
	dst.Copy(a)
	for r := range a.Width {
		kept := math.Ceil(count[r] * (1 - forgiven))
		if !(kept < float64(a.Dim)) {
			continue
		}
		for j := range sizes {
			sizes[j] = math.Abs(a.Data[j*a.Width+r])
		}
		slices.Sort(sizes)
		dropped := a.Dim - int(max(0, kept))
		limit := sizes[dropped-1]
		below, _ := slices.BinarySearch(sizes, limit)
		ties := dropped - below // those at the limit that are still to go
		for j := a.Dim - 1; j >= 0; j-- {
			switch coordinate := &dst.Data[j*a.Width+r]; {
			case math.Abs(*coordinate) < limit:
				*coordinate = 0
			case math.Abs(*coordinate) == limit && ties > 0:
				*coordinate, ties = 0, ties-1
			}
		}
	}
}
