package main

import (
	"math"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// This file repeats ../stream.go operation by operation.

const increment = 0x9e3779b97f4a7c15

func randomKernels() {
	random("uniformsRows", ", scale float64", "uniform numbers", 4, func(state value) value {
		return oneToTwo(state, 1, 0).sub(state.number(1)).mul(state.broadcast(parameter("scale")))
	})
	random("powersOfTwoRows", "", "powers of two", 4, func(state value) value {
		exponent := oneToTwo(state, 1, 1).sub(state.number(1)).and(state.bits(exponentBits))
		return state.bits(2045 << 52).subBits(exponent)
	})
	random("normalsRows", "", "normal numbers", 4, func(state value) value {
		turn := oneToTwo(state, 2, 0).sub(state.number(1.5))
		u := oneToTwo(state, 1, 0)
		radius := log(state.number(2).sub(u)).mul(state.number(-2)).sqrt()
		return radius.mul(sinReduced(turn.mul(state.number(math.Pi))))
	})
	random("studentsRows", ", df, power float64", "Student's numbers (on x86 alone), where power is −2/df", 2, func(state value) value {
		if state.isNEON() {
			return state
		}
		return student(state)
	})
}

// random emits a kernel that fills each row with draw of the lanes' streams, and then moves them by step.
func random(name, parameters, what string, rowsAtOnce int, draw func(state value) value) {
	signature := "func(out []float64, width int, lanes *uint64, step uint64" + parameters + ")"
	kernel(name, signature, "fills out with "+what+", moving lanes by step a row.", byCoordinate(func(c coordinates) {
		n, out, lanes := length("out"), element("out", c.i), pointer("lanes")
		state := c.row.load(lanes)
		for rows := min(rowsAtOnce, c.row.rowsAtOnce); rows > 0; rows /= 2 {
			until(c.ahead(rows), n, func() {
				step := func() { state.update(VPADDQ, c.row.broadcast(parameter("step"))) }
				states := value{group: c.row}
				states.rows, states.mask = rows, nil
				for range rows - 1 {
					states.regs = append(states.regs, state.clone().regs...)
					step()
				}
				states.regs = append(states.regs, state.regs...)
				for regs := range slices.Chunk(draw(states).regs, c.row.size()) {
					value{c.row, regs}.store(out)
					c.advance()
				}
				step()
			})
		}
		state.store(lanes)
	}))
}

// oneToTwo returns the n-th next draw as a number in [1, 2), with the given low bits set.
func oneToTwo(state value, n, low uint64) value {
	z := state.addBits(state.bits(n * increment))
	z = z.xor(z.shiftRight(30)).mulBits(0xbf58476d1ce4e5b9)
	z = z.xor(z.shiftRight(27)).mulBits(0x94d049bb133111eb)
	return z.xor(z.shiftRight(31)).shiftRight(12).or(z.bits(oneBits | low))
}

// parameter is the address of a scalar argument.
func parameter(name string) Mem {
	p, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return p.Addr
}
