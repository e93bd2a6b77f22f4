// Gen writes the assembly of package vec. It is a module of its own, so that
// users of driftscope do not download avo. Run it with go generate.
//
// The unit of work is a row of eight float64: one AVX-512 register, or two of
// AVX2. Each kernel is written once over [value], and emitted for both sets.
package main

import (
	"fmt"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const rowBytes = 64

func main() {
	ConstraintExpr("!purego")
	elementwiseKernels()
	reductionKernels()
	randomKernels()
	matrixKernels()
	Generate()
}

// kernel emits a function that runs body for the active instruction set. If
// it has a result, that is the number of elements done: none on the portable path.
func kernel(name, signature, doc string, body func(s isa, done reg.Register)) {
	TEXT(name, NOSPLIT, signature)
	Doc(name + " " + doc)
	Pragma("noescape")
	done, active := GP64(), NewDataAddr(Symbol{Name: "·active"}, 0)
	XORQ(done, done)
	for _, s := range []isa{avx512, avx2} {
		other := newLabel("other")
		CMPB(active, U8(s.path))
		JNE(other)
		body(s, done)
		VZEROUPPER()
		Label(string(other))
	}
	if strings.HasSuffix(signature, " int") {
		Store(done, ReturnIndex(0))
	}
	RET()
}

var labels int

func newLabel(name string) LabelRef {
	labels++
	return LabelRef(fmt.Sprint(name, labels))
}

// while emits a loop that runs as long as i + step ≤ n, and adds step to i after each turn.
func while(i, n reg.Register, step int, body func()) {
	loop, test, end := newLabel("loop"), newLabel("test"), GP64()
	JMP(test)
	Label(string(loop))
	body()
	ADDQ(U32(step), i)
	Label(string(test))
	LEAQ(Mem{Base: i, Disp: step}, end)
	CMPQ(end, n)
	JLE(loop)
}

// eachRow runs body over the whole rows of the slice out, several at a time
// while they last: long chains of dependent instructions then overlap.
func eachRow(s isa, i reg.Register, body func(g group)) {
	n := length("out")
	for rows := s.rowsAtOnce; rows > 0; rows /= 2 {
		while(i, n, 8*rows, func() { body(group{s, rows}) })
	}
}

func length(slice string) reg.Register { return Load(Param(slice).Len(), GP64()) }
func base(slice string) Mem            { return Mem{Base: Load(Param(slice).Base(), GP64())} }
func pointer(name string) Mem          { return Mem{Base: Load(Param(name), GP64())} }

// element is the address of slice[i].
func element(slice string, i reg.Register) Mem { return base(slice).Idx(i, 8) }
