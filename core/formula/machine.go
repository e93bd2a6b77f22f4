package formula

import (
	"math"
	"slices"

	"driftscope/core/vec"
)

// pollEvery is how many numbers a machine computes between two questions whether to stop: under a
// millisecond of the slowest functions.
const pollEvery = 1 << 13

// machine runs a program on blocks of one width.
type machine struct {
	*code
	width int
	// slots are the caller's arrays, each laid out as a block's data.
	slots   [][]float64
	scalars []vec.Scalars
	tiles   []float64
	wholes  [][]float64 // the vectors that are kept
	stride  int         // from one tile register to the next

	oracle      func(m *machine, calls []call)
	interrupted func() bool // may be nil
	computed    int
}

// newMachine is for vectors of up to dim coordinates. The rows of a loss may be more.
func newMachine(p *program, slots, dim, width int, longest int) *machine {
	c := p.code(dim)
	m := &machine{code: c, width: width, slots: make([][]float64, slots), scalars: slices.Clone(c.scalars)}
	m.stride = (min(c.tile, longest)*width + vec.Width - 1) / vec.Width * vec.Width
	m.tiles = vec.NewBlock((c.registers+len(instruction{}.args))*m.stride, 1).Data
	for range c.kept {
		m.wholes = append(m.wholes, vec.NewBlock(dim, width).Data)
	}
	return m
}

// run runs the whole program, where anyLength is length. Once interrupted, it leaves the outputs
// meaningless.
func (m *machine) run(length int) {
	m.reset()
	m.runLoops(m.loops, length)
}

func (m *machine) reset() {
	for _, i := range m.totals {
		m.scalars[i] = m.code.scalars[i]
	}
}

func (m *machine) runLoops(loops []loop, length int) {
	for i := range loops {
		switch l := &loops[i]; {
		case l.calls != nil:
			m.oracle(m, l.calls)
		case l.span == nil:
			m.runScalars(l.body)
		case l.span == anyLength && !m.runTiles(l.body, length), l.span != anyLength && !m.runTiles(l.body, l.span.count):
			return
		}
	}
}

func (m *machine) runScalars(body []instruction) {
	s, w := m.scalars, m.width
	for i := range body {
		switch in := &body[i]; in.op {
		case opKernel:
			if w == 1 {
				s[in.out.index][0] = in.kernel.Of(s[in.args[0].index][0], s[in.args[1].index][0], s[in.args[2].index][0])
				continue
			}
			// Whole rows are faster than masked ones, and the lanes past the width are ignored.
			in.kernel.Apply(s[in.out.index][:], s[in.args[0].index][:], s[in.args[1].index][:], s[in.args[2].index][:])
		case opLibrary:
			applyLibrary(in.library, s[in.out.index][:w], s[in.args[0].index][:], s[in.args[in.arity-1].index][:])
		case opLoad:
			copyRow(s[in.out.index][:], m.slots[in.args[0].index][int(in.args[0].offset)*w:], w)
		case opStore:
			copyRow(m.slots[in.out.index][int(in.out.offset)*w:], s[in.args[0].index][:], w)
		default:
			m.scatter(in, in.positions, s[in.args[0].index][:])
		}
	}
}

// copyRow spares the commonest widths a call.
func copyRow(to, from []float64, width int) {
	switch width {
	case 1:
		to[0] = from[0]
	case vec.Width:
		row := vec.Scalars(from)
		*(*vec.Scalars)(to) = row
	default:
		copy(to[:width], from)
	}
}

// runTiles reports whether it reached the end.
func (m *machine) runTiles(body []instruction, length int) bool {
	for from := 0; from < length; from += m.tile {
		count := min(m.tile, length-from)
		for i := range body {
			m.execute(&body[i], from, count)
			if m.computed += count * m.width; m.computed >= pollEvery {
				if m.computed = 0; m.interrupted != nil && m.interrupted() {
					return false
				}
			}
		}
	}
	return true
}

