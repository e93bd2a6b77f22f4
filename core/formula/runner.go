package formula

import (
	"slices"

	"driftscope/core/vec"
)

// Oracle answers a running rule.
type Oracle interface {
	// Gradients sets each of the request's results, for the replicas that it is among.
	Gradients(r *Request)
	// Coin gives each replica the number in [0, 1) that decides the coin with this number.
	Coin(dst *vec.Scalars, number int)
	// Streams gives each replica the random stream with this number.
	Streams(dst *vec.Streams, number int)
	// Project moves each replica to the nearest point of the problem's set.
	Project(x *vec.Block)
	// Interrupted is polled by long updates, which end early once it returns true.
	Interrupted() bool
}

// Request asks for the gradients of one batch. Its blocks are the frame's, or else the runner's.
type Request struct {
	Among           uint8        // bit r stands for replica r
	Batch           int          // 0 for the present batch, or else the number of a separate one
	Size            *vec.Scalars // nil for the lane's
	Loss            bool         // it asks for the mean losses instead, in the first coordinate of each result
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
	Parameters  []float64 // nil unless some vary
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
	streams vec.Streams
	sizes   []float64 // for topk
}

// NewRunner returns a runner for blocks of this shape.
func (u *Update) NewRunner(dim, width int) *Runner {
	r := &Runner{update: u, dim: dim, width: width, blocks: make([]*vec.Block, u.slots), inputs: make([]float64, (rowCoins+MaxDraws)*width)}
	slots := make([][]float64, u.slots)
	slots[slotInputs] = r.inputs
	r.fill(rowDim, float64(dim))
	if u.readsIndex {
		index := indexBlock(dim, width)
		r.blocks[slotIndex], slots[slotIndex] = index, index.Data
	}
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
	if f.Parameters != nil {
		rows := m.slots[slotParameters][:0]
		for at := range len(f.Parameters) * r.width {
			rows = append(rows, f.Parameters[at/r.width])
		}
		m.slots[slotParameters] = rows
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

// ask answers a round of calls.
func (r *Runner) ask(m *machine, calls []call) {
	for len(calls) > 0 {
		answered := 1
		if d := &r.piece.draws[calls[0].draw]; d.question <= askLoss {
			answered = r.askOracle(m, calls)
		} else {
			r.compute(m, calls[0], d)
		}
		calls = calls[answered:]
	}
}

// askOracle makes one request of the first calls that differ only in their points, and counts them.
func (r *Runner) askOracle(m *machine, calls []call) int {
	q, head := &r.request, calls[0]
	d := &r.piece.draws[head.draw]
	*q = Request{Batch: d.batch, Loss: d.question == askLoss, Paid: d.paid, Points: q.Points[:0], Results: q.Results[:0]}
	for i, c := range calls {
		other := &r.piece.draws[c.draw]
		if i > 0 && (head.sized || c.sized || c.guard != head.guard || other.paid != d.paid || other.question != d.question) {
			break
		}
		q.Points, q.Results = append(q.Points, r.blocks[c.point]), append(q.Results, r.blocks[c.result])
	}
	for replica, taken := range m.scalars[head.guard.index][:r.width] {
		if taken != 0 {
			q.Among |= 1 << replica
		}
	}
	if head.sized {
		q.Size = &m.scalars[head.size.index]
	}
	if q.Among != 0 {
		r.oracle.Gradients(q)
	}
	return len(q.Points)
}

func (r *Runner) compute(m *machine, c call, d *draw) {
	point, result := r.blocks[c.point], r.blocks[c.result]
	switch d.question {
	case askProjection:
		result.Copy(point)
		r.oracle.Project(result)
	case askLargest:
		r.sizes = slices.Grow(r.sizes[:0], r.dim)[:r.dim]
		keepLargest(result, point, &m.scalars[c.size.index], r.sizes)
	case askNormal:
		r.oracle.Streams(&r.streams, d.batch)
		result.Normals(&r.streams)
	default:
		r.oracle.Streams(&r.streams, d.batch)
		result.Uniforms(&r.streams, 1)
	}
}
