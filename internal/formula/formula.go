// Package formula compiles arithmetic typed by a user into a tape that gives
// its value and, by reverse-mode differentiation, its exact gradient.
//
// A formula is either an objective in the coordinates of x ([Objective]) or a
// function of a few named numbers ([Scalar]). Coordinates count from 1.
//
// sum(…) and prod(…) run over those i in 1 … d for which every index inside
// exists, so sum(x[i]*x[i+1]) has d − 1 terms. An inner sum has an i of its
// own. It is therefore evaluated once, and nesting adds to the cost instead of
// multiplying it.
package formula

import (
	"fmt"
	"slices"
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
	// Line and Column count from 1, the column in characters.
	Line, Column int
	Message      string
}

func (e *Error) Error() string {
	if e.Line > 1 {
		return fmt.Sprintf("line %d, column %d of the formula: %s", e.Line, e.Column, e.Message)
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

// Program is a compiled formula. It is immutable; each goroutine evaluates it
// through an [Evaluator] of its own.
type Program struct {
	dim    int
	work   int
	slots  []float64 // the constants, in the slots that hold them
	tape   []instruction
	result int32
	notes  []string
}

// Objective compiles a function of x. With dim = 0 the dimension is the highest
// coordinate that the formula names, and at least 10 if it has a sum or uses d.
func Objective(source string, dim int) (*Program, error) {
	tree, err := parse(source)
	if err != nil {
		return nil, err
	}
	if dim < 0 || dim > MaxDim {
		return nil, fmt.Errorf("dim is %d, and must be from 1 to %d", dim, MaxDim)
	}
	if dim == 0 {
		dim = impliedDim(tree)
	}
	return compile(source, tree, dim, nil)
}

// Scalar compiles a function of the named variables, whose values are later
// passed in the same order.
func Scalar(source string, variables ...string) (*Program, error) {
	tree, err := parse(source)
	if err != nil {
		return nil, err
	}
	return compile(source, tree, len(variables), append([]string{}, variables...))
}

// Dim is the number of inputs.
func (p *Program) Dim() int { return p.dim }

// Work is the number of operations in one evaluation.
func (p *Program) Work() int { return p.work }

// Notes states the range of each sum or product that leaves some i out.
func (p *Program) Notes() []string { return slices.Clone(p.notes) }
