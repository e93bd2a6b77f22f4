package core

// begin forms v_0. The gradient at x_0 is in place.
func (g *group) begin(stage *Stage) {
	g.stage, g.course = stage, stage.Lanes[g.lane]
	g.equip()
	g.inspect(true)
	g.redraw(purposeBatch)
	g.takeUpMethod()
}

// enter applies a change between the forming of v_k and update k.
func (g *group) enter(stage *Stage) {
	old := g.course
	g.stage, g.course = stage, stage.Lanes[g.lane]
	if g.course == old {
		return
	}
	g.equip()
	traits := g.course.Method.Estimator.Traits()
	if traits.Memory && traits.Name != old.Method.Estimator.Traits().Name && !g.course.Carry {
		g.redraw(purposeRedraw)
	}
	if g.course.Method.Name != old.Method.Name || g.course.Method.Identity != old.Method.Identity {
		g.takeUpMethod()
	}
}

// equip allocates what the present stage needs.
func (g *group) equip() {
	if g.source == nil || g.source.stage.Lanes[g.lane] != g.course {
		g.source = g.pack.crew.source(g)
	}
	for len(g.Vectors) < g.course.Method.Vectors {
		g.Vectors = append(g.Vectors, NewBlock(g.X.Dim, g.X.Width))
	}
	for len(g.Tallies) < max(leastTallies, g.course.Method.Tallies) {
		g.Tallies = append(g.Tallies, Scalars{})
	}
}

// redraw forms v_k from one batch, as accurate as the first batch n₀ is at the start:
// ⌈n₀ · variance(x_k)/G²⌉ samples, or n₀ when that is exact, G = 0 or the variance has no known bound.
func (g *group) redraw(purpose uint64) {
	o, model := g.oracle.Among(^Mask(0)), &g.stage.Model
	o.batch.Size = Scalars{}
	for r := range g.running.All() {
		o.batch.Size[r] = g.course.firstSize
		if atStart := model.Variance(0); model.Bounded() && atStart > 0 && g.drift[r] > 0 && !model.Exact(g.course.firstSize) {
			o.batch.Size[r] = Ceil(g.course.FirstBatch * model.Variance(g.drift[r]) / atStart)
		}
	}
	o.draw(purpose, 1)
	for r := range (g.running &^ g.spent).All() {
		g.V.CopyColumns(r, o.queries[0].Mean, r, 1)
	}
}

func (g *group) takeUpMethod() {
	g.started = false
	clear(g.Tallies)
	clear(g.Opaque[:])
	for _, v := range g.Vectors {
		v.Zero()
	}
	if tuner := g.course.Method.Tuner; tuner != nil {
		tuner.Observe(&g.State, g.V)
	}
}

// startMethod lets a method that the lane has just taken up set its state. Like a move, it may ask
// again for the batch that formed v.
func (g *group) startMethod() {
	g.started = true
	starter, ok := g.method.Move.(Starter)
	if !ok {
		return
	}
	g.lastX.Copy(g.X)
	g.lastGradient.Copy(g.gradient)
	g.moving = true
	starter.Start(&g.State)
	g.moving = false
}
