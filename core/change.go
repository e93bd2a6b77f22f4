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
	if g.course.redrawsAfter(old) {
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

// redrawsAfter reports whether a lane that changes from another course to this one forms v afresh.
func (c *Course) redrawsAfter(old *Course) bool {
	traits := c.Method.Estimator.Traits()
	return traits.Memory && traits.Name != old.Method.Estimator.Traits().Name && !c.Carry
}

// redrawSize makes one batch as accurate as the first batch n₀ is at the start: it is
// ⌈n₀ · variance(x_k)/G²⌉, or n₀ when that is exact, G = 0 or the variance has no known bound.
func (c *Course) redrawSize(model *NoiseModel, drift float64) float64 {
	if atStart := model.Variance(0); model.Bounded() && atStart > 0 && drift > 0 && !model.Exact(c.firstSize) {
		return Ceil(c.FirstBatch * model.Variance(drift) / atStart)
	}
	return c.firstSize
}

// EntryCalls are those that a trial at this drift spends to change to this course from another, and make one update.
func (c *Course) EntryCalls(old *Course, drift float64) float64 {
	noise := &c.Conditions.Noise
	if c.redrawsAfter(old) {
		return noise.Billed(c.redrawSize(noise, drift)) + c.updateCost()
	}
	return c.updateCost()
}

// redraw forms v_k from one batch.
func (g *group) redraw(purpose uint64) {
	o := g.oracle.Among(^Mask(0))
	o.batch.Size = Scalars{}
	for r := range g.running.All() {
		o.batch.Size[r] = g.course.redrawSize(&g.stage.Model, g.drift[r])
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
