package formula

import (
	"math"
	"slices"

	"driftscope/core/vec"
)

var reductions = map[kind]struct {
	op       opcode
	identity float64
}{
	kindSum: {opSum, 0}, kindSumOfSquares: {opSumOfSquares, 0}, kindProduct: {opProduct, 1}, kindMaximum: {opMaximum, math.Inf(-1)},
}

// scheduler writes the code of a program.
type scheduler struct {
	code
	*graph
	keeping
	uses   map[*node]int
	places map[tableKey]place // a scalar has no span
	tiles  int32
	loop   *loop
}

func (g *graph) schedule(outputs []output, pointSlot func(*node) int, whole bool) *code {
	s := &scheduler{graph: g, uses: map[*node]int{}, places: map[tableKey]place{}}
	s.costs = map[*node]int{}
	var roots []*node
	for _, o := range outputs {
		roots = append(roots, o.value)
		s.uses[o.value]++
	}
	nodes := reachable(roots...)
	for _, n := range nodes {
		for _, a := range n.arguments() {
			s.uses[a]++
		}
	}
	all := rounds(nodes, outputs)
	for i, r := range all {
		s.scalarLoop(r.scalars)
		for _, n := range r.calls {
			point := output{slot: pointSlot(n.args[0]), span: anyLength, value: n.args[0]}
			if point.value.kind != kindVector && !slices.Contains(r.outputs, point) {
				r.outputs = append(r.outputs, point)
			}
		}
		for _, over := range r.spans() {
			s.vectorLoop(r, over)
			if !whole && over == anyLength {
				s.keepDear(all[i+1:])
			}
			if !whole {
				s.forget(over)
			}
		}
		s.callLoop(r.calls, pointSlot)
	}
	s.storeScalars(outputs)
	s.loops = slices.DeleteFunc(s.loops, func(l loop) bool { return len(l.body) == 0 && len(l.calls) == 0 })
	s.allocate()
	finished := s.code
	return &finished
}

func (r *round) spans() []*span {
	var spans []*span
	add := func(s *span) {
		if !slices.Contains(spans, s) {
			spans = append(spans, s)
		}
	}
	for _, n := range r.reductions {
		add(n.span)
	}
	for _, o := range r.outputs {
		add(o.span)
	}
	return spans
}

func (s *scheduler) open(over *span) {
	s.loops = append(s.loops, loop{span: over})
	s.loop = &s.loops[len(s.loops)-1]
}

func (s *scheduler) forget(over *span) {
	for key := range s.places {
		if key.span == over {
			delete(s.places, key)
		}
	}
}

func (s *scheduler) emit(in instruction, args ...place) place {
	in.arity = uint8(copy(in.args[:], args))
	s.loop.body = append(s.loop.body, in)
	return in.out
}

func (s *scheduler) newScalar(first float64) place {
	s.scalars = append(s.scalars, vec.Splat(first))
	return place{index: int32(len(s.scalars) - 1)}
}

func (s *scheduler) newRegister() place {
	if s.loop.span == nil {
		return s.newScalar(0)
	}
	s.tiles++
	return place{storage: inTile, index: s.tiles}
}

func (s *scheduler) scalarLoop(scalars []*node) {
	s.open(nil)
	for _, n := range scalars {
		s.place(n)
	}
}

func (s *scheduler) callLoop(calls []*node, pointSlot func(*node) int) {
	s.open(nil)
	for _, n := range calls {
		c := call{result: n.slot, draw: n.row, point: pointSlot(n.args[0]), guard: s.place(n.args[1]), sized: n.args[2] != nil}
		if c.sized {
			c.size = s.place(n.args[2])
		}
		s.loop.calls = append(s.loop.calls, c)
	}
}

func (s *scheduler) storeScalars(outputs []output) {
	s.open(nil)
	for _, o := range outputs {
		if o.span != nil {
			continue
		}
		in := instruction{op: opStore, out: place{inSlot, int32(o.slot), int32(o.row)}}
		if o.add {
			in.op, in.details = opScatter, &details{positions: []int32{int32(o.row)}, factor: o.factor}
		}
		s.emit(in, s.place(o.value))
	}
}

func (s *scheduler) vectorLoop(r *round, over *span) {
	s.open(over)
	for _, n := range r.reductions {
		if n.span != over {
			continue
		}
		in := instruction{op: reductions[n.kind].op, out: s.newScalar(reductions[n.kind].identity)}
		s.totals = append(s.totals, int(in.out.index))
		s.places[tableKey{n, nil}] = s.emit(in, s.place(n.args[0]))
	}
	var stores []output
	for _, o := range r.outputs {
		switch {
		case o.span == over && o.add:
			s.add(o)
		case o.span == over:
			stores = append(stores, o)
		}
	}
	s.store(stores)
}

