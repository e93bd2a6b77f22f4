package core

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Constant is a number that may be unknown, as the zero Constant is.
type Constant struct {
	Value    float64
	Known    bool
	Declared bool // taken on the user's word
}

// Known returns the constant with this value.
func Known(value float64) Constant { return Constant{Value: value, Known: true} }

// Property is a yes-or-no fact that may be unknown, as the zero Property is.
type Property struct {
	Holds    bool
	Known    bool
	Declared bool // taken on the user's word
}

// Is returns the property that is known to hold, or known not to.
func Is(holds bool) Property { return Property{Holds: holds, Known: true} }

// Constants are what schedules and guarantees need to know about a problem.
type Constants struct {
	FStar  Constant // inf f; while it is unknown, the gap metrics hold f itself
	L      Constant // smoothness: ‖∇f(x) − ∇f(y)‖ ≤ L‖x − y‖
	Mu     Constant // Polyak–Łojasiewicz: ½‖∇f‖² ≥ μ(f − f*); 0 when known not to hold
	Lambda Constant // strong convexity; 0 when known not to hold
	Alpha  Constant // α-symmetric generalized smoothness: local smoothness L₀ + L₁‖∇f‖^α
	L0, L1 Constant
	Convex Property
	Smooth Property // set to Is(false) when no finite L exists

	// Delta is f(x_0) − f* and R is ‖x_0 − x*‖. Left unknown, they follow from FStar and the
	// problem's Minimizer.
	Delta, R Constant
}

// allConstants completes the problem's constants with those that depend on the start.
func (p *Problem) allConstants() (Constants, error) {
	c := p.Constants
	if !c.Delta.Known && c.FStar.Known {
		var atStart Scalars
		if err := p.Evaluator(1, nil).Values(&atStart, blockOf(p.Start, 1)); err != nil {
			return c, err
		}
		c.Delta = c.FStar
		c.Delta.Value = math.Max(0, atStart[0]-c.FStar.Value)
	}
	if !c.R.Known && p.Minimizer != nil {
		c.R = Known(floats.Distance(p.Start, p.Minimizer, 2))
	}
	return c, nil
}

// Ceil rounds a batch size up, forgiving rounding error so that (√10)² gives 10 and not 11.
func Ceil(y float64) float64 {
	if y == FullBatch {
		return y
	}
	return math.Ceil(y * (1 - 1e-12))
}
