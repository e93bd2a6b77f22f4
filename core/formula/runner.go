package formula

import "driftscope/core/vec"

// Oracle answers a running rule.
type Oracle interface {
	// Gradients sets each of the request's results, for the replicas that it is among.
	Gradients(r *Request)
	// Coin gives each replica the number in [0, 1) that decides the coin with this number.
	Coin(dst *vec.Scalars, number int)
	// Interrupted is polled by long updates, which end early once it returns true.
	Interrupted() bool
}

// Request asks for the gradients of one batch. Its blocks are the frame's, or else the runner's.
type Request struct {
	Among           uint8        // bit r stands for replica r
	Batch           int          // 0 for the present batch, or else the number of a separate one
	Size            *vec.Scalars // nil for the lane's
	Paid            bool         // they have been billed before
	Points, Results []*vec.Block
}

// Frame is what a piece of a rule reads and writes.
type Frame struct {
	X, V, Start *vec.Block
	Previous    *vec.Block // x before the move
	K, N        int
	Step, Mix   *vec.Scalars
	Vectors     []*vec.Block
	Numbers     []vec.Scalars
}

type compiledPiece struct {
	*program // nil if it has nothing to do
	draws    []draw
	coins    int
}

func (p *piece) compile() compiledPiece {
	if len(p.outputs) == 0 {
		return compiledPiece{}
	}
	return compiledPiece{p.graph.compile(p.outputs, &p.slots), p.draws, p.coins}
}

// Runner runs an update on blocks of one shape, for one goroutine. It keeps nothing between runs.
type Runner struct {
	update     *Update
	dim, width int
	machines   [pieceCount]*machine
	blocks     []*vec.Block // by slot
	inputs     []float64

	piece   *compiledPiece
	oracle  Oracle
	request Request
	coin    vec.Scalars
}

// NewRunner returns a runner for blocks of this shape.
func (u *Update) NewRunner(dim, width int) *Runner {
	r := &Runner{update: u, dim: dim, width: width, blocks: make([]*vec.Block, u.slots), inputs: make([]float64, (rowCoins+MaxDraws)*width)}
	slots := make([][]float64, u.slots)
	slots[slotInputs] = r.inputs
	r.fill(rowDim, float64(dim))
	for which, p := range u.pieces {
		if p.program == nil {
			continue
		}
		m := newMachine(p.program, 0, dim, width, dim)
		m.slots, m.oracle, m.interrupted = slots, r.ask, func() bool { return r.oracle.Interrupted() }
		r.machines[which] = m
		for _, l := range m.loops {
			for _, c := range l.calls {
				for _, slot := range []int{c.point, c.result} {
					if r.blocks[slot] == nil && !u.inFrame(slot) {
						r.blocks[slot] = vec.NewBlock(dim, width)
						slots[slot] = r.blocks[slot].Data
					}
				}
			}
		}
	}
	return r
}

func (u *Update) inFrame(slot int) bool {
	for _, v := range u.variables {
		if v.slot == slot {
			return true
		}
	}
	return slot < ruleSlots
}

// Dim is the length of the vectors that the runner is for.
func (r *Runner) Dim() int { return r.dim }

// Run runs one piece.
func (r *Runner) Run(which Piece, f *Frame, oracle Oracle) {
	m := r.machines[which]
	if m == nil {
		return
	}
	r.piece, r.oracle = &r.update.pieces[which], oracle
	bind := func(slot int, b *vec.Block) {
		if r.blocks[slot] != b {
			r.blocks[slot], m.slots[slot] = b, b.Data
		}
	}
	bind(slotX, f.X)
	bind(slotEstimate, f.V)
	bind(slotStart, f.Start)
	bind(slotPrevious, f.Previous)
	vectors, numbers := f.Vectors, f.Numbers
	for _, v := range r.update.variables {
		if v.vector {
			bind(v.slot, vectors[0])
			vectors = vectors[1:]
		} else {
			m.slots[v.slot], numbers = numbers[0][:], numbers[1:]
		}
	}
	r.fill(rowK, float64(f.K))
	r.fill(rowN, float64(f.N))
	copyRow(r.row(rowStep), f.Step[:], r.width)
	copyRow(r.row(rowMix), f.Mix[:], r.width)
	for i := range r.piece.coins {
		oracle.Coin(&r.coin, which.stream(i))
		copy(r.row(rowCoins+i), r.coin[:])
	}
	m.run(r.dim)
}

func (r *Runner) row(row int) []float64 { return r.inputs[row*r.width:][:r.width] }

func (r *Runner) fill(row int, value float64) {
	numbers := r.row(row)
	for i := range numbers {
		numbers[i] = value
	}
}

// ask makes one request of calls that differ only in their points.
func (r *Runner) ask(m *machine, calls []call) {
	q, draws := &r.request, r.piece.draws
	for len(calls) > 0 {
		head := calls[0]
		d := &draws[head.draw]
		q.Among, q.Batch, q.Size, q.Paid, q.Points, q.Results = 0, d.batch, nil, d.paid, q.Points[:0], q.Results[:0]
		for {
			q.Points, q.Results = append(q.Points, r.blocks[calls[0].point]), append(q.Results, r.blocks[calls[0].result])
			if calls = calls[1:]; len(calls) == 0 || head.fresh || calls[0].fresh || calls[0].guard != head.guard || draws[calls[0].draw].paid != d.paid {
				break
			}
		}
		for replica, taken := range m.scalars[head.guard.index][:r.width] {
			if taken != 0 {
				q.Among |= 1 << replica
			}
		}
		if head.fresh {
			q.Size = &m.scalars[head.size.index]
		}
		if q.Among != 0 {
			r.oracle.Gradients(q)
		}
	}
}
