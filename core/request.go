package core

// Request asks for the mean gradients of one batch at any points, in a move or in an estimate.
type Request struct {
	// Batch is 0 for the present batch: in an estimate the new one, and in a move the one that
	// formed v. Each positive number names a separate batch, which is new at every iteration.
	Batch int
	// Size is each replica's samples, rounded up, as [Oracle.Refresh] takes them. Nil means the
	// present batch's own.
	Size *Scalars
	// Loss asks for the batch's mean losses in place of its gradients: each is the first coordinate
	// of its Mean. Under an added noise that is f itself.
	Loss bool
	// Paid says that the method was billed for these very gradients before.
	Paid bool
	// Means receive the gradients at Points, and must be other blocks. State.X must not have been
	// changed yet in this call, if it is among the points.
	Points, Means []*Block
}

// presentBatch is what a move needs to draw again the batch that formed v.
type presentBatch struct {
	purpose uint64
	size    Scalars // 0 for a replica that drew none
	from    Scalars // its place in the epochs of an ordered noise
}

// Oracle is the estimator's oracle, for a move that has a [Request].
func (s *State) Oracle() *Oracle { return s.group.oracle.Among(^Mask(0)) }

// Start is x_0, which must not be changed.
func (o *Oracle) Start() *Block { return o.g.start }

// Previous is x_k during update k, unless the estimator has [Traits.OnePoint]. It must not be changed.
func (o *Oracle) Previous() *Block { return o.g.lastX }

// Updates is the N of the lane's schedule.
func (o *Oracle) Updates() int { return o.g.course.Conditions.N }

// PeakStep is the largest step of the lane's schedule: the one that a warm-up rises to, or that a decay falls from.
func (o *Oracle) PeakStep() (peak float64) {
	const longestWarmup = 1 << 16
	c := o.g.course
	for k := range min(c.Conditions.N, longestWarmup) + 1 {
		step, _ := c.Rates.At(k)
		peak = max(peak, step)
	}
	return peak
}

// Interrupted is [Batch.Interrupted], for a method whose updates are long.
func (o *Oracle) Interrupted() bool { return o.batch.Interrupted() }

// Coin gives each replica a number in [0, 1) that is new at every iteration. Number 0 is the one
// that [Oracle.Toss] compares; the others are independent of it and of each other.
func (o *Oracle) Coin(dst *Scalars, number int) {
	var coins Streams
	coins.At(&o.g.roots, uint64(o.g.K), numbered(purposeCoin, number))
	for r := range coins {
		dst[r] = coins[r].Float64()
	}
}

// Streams gives each replica a random stream that is new at every iteration, and apart from those
// of the noise and of the other numbers.
func (o *Oracle) Streams(dst *Streams, number int) {
	dst.At(&o.g.roots, uint64(o.g.K), numbered(purposeRule, number))
}

func numbered(purpose uint64, number int) uint64 { return purpose + uint64(number)<<8 }

// Answer draws the batch, and bills it for each point.
func (o *Oracle) Answer(q *Request) {
	g, purpose := o.g, numbered(purposeBatch, q.Batch)
	again := q.Batch == 0 && g.moving
	if again {
		purpose = g.formedBy.purpose
	}
	o.batch.Size = Scalars{}
	for r := range (o.among & g.running).All() {
		switch {
		case q.Size != nil:
			o.batch.Size[r] = g.course.sizeAt(g.K, g.drift[r], max(1, Ceil(q.Size[r])))
		case again && g.formedBy.size[r] > 0:
			o.batch.Size[r] = g.formedBy.size[r]
		default:
			o.batch.Size[r] = g.course.sizeAt(g.K, g.drift[r], 0)
		}
	}
	billed := len(q.Points)
	if q.Paid {
		billed = 0
	}
	switch {
	case !o.bill(purpose, billed):
	case q.Loss:
		o.answerLosses(q, purpose)
	default:
		o.answerGradients(q, purpose)
	}
	o.batch.Epochs = nil
}

func (o *Oracle) answerGradients(q *Request, purpose uint64) {
	g := o.g
	queries := o.anywhere[:0] // a sampler takes two at most
	for i, point := range q.Points {
		queries = append(queries, Query{X: point, Gradient: g.gradientAt(point, len(queries)), Mean: q.Means[i]})
		if len(queries) == len(o.anywhere) || i == len(q.Points)-1 {
			o.sampleAt(purpose, queries)
			queries = queries[:0]
		}
	}
}

// gradientAt is ∇f(point) for the i-th query of a sampler that reads it.
func (g *group) gradientAt(point *Block, i int) *Block {
	switch {
	case g.stage.Model.Standalone:
		return g.gradient
	case point == g.lastX, point == g.X && g.moving:
		return g.lastGradient
	case point == g.X:
		return g.gradient
	}
	return g.spareEvaluator(&g.elsewhere, g.X.Width).gradient(point, i)
}
