package core

import "math"

// companion is the sequence with which Jiang et al.'s Lemma 5 compares STORM. It takes exact
// gradients, and only the fresh part of STORM's error e = v − ∇f(x):
//
//	y_{k+1} = y_k − γ_k (∇f(y_k) + e_k − (1 − a)e_{k−1}),   y_0 = x_0, e_{−1} = 0.
//
// It is kept as y − x, in which the noise cancels exactly. A lane that takes STORM up in mid-run
// starts its companion there.
type companion struct {
	offset    *Block // y_k − x_k
	inherited *Block // (1 − a)e_{k−1}
}

func (p *pack) equipCompanions() {
	dim, width := p.groups[0].X.Dim, 0
	for _, g := range p.groups {
		g.companion = &companion{NewBlock(dim, g.X.Width), NewBlock(dim, g.X.Width)}
		width += g.X.Width
	}
	p.companionGradients = NewBlock(dim, width)
}

// saveCompanion appends the group's companion to dst, if it has one.
func (g *group) saveCompanion(dst []float64) []float64 {
	if !g.accompanied {
		return dst
	}
	return append(append(dst, g.companion.offset.Data...), g.companion.inherited.Data...)
}

// restoreCompanion follows the restoring of the ledger.
func (g *group) restoreCompanion(saved []float64, follow bool) {
	if g.accompanied = g.accompanied && follow; g.accompanied {
		copy(g.companion.inherited.Data, saved[copy(g.companion.offset.Data, saved):])
	}
}

func (g *group) hasCompanion() bool { return g.running != 0 && g.course.Method.Companion }

// moveCompanions turns y_k into y_{k+1}, once x_k is settled. No lane is billed for it.
func (p *pack) moveCompanions(k int) {
	wanted := false
	for _, g := range p.groups {
		if g.hasCompanion() && !g.accompanied {
			g.companion.offset.Zero()
			g.companion.inherited.Zero()
		}
		g.accompanied = g.hasCompanion()
		wanted = wanted || g.accompanied
	}
	if !wanted {
		return
	}
	p.evaluateGradients(k)
	y, gradients := p.gather(func(g *group) *Block {
		if !g.accompanied {
			return g.X
		}
		g.Scratch.Add(g.X, g.companion.offset)
		return g.Scratch
	}), p.companionGradients
	p.heed(p.evaluator.Gradients(gradients, y))
	for _, g := range p.groups {
		if g.accompanied {
			g.Scratch.CopyColumns(0, gradients, g.column, g.X.Width)
			g.moveCompanion(g.Scratch)
		}
	}
}

// moveCompanion overwrites ∇f(y_k).
func (g *group) moveCompanion(gradient *Block) {
	c, keep := g.companion, g.Keep()
	gradient.Sub(g.gradient, gradient)
	gradient.Add(gradient, c.inherited)
	c.offset.AddScaled(c.offset, &g.Step, gradient)
	c.inherited.Sub(g.V, g.gradient)
	c.inherited.Scale(&keep, c.inherited)
	for r := range (g.all &^ g.running).All() { // so that a lost replica's y stays cheap
		for i := r; i < len(c.offset.Data); i += g.X.Width {
			c.offset.Data[i] = 0
		}
	}
	c.offset.SquaredNorms(&g.companionSq)
}

// companionDistance is ‖x_k − y_k‖, or NaN where there is no companion.
func (g *group) companionDistance(r int) float64 {
	if !g.accompanied {
		return math.NaN()
	}
	return math.Sqrt(g.companionSq[r])
}
