package core

// Epochs tells the sampler of an ordered noise where a batch begins.
type Epochs struct {
	Trials *Streams // each replica's root, which all lanes share
	Taken  Scalars  // the rows of its earlier batches
}

// place gives a replica's batch its rows in the order of the epochs: the next ones, unless it is
// the present batch and has been drawn before.
func (o *Oracle) place(r int, purpose uint64, size float64) {
	g := o.g
	from := g.taken[r]
	switch {
	case !formsV(purpose):
	case g.formedBy.purpose == purpose && g.formedBy.size[r] > 0:
		from = g.formedBy.from[r]
	default:
		g.formedBy.from[r] = from
	}
	g.taken[r] = max(g.taken[r], from+size)
	o.epochs.Trials, o.epochs.Taken[r] = &g.roots, from
	o.batch.Epochs = &o.epochs
}

func formsV(purpose uint64) bool { return purpose == purposeBatch || purpose == purposeRedraw }
