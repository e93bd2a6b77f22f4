package vec

import "math"

// Op is an operation of the formula compiler, on up to three numbers a, b and c.
type Op uint8

// The operations. A comparison gives 1 or 0. Those that join a product and a sum round twice, so
// that joining them changes no result.
const (
	Copy Op = iota
	Add
	Sub
	Mul
	Div
	MulAdd // a·b + c
	MulSub // a·b − c
	SubMul // c − a·b
	// MulOrZero is a·b, but 0 if either is 0, even if the other is infinite or not a number.
	MulOrZero
	Select // b if a is not 0, or else c
	Less
	LessOrEqual
	Equal
	NotEqual
	Min
	Max
	Abs
	Sign
	Sqrt
	Exp
	Log
	Log1p
	Sigmoid
	Softplus
	Sin
	Cos
	Tanh
	opCount
)

// Of is the operation on single numbers. It ignores those that it has no use for.
func (op Op) Of(a, b, c float64) float64 {
	switch op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case Div:
		return a / b
	case MulAdd:
		return float64(a*b) + c
	case MulSub:
		return float64(a*b) - c
	case SubMul:
		return c - float64(a*b)
	case MulOrZero:
		return choose(a != 0 && b != 0, a*b, 0)
	case Select:
		return choose(a != 0, b, c)
	case Less:
		return choose(a < b, 1, 0)
	case LessOrEqual:
		return choose(a <= b, 1, 0)
	case Equal:
		return choose(a == b, 1, 0)
	case NotEqual:
		return choose(a != b, 1, 0)
	case Min:
		return choose(a < b || math.IsNaN(a), a, b)
	case Max:
		return choose(a > b || math.IsNaN(a), a, b)
	case Abs:
		return math.Abs(a)
	case Sign:
		return choose(a > 0, 1, 0) - choose(a < 0, 1, 0)
	case Sqrt:
		return math.Sqrt(a)
	case Exp:
		return exp(a)
	case Log:
		return anyLog(a)
	case Log1p:
		return log1p(a)
	case Sigmoid:
		return 1 / (1 + exp(-a))
	case Softplus:
		return choose(a > 0, a, 0) + log1p(exp(-math.Abs(a)))
	case Sin:
		return quarterTurns(a, 0)
	case Cos:
		return quarterTurns(a, 1)
	case Tanh:
		return tanh(a)
	default:
		return a
	}
}

func choose(condition bool, a, b float64) float64 {
	if condition {
		return a
	}
	return b
}

// Apply sets out[i] = op.Of(a[i], b[i], c[i]). An argument is as long as out, and may be out; or
// else it is [Width] numbers, which repeat.
func (op Op) Apply(out, a, b, c []float64) {
	if n := len(out); len(a) != n && len(a) != Width || len(b) != n && len(b) != Width || len(c) != n && len(c) != Width {
		panic(errShape)
	}
	if done := opRows(op, out, a, b, c); done < len(out) {
		op.applyFrom(done, out, a, b, c)
	}
}

// applyFrom spells out the commonest operations, which a call for each number would slow threefold.
func (op Op) applyFrom(i int, out, a, b, c []float64) {
	p, q, r := IndexMask(a), IndexMask(b), IndexMask(c)
	switch op {
	case Add:
		for ; i < len(out); i++ {
			out[i] = a[i&p] + b[i&q]
		}
	case Sub:
		for ; i < len(out); i++ {
			out[i] = a[i&p] - b[i&q]
		}
	case Mul:
		for ; i < len(out); i++ {
			out[i] = a[i&p] * b[i&q]
		}
	case MulAdd:
		for ; i < len(out); i++ {
			out[i] = float64(a[i&p]*b[i&q]) + c[i&r]
		}
	case SubMul:
		for ; i < len(out); i++ {
			out[i] = c[i&r] - float64(a[i&p]*b[i&q])
		}
	default:
		for ; i < len(out); i++ {
			out[i] = op.Of(a[i&p], b[i&q], c[i&r])
		}
	}
}

// IndexMask is the m for which argument[i&m] goes with out[i] in [Op.Apply].
func IndexMask(argument []float64) int {
	if len(argument) == Width {
		return Width - 1
	}
	return -1
}
