package formula

import (
	"maps"
	"slices"

	"driftscope/core/vec"
)

// The longest tile keeps a few registers in the first-level cache. A program with many registers
// takes shorter tiles, to stay near registerBudget coordinates in all. The width of a block plays
// no part, since the tiles decide the order of a sum.
const (
	longestTile    = 128
	shortestTile   = 8
	registerBudget = 4096
)

// output is a result that a program leaves in a slot.
type output struct {
	slot  int
	span  *span // nil for a scalar
	row   int   // of a scalar
	index *node // of a vector, as in a node
	value *node
	// add adds factor·value to the slot.
	add    bool
	factor float64
}

// program computes outputs from slots. It is immutable, and runs on a [machine].
type program struct {
	// tiled takes vectors a tile at a time, so that memory does not grow with their length, and
	// computes a vector again if it is needed after a reduction. whole keeps it instead, and serves
	// when every vector fits in one tile.
	tiled, whole *code
}

type code struct {
	loops     []loop
	tile      int           // coordinates
	registers int           // for tiles
	kept      int           // whole vectors
	scalars   []vec.Scalars // the first values of the scalar registers
	totals    []int         // the scalar registers that reductions add to
}

// loop is a run of instructions, or a round of calls to the oracle.
type loop struct {
	span  *span // nil for scalar instructions
	body  []instruction
	calls []call
}

type opcode uint8

const (
	opKernel opcode = iota
	opLibrary
	opLoad    // out = a slot's coordinate
	opStore   // a slot's coordinate = a
	opTable   // out = table, for every replica
	opGather  // out = a slot's coordinates at positions
	opScatter // a slot's coordinates at positions += factor·a
	opSum
	opSumOfSquares
	opProduct
	opMaximum
)

type instruction struct {
	op     opcode
	kernel vec.Op
	arity  uint8
	out    place
	args   [3]place
	*details
}

type details struct {
	library   func(a, b float64) float64
	table     []float64
	positions []int32
	factor    float64
}

type storage uint8

const (
	inScalar   storage = iota
	inConstant         // a scalar register that is the same for all replicas
	inTile
	inSlot
	inKept // a whole vector of the machine's own
)

// place is a register, or a slot from a coordinate on.
type place struct {
	storage       storage
	index, offset int32
}

// call asks a runner for the vector that a node of kindCall stands for.
type call struct {
	result, point int // slots
	draw          int // the row of the node
	guard, size   place
	sized         bool
}

// compile schedules the outputs. Points at which the oracle is asked take slots from *slots on.
func (g *graph) compile(outputs []output, slots *int) *program {
	points := map[*node]int{}
	pointSlot := func(point *node) int {
		if point.kind == kindVector {
			return point.slot
		}
		if _, ok := points[point]; !ok {
			points[point] = *slots
			*slots++
		}
		return points[point]
	}
	return &program{tiled: g.schedule(outputs, pointSlot, false), whole: g.schedule(outputs, pointSlot, true)}
}

// code chooses for vectors of up to this length.
func (p *program) code(length int) *code {
	if length <= p.whole.tile {
		return p.whole
	}
	return p.tiled
}

// round is the work of one level: scalars, then a loop for each span, then calls.
type round struct {
	scalars, reductions, calls []*node
	outputs                    []output
}

// rounds gives each reduction and output the earliest level that it can have, except that nothing
// is written to a slot while a later round still reads it.
func rounds(nodes []*node, outputs []output) []*round {
	byLevel := map[int]*round{}
	at := func(level int) *round {
		if byLevel[level] == nil {
			byLevel[level] = &round{}
		}
		return byLevel[level]
	}
	read, last := map[int]bool{}, 0
	for _, n := range nodes {
		switch {
		case n.kind == kindCall:
			at(n.level - 1).calls = append(at(n.level-1).calls, n)
			last = max(last, n.level)
		case n.span != nil:
			at(n.level - 1).reductions = append(at(n.level-1).reductions, n)
			last = max(last, n.level-1)
		case n.vector:
			read[n.slot] = read[n.slot] || n.kind == kindVector
		default:
			at(n.level).scalars = append(at(n.level).scalars, n)
		}
	}
	for _, o := range outputs {
		if o.span != nil {
			last = max(last, o.value.level)
		}
	}
	for _, o := range outputs {
		switch {
		case o.span == nil:
		case read[o.slot]:
			at(last).outputs = append(at(last).outputs, o)
		default:
			at(o.value.level).outputs = append(at(o.value.level).outputs, o)
		}
	}
	var ordered []*round
	for _, level := range slices.Sorted(maps.Keys(byLevel)) {
		ordered = append(ordered, byLevel[level])
	}
	return ordered
}

// allocate maps tiles, each written once, to as few registers as their lifetimes allow.
func (c *code) allocate() {
	var all []*instruction
	lastUse := map[int32]*instruction{}
	for _, l := range c.loops {
		for i := range l.body {
			in := &l.body[i]
			all = append(all, in)
			for _, a := range in.args[:in.arity] {
				if a.storage == inTile {
					lastUse[a.index] = in
				}
			}
		}
	}
	register := map[int32]int32{}
	var free []int32
	for _, in := range all {
		for i, a := range in.args[:in.arity] {
			if a.storage != inTile {
				continue
			}
			if in.args[i].index = register[a.index]; lastUse[a.index] == in {
				free = append(free, register[a.index])
				delete(lastUse, a.index)
			}
		}
		if in.out.storage == inTile {
			if len(free) == 0 {
				free = append(free, int32(c.registers))
				c.registers++
			}
			register[in.out.index] = free[len(free)-1]
			in.out.index, free = free[len(free)-1], free[:len(free)-1]
		}
	}
	for c.tile = longestTile; c.tile > shortestTile && c.tile*c.registers > registerBudget; {
		c.tile /= 2
	}
}
