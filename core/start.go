package core

// purposeStart is the purpose from which a trial's start is drawn.
const purposeStart = 5

// Starts draws a start from a seed. It is called from several goroutines, and one that is slow
// polls interrupted as a sampler does.
type Starts func(seed uint64, interrupted func() bool) ([]float64, error)

// startBlock is x_0 for a group. Unless trials have starts of their own, groups share it, and so keep more in the cache.
func (p *Plan) startBlock(width int) *Block {
	if p.starts[width-1] == nil || p.Problem.Starts != nil {
		p.starts[width-1] = blockOf(p.Problem.Start, width)
	}
	return p.starts[width-1]
}

// drawStarts gives each trial its start, which all lanes share. The first keeps the problem's own,
// since the landscape and the constants are drawn around that.
func (p *pack) drawStarts() {
	for _, g := range p.groups {
		for r := range g.start.Width {
			if g.firstTrial+r == 0 {
				continue
			}
			stream := g.roots[r].At(0, purposeStart)
			start, err := g.plan.Problem.Starts(stream.Uint64(), p.interrupted)
			if err != nil {
				p.fail(err)
				return
			}
			g.start.SetColumn(r, start)
		}
		g.Constraint().Project(g.start)
		if g.firstTrial == 0 { // which a second projection could round
			g.start.SetColumn(0, g.plan.Problem.Start)
		}
		g.oracle.batch.Start = g.start
	}
}

// beginApart is begin for trials that have starts of their own.
func (p *pack) beginApart(stage *Stage) {
	for _, g := range p.groups {
		g.X.Copy(g.start)
	}
	p.begin(stage)
	p.visit++
	for _, g := range p.groups {
		g.startGap = g.gaps(g.values(), g.running)
	}
}

// begin forms v_0, unless that has been done. A snapshot has no starts, so a run draws them even if
// it has been restored.
func (r *Run) begin(t *turn) {
	begin := (*pack).begin
	if r.plan.Problem.Starts != nil {
		begin = (*pack).beginApart
		if !r.hasStarts {
			r.eachPack(t, (*pack).drawStarts)
			r.hasStarts = t.ctx.Err() == nil
		}
	}
	if !r.begun {
		r.eachPack(t, func(p *pack) { begin(p, r.stages[0]) })
		r.begun = true
	}
}

// startGaps is [Report.StartGaps] of a lane.
func startGaps(groups []*group) (gaps []float64) {
	if groups[0].plan.Problem.Starts == nil {
		return nil
	}
	for _, g := range groups {
		gaps = append(gaps, g.startGap[:g.X.Width]...)
	}
	return gaps
}
