package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sparseKernels multiply by some rows of a sparse matrix, which the replicas share or do not.
func sparseKernels() {
	sparseKernel("sparseDotsRows", "sets perRow = A·perColumn, for a full block.", func(s isa, a sparse) {
		a.eachSharedRow(func(perRow Mem) {
			sum := s.row().zero()
			a.eachEntry(func(entry, perColumn Mem) { sum.update(VADDPD, a.times(s.row().load(perColumn), entry)) })
			sum.store(perRow)
		})
	})
	sparseKernel("sparseAddsRows", "adds Aᵀ·perRow to perColumn, for a full block.", func(s isa, a sparse) {
		a.eachSharedRow(func(perRow Mem) {
			weight := s.row().load(perRow)
			a.eachEntry(func(entry, perColumn Mem) { s.row().load(perColumn).add(a.times(weight, entry)).store(perColumn) })
		})
	})
	sparseKernel("sparseDots", "is sparseDotsRows with a row for each number of perRow.", func(_ isa, a sparse) {
		a.eachOwnRow(func(a sparse, perRow Mem) {
			sum := XMM()
			VXORPD(sum, sum, sum)
			a.eachEntry(func(entry, perColumn Mem) {
				if a.ones {
					VADDSD(perColumn, sum, sum)
					return
				}
				term := XMM()
				VMOVSD(perColumn, term)
				VADDSD(a.timesOne(term, entry), sum, sum)
			})
			VMOVSD(sum, perRow)
		})
	})
	sparseKernel("sparseAdds", "is sparseAddsRows with a row for each number of perRow.", func(_ isa, a sparse) {
		a.eachOwnRow(func(a sparse, perRow Mem) {
			weight := XMM()
			VMOVSD(perRow, weight)
			// A row's columns differ, so several can be read before any is written.
			a.eachRun(func(entries, perColumn []Mem) {
				sums := make([]reg.VecVirtual, len(entries))
				for n := range sums {
					sums[n] = XMM()
					VADDSD(perColumn[n], a.timesOne(weight, entries[n]), sums[n])
				}
				for n, sum := range sums {
					VMOVSD(sum, perColumn[n])
				}
			})
		})
	})
}

// sparse walks through a list of rows, of which it is at number i.
type sparse struct {
	perColumn, rows, column, entries Mem
	i, width, height                 reg.Register
	ones                             bool // every entry is 1, and is not read
	narrow                           bool // the width is less than 8, and so not a constant
}

// sparseKernel emits body for entries that are given and for those that, being all 1, are not.
func sparseKernel(name, doc string, body func(isa, sparse)) {
	const signature = "func(perRow, perColumn []float64, rows []int32, start []int, column []int32, entries []float64, width int)"
	kernel(name, signature, doc, func(s isa, i reg.Register) {
		a := sparse{base("perColumn"), base("rows"), base("column"), base("entries"), i, Load(Param("width"), GP64()), length("start"), false, false}
		DECQ(a.height)
		ones, end := newLabel("ones"), newLabel("end")
		CMPQ(length("entries"), U8(0))
		JEQ(ones)
		body(s, a)
		JMP(end)
		Label(string(ones))
		a.ones = true
		body(s, a)
		Label(string(end))
	})
}

func (a sparse) times(v value, entry Mem) value {
	if a.ones {
		return v
	}
	return v.mul(v.broadcast(entry))
}

func (a sparse) timesOne(x reg.VecVirtual, entry Mem) reg.VecVirtual {
	if a.ones {
		return x
	}
	product := XMM()
	VMULSD(entry, x, product)
	return product
}

func (a sparse) eachSharedRow(body func(perRow Mem)) {
	perRow := base("perRow")
	while(a.i, length("rows"), 1, func() {
		body(perRow)
		ADDQ(U8(rowBytes), perRow.Base)
	})
}

// eachOwnRow goes round the replicas, so that a sum is not read again while its store is under way.
func (a sparse) eachOwnRow(body func(a sparse, perRow Mem)) {
	perRow, narrow, end := base("perRow"), newLabel("narrow"), newLabel("end")
	walk := func() {
		while(a.i, length("rows"), 1, func() {
			a.prefetch()
			body(a, perRow.Idx(a.i, 8))
			first, past := base("perColumn"), GP64()
			ADDQ(U8(8), a.perColumn.Base)
			LEAQ(first.Idx(a.width, 8), past)
			CMPQ(a.perColumn.Base, past)
			CMOVQEQ(first.Base, a.perColumn.Base)
		})
	}
	CMPQ(a.width, U8(8))
	JNE(narrow)
	walk()
	JMP(end)
	Label(string(narrow))
	a.narrow = true
	walk()
	Label(string(end))
}

// row loads the number of a row from the list, or jumps if the matrix has no such row.
func (a sparse) row(at Mem, none LabelRef) reg.Register {
	row := GP64()
	MOVLQSX(at, row)
	CMPQ(row, a.height)
	JCC(none)
	return row
}

// prefetch asks for the first entries of a later row: drawn at random, it is in no near cache.
func (a sparse) prefetch() {
	const ahead = 8
	k, none := GP64(), newLabel("none")
	LEAQ(Mem{Base: a.i, Disp: ahead}, k)
	CMPQ(k, length("rows"))
	JGE(none)
	MOVQ(element("start", a.row(a.rows.Idx(k, 4), none)), k)
	for line := range 2 {
		PREFETCHT0(a.column.Idx(k, 4).Offset(line * rowBytes))
	}
	for line := 0; line < 4 && !a.ones; line++ {
		PREFETCHT0(a.entries.Idx(k, 8).Offset(line * rowBytes))
	}
	Label(string(none))
}

// eachEntry emits body for each entry of the row, with its address and that of its column's numbers.
func (a sparse) eachEntry(body func(entry, perColumn Mem)) {
	a.eachRun(func(entries, perColumn []Mem) {
		for n := range entries {
			body(entries[n], perColumn[n])
		}
	})
}

// eachRun is eachEntry for a few entries at a time.
func (a sparse) eachRun(body func(entries, perColumn []Mem)) {
	k, end, none := GP64(), GP64(), newLabel("none")
	start := element("start", a.row(a.rows.Idx(a.i, 4), none))
	MOVQ(start, k)
	MOVQ(start.Offset(8), end)
	for _, unrolled := range []int{4, 1} {
		until(Mem{Base: k, Disp: unrolled}, end, func() { // while would take one register too many
			var entries, perColumn []Mem
			for n := range unrolled {
				at := GP64()
				if column := a.column.Idx(k, 4).Offset(4 * n); a.narrow {
					MOVLQSX(column, at)
					IMULQ(a.width, at)
				} else {
					IMUL3L(U8(8), column, at.As32())
				}
				entries, perColumn = append(entries, a.entries.Idx(k, 8).Offset(8*n)), append(perColumn, a.perColumn.Idx(at, 8))
			}
			body(entries, perColumn)
			ADDQ(U8(unrolled), k)
		})
	}
	Label(string(none))
}
