// Gen writes the assembly of package vec. It is a module of its own, so that
// users of driftscope do not download avo. Run it with go generate.
//
// The unit of work is a row of eight float64: one AVX-512 register, or two of
// AVX2, or four of NEON. Each kernel is written once over [value], and emitted for every set.
package main

import (
	"flag"
	"fmt"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/reg"
)

const rowBytes = 64

// targets are the instruction sets of the architecture that this run writes for.
var targets = []isa{avx512, avx2}

func main() {
	arm64 := flag.Bool("arm64", false, "write for arm64, not for amd64")
	flag.Parse()
	if *arm64 {
		targets = []isa{neon}
		pass.Compile = pass.Concat(pass.Compile, pass.FunctionPass(translate))
		constantTable()
	} else {
		pass.Compile = pass.Concat(pass.Compile, pass.InstructionPass(fitsAVX2))
	}
	ConstraintExpr("amd64,!purego arm64,!purego")
	elementwiseKernels()
	opKernels()
	adamKernel()
	reductionKernels()
	randomKernels()
	matrixKernels()
	sparseKernels()
	denseKernels()
	oneHotKernels()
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
	for _, s := range targets {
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

// fitsAVX2 refuses the registers from 16 on below their full size. avo hands them out when the others
// run short, and a test on a processor with AVX-512 would not notice.
func fitsAVX2(in *ir.Instruction) error {
	const registers = 16
	for _, o := range in.Operands {
		if (IsYMM(o) || IsXMM(o)) && number(o) >= registers {
			return fmt.Errorf("%s takes %s, which AVX2 lacks", in.Opcode, o.Asm())
		}
	}
	return nil
}