func (s *scheduler) add(o output) {
	switch at := s.tables.positionsOf(o.index, o.span); {
	case at.table != nil:
		in := instruction{op: opScatter, out: place{storage: inSlot, index: int32(o.slot)}, details: &details{positions: at.table, factor: o.factor}}
		s.emit(in, s.place(o.value))
	default:
		out := place{inSlot, int32(o.slot), at.offset}
		s.emit(instruction{kernel: vec.MulAdd, out: out}, s.place(s.constant(o.factor)), s.place(o.value), out)
	}
}

// store writes its outputs as if all at once: every value is of the slots as they were.
func (s *scheduler) store(outputs []output) {
	slices.SortStableFunc(outputs, func(a, b output) int { return a.value.id - b.value.id })
	values := make([]place, len(outputs))
	for i, o := range outputs {
		values[i] = s.place(o.value)
	}
	for i, v := range values {
		if slices.ContainsFunc(outputs, func(o output) bool { return v == slotPlace(o.slot) }) {
			values[i] = s.emit(instruction{kernel: vec.Copy, out: s.newRegister()}, v)
		}
	}
	for i, o := range outputs {
		from, to := values[i], slotPlace(o.slot)
		if !s.redirect(from, to) {
			s.emit(instruction{kernel: vec.Copy, out: to}, from)
			continue
		}
		replace(values, from, to)
		if key := (tableKey{o.value, o.span}); s.places[key] == from {
			s.places[key] = to
		}
	}
}

func slotPlace(slot int) place { return place{storage: inSlot, index: int32(slot)} }

// redirect has a tile computed straight into a slot, if nothing reads the slot after that.
func (s *scheduler) redirect(tile, slot place) bool {
	at := slices.IndexFunc(s.loop.body, func(in instruction) bool { return in.out == tile })
	if tile.storage != inTile || at < 0 {
		return false
	}
	later := s.loop.body[at+1:]
	if slices.ContainsFunc(later, func(in instruction) bool { return slices.Contains(in.args[:in.arity], slot) }) {
		return false
	}
	s.loop.body[at].out = slot
	for i := range later {
		replace(later[i].args[:], tile, slot)
	}
	return true
}

func replace(places []place, from, to place) {
	for i, p := range places {
		if p == from {
			places[i] = to
		}
	}
}

// place computes n, unless it is at hand.
func (s *scheduler) place(n *node) place {
	key := tableKey{n, nil}
	if n.vector {
		key.span = s.loop.span
	}
	if _, ok := s.places[key]; !ok {
		s.places[key] = s.compute(n)
	}
	return s.places[key]
}

func (s *scheduler) compute(n *node) place {
	switch n.kind {
	case kindConstant:
		return place{storage: inConstant, index: s.newScalar(n.value()).index}
	case kindNumber:
		return s.emit(instruction{op: opLoad, out: s.newRegister()}, place{inSlot, int32(n.slot), int32(n.row)})
	case kindVector, kindCall:
		at := s.tables.positionsOf(n.index, s.loop.span)
		if at.table == nil {
			return place{inSlot, int32(n.slot), at.offset}
		}
		return s.emit(instruction{op: opGather, out: s.newRegister(), details: &details{positions: at.table}}, slotPlace(n.slot))
	default:
	}
	if i := slices.Index(s.held[:], n); i >= 0 {
		return place{storage: inKept, index: int32(i)}
	}
	if table := s.tables.valuesOf(n, s.loop.span); table != nil {
		return s.emit(instruction{op: opTable, out: s.newRegister(), details: &details{table: table}})
	}
	in, args := instruction{kernel: n.fn.kernel}, n.arguments()
	if n.fn.slow {
		in.op, in.details = opLibrary, &details{library: n.fn.library}
	} else if kernel, operands := s.joinProduct(n); operands != nil {
		in.kernel, args = kernel, operands
	}
	places := make([]place, len(args))
	for i, a := range args {
		places[i] = s.place(a)
	}
	if n.vector {
		s.cost(n, args)
	}
	in.out = s.newRegister()
	return s.emit(in, places...)
}

// joinProduct makes one instruction of a sum or difference and a product that only it uses.
func (s *scheduler) joinProduct(n *node) (vec.Op, []*node) {
	kernels := map[*function][]vec.Op{plus: {vec.MulAdd, vec.MulAdd}, minus: {vec.MulSub, vec.SubMul}}[n.fn]
	for i, kernel := range kernels {
		if p := n.args[i]; p.fn == times && p.vector && p.varies && s.uses[p] == 1 {
			return kernel, []*node{p.args[0], p.args[1], n.args[1-i]}
		}
	}
	return 0, nil
}
