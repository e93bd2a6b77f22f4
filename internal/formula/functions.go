package formula

import "math"

// function is an operation on one or two numbers. slopes returns its partial
// derivatives, given the arguments and the value y; it is nil for a function
// that is constant between its jumps. At a kink the slope is one of the
// subgradients.
type function struct {
	arity  int
	value  func(a, b float64) float64
	slopes func(a, b, y float64) (da, db float64)
}

func unary(value func(float64) float64, slope func(a, y float64) float64) *function {
	f := &function{arity: 1, value: func(a, _ float64) float64 { return value(a) }}
	if slope != nil {
		f.slopes = func(a, _, y float64) (float64, float64) { return slope(a, y), 0 }
	}
	return f
}

func predicate(holds func(a, b float64) bool) *function {
	return &function{arity: 2, value: func(a, b float64) float64 { return indicator(holds(a, b)) }}
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func sign(a float64) float64 { return indicator(a > 0) - indicator(a < 0) }

func sigmoid(a float64) float64 { return 1 / (1 + math.Exp(-a)) }

func softplus(a float64) float64 { return max(a, 0) + math.Log1p(math.Exp(-math.Abs(a))) }

// powerSlope is the derivative of a^b in a.
func powerSlope(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return b * math.Pow(a, b-1)
}

var (
	logarithm = unary(math.Log, func(a, _ float64) float64 { return 1 / a })

	power = &function{2, math.Pow, func(a, b, y float64) (float64, float64) {
		if y == 0 {
			return powerSlope(a, b), 0
		}
		return powerSlope(a, b), y * math.Log(a)
	}}
	fixedPower = &function{2, math.Pow, func(a, b, _ float64) (float64, float64) { return powerSlope(a, b), 0 }}

	// modulo has the sign of the divisor, so that x[(i-2)%d + 1] wraps around.
	modulo = &function{
		2,
		func(a, b float64) float64 { return a - b*math.Floor(a/b) },
		func(a, b, _ float64) (float64, float64) { return 1, -math.Floor(a / b) },
	}

	both   = predicate(func(a, b float64) bool { return a != 0 && b != 0 })
	either = predicate(func(a, b float64) bool { return a != 0 || b != 0 })
	equal  = predicate(func(a, b float64) bool { return a == b })

	// gate is b where a holds and 0 elsewhere, even if b is not a number there.
	gate = &function{
		2,
		func(a, b float64) float64 {
			if a == 0 {
				return 0
			}
			return b
		},
		func(a, _, _ float64) (float64, float64) { return 0, indicator(a != 0) },
	}
)

// operators holds the binary operators that have no opcode of their own.
var operators = map[string]*function{
	"%":  modulo,
	"<":  predicate(func(a, b float64) bool { return a < b }),
	"<=": predicate(func(a, b float64) bool { return a <= b }),
	">":  predicate(func(a, b float64) bool { return a > b }),
	">=": predicate(func(a, b float64) bool { return a >= b }),
	"!=": predicate(func(a, b float64) bool { return a != b }),
	"==": equal,
	"&&": both, "and": both,
	"||": either, "or": either,
}

var constants = map[string]float64{"pi": math.Pi, "π": math.Pi, "e": math.E}

var functions = map[string]*function{
	"sqrt":  unary(math.Sqrt, func(_, y float64) float64 { return 0.5 / y }),
	"cbrt":  unary(math.Cbrt, func(_, y float64) float64 { return 1 / (3 * y * y) }),
	"exp":   unary(math.Exp, func(_, y float64) float64 { return y }),
	"expm1": unary(math.Expm1, func(a, _ float64) float64 { return math.Exp(a) }),
	"log":   logarithm,
	"ln":    logarithm,
	"log2":  unary(math.Log2, func(a, _ float64) float64 { return 1 / (a * math.Ln2) }),
	"log10": unary(math.Log10, func(a, _ float64) float64 { return 1 / (a * math.Ln10) }),
	"log1p": unary(math.Log1p, func(a, _ float64) float64 { return 1 / (1 + a) }),

	"sin":  unary(math.Sin, func(a, _ float64) float64 { return math.Cos(a) }),
	"cos":  unary(math.Cos, func(a, _ float64) float64 { return -math.Sin(a) }),
	"tan":  unary(math.Tan, func(_, y float64) float64 { return 1 + y*y }),
	"asin": unary(math.Asin, func(a, _ float64) float64 { return 1 / math.Sqrt(1-a*a) }),
	"acos": unary(math.Acos, func(a, _ float64) float64 { return -1 / math.Sqrt(1-a*a) }),
	"atan": unary(math.Atan, func(a, _ float64) float64 { return 1 / (1 + a*a) }),

	"sinh":  unary(math.Sinh, func(a, _ float64) float64 { return math.Cosh(a) }),
	"cosh":  unary(math.Cosh, func(a, _ float64) float64 { return math.Sinh(a) }),
	"tanh":  unary(math.Tanh, func(a, _ float64) float64 { c := math.Cosh(a); return 1 / (c * c) }),
	"asinh": unary(math.Asinh, func(a, _ float64) float64 { return 1 / math.Hypot(a, 1) }),
	"acosh": unary(math.Acosh, func(a, _ float64) float64 { return 1 / math.Sqrt(a*a-1) }),
	"atanh": unary(math.Atanh, func(a, _ float64) float64 { return 1 / (1 - a*a) }),

	"erf":      unary(math.Erf, func(a, _ float64) float64 { return 2 / math.SqrtPi * math.Exp(-a*a) }),
	"sigmoid":  unary(sigmoid, func(a, y float64) float64 { return y * sigmoid(-a) }),
	"softplus": unary(softplus, func(a, _ float64) float64 { return sigmoid(a) }),
	"relu":     unary(func(a float64) float64 { return max(a, 0) }, func(a, _ float64) float64 { return indicator(a > 0) }),
	"abs":      unary(math.Abs, func(a, _ float64) float64 { return sign(a) }),
	"sign":     unary(sign, nil),
	"floor":    unary(math.Floor, nil),
	"ceil":     unary(math.Ceil, nil),
	"round":    unary(math.Round, nil),

	"pow": power,
	"mod": modulo,
	"min": {2, math.Min, func(a, b, _ float64) (float64, float64) { return indicator(a <= b), indicator(a > b) }},
	"max": {2, math.Max, func(a, b, _ float64) (float64, float64) { return indicator(a >= b), indicator(a < b) }},
	"hypot": {2, math.Hypot, func(a, b, y float64) (float64, float64) {
		if y == 0 {
			return 0, 0
		}
		return a / y, b / y
	}},
	"atan2": {2, math.Atan2, func(a, b, _ float64) (float64, float64) { return b / (a*a + b*b), -a / (a*a + b*b) }},
}
