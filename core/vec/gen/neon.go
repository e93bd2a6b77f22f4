package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
)

// encodings are from the Arm Architecture Reference Manual, with every register 0. Go's assembler
// knows few of them. Lanes have 64 bits unless the name says otherwise.
var encodings = map[string]uint32{
	"fadd": 0x4e60d400, "fsub": 0x4ee0d400, "fmul": 0x6e60dc00, "fdiv": 0x6e60fc00, "fsqrt": 0x6ee1f800,
	"fmla": 0x4e60cc00, "fmla.element": 0x4fc01000, "fadd.scalar": 0x1e602800, "fmul.scalar": 0x1e600800,
	"fcmeq": 0x4e60e400, "fcmge": 0x6e60e400, "fcmgt": 0x6ee0e400,
	"and": 0x4e201c00, "bic": 0x4e601c00, "orr": 0x4ea01c00, "eor": 0x6e201c00, "not": 0x6e205800, "bsl": 0x6e601c00,
	"add": 0x4ee08400, "sub": 0x6ee08400, "shl.32": 0x4f605400,
	"rev64.4s": 0x4ea00800, "mul.4s": 0x4ea09c00, "uaddlp.4s": 0x6ea02800, "umaxp.4s": 0x6ea0a400,
	"zip1": 0x4ec03800, "zip2": 0x4ec07800, "xtn.2s": 0x0ea12800, "umull.2s": 0x2ea0c000,
}

// equivalents give the arm64 for d = n op m, destination first. They may overwrite t and u, and d may be n or m.
var equivalents = map[string]string{
	"VADDPD": "fadd d n m", "VSUBPD": "fsub d n m", "VMULPD": "fmul d n m", "VDIVPD": "fdiv d n m",
	"VADDSD": "fadd.scalar d n m", "VMULSD": "fmul.scalar d n m", "VSQRTPD": "fsqrt d m",
	"VANDPD": "and d n m", "VANDNPD": "bic d m n", "VORPD": "orr d n m", "VXORPD": "eor d n m",
	"VPADDQ": "add d n m", "VPSUBQ": "sub d n m", "VMOVAPD": "orr d m m",
	"VUNPCKLPD": "zip1 d n m", "VUNPCKHPD": "zip2 d n m",
	"VFMADD231PD": "fmla d n m", fmaByElement: "fmla.element d n m",
	// Unlike fmin and fmax, x86 gives m if either is NaN or both are zeros.
	"VMINPD": "fcmgt t m n; bsl t n m; orr d t t",
	"VMAXPD": "fcmgt t n m; bsl t n m; orr d t t",
	// From 32-bit halves: low·low + (low·high + high·low)·2³².
	"VPMULLQ": "rev64.4s t m; mul.4s t t n; uaddlp.4s t t; shl.32 t t; xtn.2s u n; xtn.2s d m; umull.2s d d u; add d d t",
}

var comparisons = map[predicate]string{
	equal:       "fcmeq d n m",
	notEqual:    "fcmeq d n m; not d d",
	less:        "fcmgt d m n",
	lessOrEqual: "fcmge d m n",
	greater:     "fcmgt d n m",
	notAtLeast:  "fcmge d n m; not d d",
	unordered:   "fcmge t n m; fcmgt d m n; orr d d t; not d d",
}

// moves are the loads and stores of a register and of its first lane.
var moves = map[string]struct {
	suffix string
	bytes  int
}{"VMOVUPD": {"Q", 16}, "VMOVSD": {"D", 8}}

// fmaByElement is no instruction of x86: it is VFMADD231PD with the first lane of m in every lane.
const fmaByElement = "FMABYELEMENT"

// The vector registers t and u. avo takes the lowest that are free.
const (
	spareT = 31
	spareU = 30
)

func vector(o Op) uint32 {
	if number(o) >= spareU {
		panic("a NEON kernel needs too many registers")
	}
	return number(o)
}

// vector translates an instruction on vector registers.
func (t *translator) vector(in *ir.Instruction) {
	switch o := in.Operands; in.Opcode {
	case "VMOVUPD", "VMOVSD":
		t.emit("FMOV%s %s, %s", moves[in.Opcode].suffix, t.float(o[0]), t.float(o[1]))
	case "VMOVDDUP":
		t.effectiveAddress(o[0].(Mem), spareRegister)
		t.emit("VLD1R (%s), [V%d.D2]", spareRegister, vector(o[1]))
	case "VPSLLQ":
		t.emit("VSHL %s, V%d.D2, V%d.D2", o[0].Asm(), vector(o[1]), vector(o[2]))
	case "VPSRLQ":
		t.emit("VUSHR %s, V%d.D2, V%d.D2", o[0].Asm(), vector(o[1]), vector(o[2]))
	case "VTESTPD": // of a mask with itself
		t.expand("umaxp.4s t m m", o)
		t.emit("FMOVD F%d, %s", spareT, spareRegister)
		t.emit("CMP $0, %s", spareRegister)
	case "VCMPPD":
		t.expand(comparisons[predicate(o[0].(U8))], o[1:])
	default:
		if equivalents[in.Opcode] == "" {
			panic("no NEON for " + in.Opcode)
		}
		t.expand(equivalents[in.Opcode], o)
	}
}

func (t *translator) float(o Op) string {
	if IsMem(o) {
		return t.operand(o)
	}
	return fmt.Sprint("F", vector(o))
}

// expand emits an equivalent for the operands m, n and d, or m and d. A scalar m may be in memory.
func (t *translator) expand(equivalent string, o []Op) {
	registers := map[string]uint32{"d": vector(o[len(o)-1]), "n": vector(o[1]), "m": spareU, "t": spareT, "u": spareU}
	if IsMem(o[0]) {
		t.emit("FMOVD %s, F%d", t.operand(o[0]), spareU)
	} else {
		registers["m"] = vector(o[0])
	}
	fieldAt := [...]int{0, 5, 16} // the lowest bit of each operand
	for instruction := range strings.SplitSeq(equivalent, ";") {
		words := strings.Fields(instruction)
		encoding, spelled := encodings[words[0]], words[0]
		for i, name := range words[1:] {
			encoding |= registers[name] << fieldAt[i]
			spelled += fmt.Sprint(" v", registers[name])
		}
		t.emit("WORD $0x%08x // %s", encoding, spelled)
	}
}

// pair joins two loads, or two stores, of adjacent memory into one instruction, and reports whether it could.
func (t *translator) pair(first *ir.Instruction, next ir.Node) bool {
	second, ok := next.(*ir.Instruction)
	move, isMove := moves[first.Opcode]
	if !ok || !isMove || second.Opcode != first.Opcode {
		return false
	}
	a, b := first.Operands, second.Operands
	switch {
	case adjacent(a[0], b[0], move.bytes) && a[1] != b[1]:
		t.emit("FLDP%s %s, (%s, %s)", move.suffix, t.operand(a[0]), t.float(a[1]), t.float(b[1]))
	case adjacent(a[1], b[1], move.bytes):
		t.emit("FSTP%s (%s, %s), %s", move.suffix, t.float(a[0]), t.float(b[0]), t.operand(a[1]))
	default:
		return false
	}
	return true
}

func adjacent(first, second Op, bytes int) bool {
	m, ok := first.(Mem)
	return ok && second == m.Offset(bytes)
}
