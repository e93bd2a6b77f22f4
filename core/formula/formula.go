// Package formula compiles what a user types into operations on blocks of replicas.
//
// One language has five uses: an objective in the coordinates of x ([Objective]), a loss on a data
// row ([Loss]), an update rule ([Rule]), a noise ([Noise]), and a function of a few named numbers
// ([Scalar]). A formula becomes a graph in which equal terms are one node and constants are folded.
// Reverse mode adds the nodes of its gradient. A scheduler orders the nodes into loops over tiles
// of coordinates, whose instructions are kernels of package vec, and a machine runs them.
//
// Coordinates count from 1. sum(…) and the other reductions of an objective run over those i in
// 1 … d for which every index inside exists, so sum(x[i]*x[i+1]) has d − 1 terms. An inner sum has
// an i of its own. It is therefore evaluated once, and nesting adds to the cost instead of
// multiplying it.
//
// What is compiled is immutable; each goroutine evaluates it through an evaluator of its own, which
// does not allocate. A replica's result has the same bits in a block of any width.
package formula

import (
	"cmp"
	"fmt"
	"strings"
)

// Limits on a formula.
const (
	MaxBytes = 4096
	MaxDepth = 100
	// MaxWork bounds the operations of one evaluation, with sums written out.
	MaxWork = 10_000_000
	// MaxDim is the highest coordinate that a formula may name.
	MaxDim = 100_000
)

// defaultDim serves a formula that works in any dimension and is given none.
const defaultDim = 10

// Error is a fault at one place in a formula.
type Error struct {
	// Piece is the part of a rule that has the fault: "move", "estimate", "first", "parameters", "state",
	// "state.NAME" or "first_batch". Other formulas have none.
	Piece string
	// Line and Column count from 1, the column in characters. They are 0 for a fault in a name.
	Line, Column int
	Message      string
}

func (e *Error) Error() string {
	switch {
	case e.Line == 0:
		return e.Piece + ": " + e.Message
	case e.Line > 1 || e.Piece != "":
		return fmt.Sprintf("line %d, column %d of %s: %s", e.Line, e.Column, cmp.Or(e.Piece, "the formula"), e.Message)
	}
	return fmt.Sprintf("column %d of the formula: %s", e.Column, e.Message)
}

// errorAt makes an Error at the character with the given offset.
func errorAt(source string, offset int, format string, args ...any) *Error {
	runes := []rune(source)
	lines := strings.Split(string(runes[:min(max(offset, 0), len(runes))]), "\n")
	return &Error{
		Line:    len(lines),
		Column:  len([]rune(lines[len(lines)-1])) + 1,
		Message: fmt.Sprintf(format, args...),
	}
}