// execute runs an instruction on count coordinates.
func (m *machine) execute(in *instruction, from, count int) {
	switch in.op {
	case opKernel:
		a := m.argument(in, 0, from, count)
		b, c := a, a
		if in.arity > 1 {
			b = m.argument(in, 1, from, count)
		}
		if in.arity > 2 {
			c = m.argument(in, 2, from, count)
		}
		in.kernel.Apply(m.vector(in.out, from, count), a, b, c)
	case opLibrary:
		applyLibrary(in.library, m.vector(in.out, from, count), m.argument(in, 0, from, count), m.argument(in, int(in.arity)-1, from, count))
	case opTable:
		m.spread(m.vector(in.out, from, count), in.table[from:][:count])
	case opGather:
		out, slot, w := m.vector(in.out, from, count), m.slots[in.args[0].index], m.width
		for j, at := range in.positions[from:][:count] {
			copy(out[j*w:][:w], slot[int(at)*w:])
		}
	case opScatter:
		m.scatter(in, in.positions[from:][:count], m.argument(in, 0, from, count))
	default:
		m.reduce(in, m.vector(in.args[0], from, count), count)
	}
}

func (m *machine) vector(p place, from, count int) []float64 {
	if p.storage == inSlot {
		return m.slots[p.index][(from+int(p.offset))*m.width:][:count*m.width]
	}
	if p.storage == inKept {
		return m.wholes[p.index][from*m.width:][:count*m.width]
	}
	return m.tiles[int(p.index)*m.stride:][:count*m.width]
}

// argument gives a vector, or a row that stands for one by repeating.
func (m *machine) argument(in *instruction, i, from, count int) []float64 {
	p := in.args[i]
	if p.storage >= inTile {
		return m.vector(p, from, count)
	}
	row, w := m.scalars[p.index][:], m.width
	switch {
	case w == vec.Width || p.storage == inConstant:
		return row
	case count == 1:
		return row[:w]
	case w == 1:
		m.scalars[p.index] = vec.Splat(row[0])
		return row
	}
	out := row
	if vec.Width%w != 0 {
		out = m.vector(place{storage: inTile, index: int32(m.registers + i)}, 0, count)
		copy(out, row[:w])
	}
	for filled := w; filled < len(out); filled *= 2 {
		copy(out[filled:], out[:filled])
	}
	return out
}

func (m *machine) spread(out, table []float64) {
	w := m.width
	for j, value := range table {
		if w == vec.Width {
			*(*vec.Scalars)(out[j*w:]) = vec.Splat(value)
			continue
		}
		for r := range w {
			out[j*w+r] = value
		}
	}
}

func (m *machine) scatter(in *instruction, positions []int32, values []float64) {
	slot, w, mask := m.slots[in.out.index], m.width, vec.IndexMask(values)
	for j, at := range positions {
		row := slot[int(at)*w:][:w]
		for r := range row {
			row[r] += float64(in.factor * values[(j*w+r)&mask])
		}
	}
}

func (m *machine) reduce(in *instruction, values []float64, count int) {
	total, tile := m.scalars[in.out.index][:m.width], vec.Block{Dim: count, Width: m.width, Data: values}
	var part vec.Scalars
	switch in.op {
	case opSum:
		tile.Sums(&part)
	case opSumOfSquares:
		tile.SquaredNorms(&part)
	case opMaximum:
		for row := range slices.Chunk(values, m.width) {
			for r, v := range row {
				total[r] = max(total[r], v)
			}
		}
		return
	default:
		for row := range slices.Chunk(values, m.width) {
			for r, v := range row {
				total[r] *= v
			}
		}
		return
	}
	for r := range total {
		total[r] += part[r]
	}
}

// applyLibrary is [vec.Op.Apply] for a function with no kernel. Replicas often share their
// arguments, as in beta^k, and then share the call.
func applyLibrary(f func(a, b float64) float64, out, a, b []float64) {
	p, q := vec.IndexMask(a), vec.IndexMask(b)
	var last [2]uint64
	var result float64
	for i := range out {
		if now := [2]uint64{math.Float64bits(a[i&p]), math.Float64bits(b[i&q])}; i == 0 || now != last {
			last, result = now, f(a[i&p], b[i&q])
		}
		out[i] = result
	}
}
