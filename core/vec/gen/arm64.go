package main

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// avo knows x86 alone. So the NEON kernels are written with x86 instructions on 16-byte registers,
// of which both architectures have 32. Once avo has allocated the registers, this file and neon.go
// replace each instruction by those of arm64 that do the same.

// Registers that avo, which has sixteen, never allocates.
const (
	constantsRegister = "R19" // the address of the table of constants
	addressRegister   = "R20" // a base plus an index
	spareRegister     = "R21"
)

// conditions are arm64's names for those of x86. After a subtraction its carry is the opposite.
var conditions = map[string]string{"EQ": "EQ", "NE": "NE", "LT": "LT", "LE": "LE", "GE": "GE", "CS": "LO", "CC": "HS"}

// translator rewrites one function.
type translator struct {
	nodes   []ir.Node
	indexed Mem // what addressRegister holds, if it has a base
}

func translate(f *ir.Function) error {
	t := &translator{}
	t.emit("MOVD $%s, %s", constantTable().Asm(), constantsRegister)
	for rest := f.Nodes; len(rest) > 0; {
		rest = rest[t.next(rest):]
	}
	f.Nodes, f.ISA = t.nodes, nil
	return nil
}

func (t *translator) emit(format string, operands ...any) {
	t.nodes = append(t.nodes, &ir.Instruction{Opcode: fmt.Sprintf(format, operands...)})
}

// next translates the first node or the first two, and returns how many.
func (t *translator) next(nodes []ir.Node) int {
	in, isInstruction := nodes[0].(*ir.Instruction)
	switch {
	case !isInstruction:
		t.nodes = append(t.nodes, nodes[0])
		t.indexed = Mem{}
	case len(nodes) > 1 && t.pair(in, nodes[1]):
		return 2
	case slices.ContainsFunc(in.Operands, IsXMM):
		t.vector(in)
	default:
		t.general(in.Opcode, in.Operands)
		if slices.ContainsFunc(in.Outputs, func(o Op) bool { return o == t.indexed.Base || o == t.indexed.Index }) {
			t.indexed = Mem{}
		}
	}
	return 1
}

// general translates an instruction on general registers.
func (t *translator) general(opcode string, o []Op) {
	switch opcode {
	case "MOVQ":
		t.emit("MOVD %s, %s", t.operand(o[0]), t.operand(o[1]))
	case "MOVLQSX":
		t.emit("MOVW %s, %s", t.operand(o[0]), t.operand(o[1]))
	case "MOVWQZX":
		t.emit("MOVHU %s, %s", t.operand(o[0]), t.operand(o[1]))
	case "LEAQ":
		t.effectiveAddress(o[0].(Mem), general(o[1]))
	case "ADDQ":
		t.emit("ADD %s, %s", t.operand(o[0]), general(o[1]))
	case "SUBQ": // the only arithmetic whose flags are read
		t.emit("SUBS %s, %s", t.operand(o[0]), general(o[1]))
	case "DECQ":
		t.emit("SUB $1, %s", general(o[0]))
	case "XORQ":
		t.emit("EOR %s, %s", general(o[0]), general(o[1]))
	case "IMULQ":
		t.emit("MUL %s, %s", general(o[0]), general(o[1]))
	case "IMUL3Q":
		t.emit("LSL $%d, %s, %s", exponent(uint8(o[0].(U8))), general(o[1]), general(o[2]))
	case "IMUL3L": // from memory
		t.emit("MOVWU %s, %s", t.operand(o[1]), general(o[2]))
		t.emit("LSL $%d, %s", exponent(uint8(o[0].(U8))), general(o[2]))
	case "CMPQ":
		t.emit("CMP %s, %s", t.operand(o[1]), general(o[0]))
	case "CMPB": // a variable with a number
		t.emit("MOVBU %s, %s", o[0].Asm(), spareRegister)
		t.emit("CMP %s, %s", o[1].Asm(), spareRegister)
	case "CMOVQEQ", "CMOVQGE":
		t.emit("CSEL %s, %s, %s, %[3]s", strings.TrimPrefix(opcode, "CMOVQ"), general(o[0]), general(o[1]))
	case "JEQ", "JNE", "JLT", "JLE", "JGE", "JCS", "JCC":
		t.emit("B%s %s", conditions[strings.TrimPrefix(opcode, "J")], o[0].Asm())
	case "JMP":
		t.emit("B %s", o[0].Asm())
	case "PREFETCHT0":
		t.emit("PRFM %s, PLDL1KEEP", t.operand(o[0]))
	case "RET":
		t.emit("RET")
	case "VZEROUPPER":
	default:
		panic("no arm64 for " + opcode)
	}
}

// operand spells a number, a general register or a place in memory, and emits what the last needs first.
func (t *translator) operand(o Op) string {
	m, inMemory := o.(Mem)
	switch {
	case IsRegister(o):
		return general(o)
	case !inMemory, m.Base == reg.FramePointer:
		return o.Asm()
	case m.Base == reg.StaticBase:
		return fmt.Sprintf("%d(%s)", m.Disp, constantsRegister)
	case m.Index == nil:
		return fmt.Sprintf("%d(%s)", m.Disp, general(m.Base))
	}
	indexed := Mem{Base: m.Base, Index: m.Index, Scale: m.Scale}
	if t.indexed != indexed {
		t.effectiveAddress(indexed, addressRegister)
		t.indexed = indexed
	}
	return fmt.Sprintf("%d(%s)", m.Disp, addressRegister)
}

func (t *translator) effectiveAddress(m Mem, dst string) {
	const linkBytes = 8 // the return address lies below the locals
	switch {
	case m.Base == reg.FramePointer:
		t.emit("MOVD $%s, %s", m.Asm(), dst)
	case m.Base == reg.StackPointer:
		t.emit("ADD $%d, RSP, %s", m.Disp+linkBytes, dst)
	case m.Index == nil:
		t.emit("ADD $%d, %s, %s", m.Disp, general(m.Base), dst)
	default:
		t.emit("ADD %s<<%d, %s, %s", general(m.Index), exponent(m.Scale), general(m.Base), dst)
		if m.Disp != 0 {
			t.emit("ADD $%d, %s", m.Disp, dst)
		}
	}
}

func number(o Op) uint32 { return uint32(reg.ToPhysical(o.(reg.Register)).PhysicalIndex()) }

func general(o Op) string { return fmt.Sprint("R", number(o)) }

func exponent(powerOfTwo uint8) int {
	if bits.OnesCount8(powerOfTwo) != 1 {
		panic("not a power of two")
	}
	return bits.TrailingZeros8(powerOfTwo)
}
