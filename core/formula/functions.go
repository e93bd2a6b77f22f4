package formula

import (
	"math"

	"driftscope/core/vec"
)

// function is an operation on one to three numbers a, b and c.
type function struct {
	// slopes has a formula for the derivative in each argument, where y is the function's value.
	// At a kink it gives the mean of the two sides, so that kinks which cancel leave no trace.
	slopes []string
	// kernel computes it for blocks, unless slow is set.
	kernel vec.Op
	slow   bool
	// library computes it for single numbers, and for blocks too if it is slow.
	library  func(a, b float64) float64
	commutes bool
}

func (f *function) arity() int { return len(f.slopes) }

func (f *function) of(a, b, c float64) float64 {
	if f.library != nil {
		return f.library(a, b)
	}
	return f.kernel.Of(a, b, c)
}

func exact(kernel vec.Op, slopes ...string) *function {
	return &function{slopes: slopes, kernel: kernel}
}

func symmetric(kernel vec.Op, slopes ...string) *function {
	return &function{slopes: slopes, kernel: kernel, commutes: true}
}

// elementary has a kernel that may differ from the library in the last bit. Constants and
// schedules use the library, on whose bits saved scenarios depend.
func elementary(kernel vec.Op, library func(float64) float64, slope string) *function {
	f := slowUnary(library, slope)
	f.kernel, f.slow = kernel, false
	return f
}

func slowUnary(library func(float64) float64, slope string) *function {
	return slow(func(a, _ float64) float64 { return library(a) }, slope)
}

// forgiving takes a number within a few last bits of a whole one for that one, so that ceil(125^(1/3)) is 5.
func forgiving(round func(float64) float64) func(float64) float64 {
	const lastBits, largest = 0x1p-50, 0x1p30
	return func(a float64) float64 {
		if whole := math.Round(a); math.Abs(a-whole) <= lastBits*math.Abs(whole) && math.Abs(whole) < largest {
			return whole
		}
		return round(a)
	}
}

func slow(library func(a, b float64) float64, slopes ...string) *function {
	return &function{slopes: slopes, library: library, slow: true}
}

var (
	broadcast = exact(vec.Copy, "1")
	frozen    = exact(vec.Copy, "0") // a, as a constant of the gradient
	plus      = symmetric(vec.Add, "1", "1")
	minus     = exact(vec.Sub, "1", "-1")
	times     = symmetric(vec.Mul, "b", "a")
	divide    = exact(vec.Div, "1/b", "-y/b")
	// timesOrZero is the chain rule's product. A zero wins over an infinity, which gives
	// sqrt(x^2 + y^2) the subgradient 0 at the origin, and keeps a branch not taken out of a slope.
	timesOrZero = symmetric(vec.MulOrZero, "b", "a")
	choice      = exact(vec.Select, "0", "a != 0", "a == 0")

	less        = exact(vec.Less, "0", "0")
	lessOrEqual = exact(vec.LessOrEqual, "0", "0")
	equal       = symmetric(vec.Equal, "0", "0")
	notEqual    = symmetric(vec.NotEqual, "0", "0")

	squareRoot = exact(vec.Sqrt, "0.5/y")
	absolute   = exact(vec.Abs, "sign(a)")
	power      = slow(pow, "b == 0 ? 0 : b*a^(b - 1)", "y == 0 ? 0 : y*log(a)")
	smaller    = exact(vec.Min, "(1 - sign(a - b))/2", "(1 + sign(a - b))/2")
	larger     = exact(vec.Max, "(1 + sign(a - b))/2", "(1 - sign(a - b))/2")

	exponential      = elementary(vec.Exp, math.Exp, "y")
	logarithm        = elementary(vec.Log, math.Log, "1/a")
	logOfOnePlus     = elementary(vec.Log1p, math.Log1p, "1/(1 + a)")
	logistic         = elementary(vec.Sigmoid, sigmoid, "y*sigmoid(-a)")
	softPlus         = elementary(vec.Softplus, softplus, "sigmoid(a)")
	hyperbolicCosine = slowUnary(math.Cosh, "sinh(a)")

	// modulo has the sign of the divisor, so that x[(i-2)%d + 1] wraps around.
	modulo = slow(func(a, b float64) float64 { return a - float64(b*math.Floor(a/b)) }, "1", "-floor(a/b)")
)

var operators = map[string]*function{
	"+": plus, "-": minus, "*": times, "/": divide, "%": modulo, "^": power, "**": power,
	"<": less, "<=": lessOrEqual, "==": equal, "!=": notEqual,
}

var constants = map[string]float64{"pi": math.Pi, "π": math.Pi, "e": math.E, "inf": math.Inf(1), "Inf": math.Inf(1)}

// pow is math.Pow, and for a whole exponent, as in beta^k, makes the same products without its
// rescaling. The bits differ only in a result that is subnormal.
func pow(a, b float64) float64 {
	if !(b >= 1 && b < 1<<31 && b == math.Trunc(b)) {
		return math.Pow(a, b)
	}
	result := 1.0
	for n := uint32(b); n > 0; n, a = n>>1, a*a {
		result *= [2]float64{1, a}[n&1] // a branch here would be mispredicted half the time
	}
	return result
}

func sigmoid(a float64) float64 { return 1 / (1 + math.Exp(-a)) }

func softplus(a float64) float64 { return max(a, 0) + math.Log1p(math.Exp(-math.Abs(a))) }

var functions = map[string]*function{
	"sqrt":  squareRoot,
	"cbrt":  slowUnary(math.Cbrt, "1/(3*y*y)"),
	"exp":   exponential,
	"expm1": slowUnary(math.Expm1, "exp(a)"),
	"log":   logarithm,
	"log2":  slowUnary(math.Log2, "1/(a*log(2))"),
	"log10": slowUnary(math.Log10, "1/(a*log(10))"),
	"log1p": logOfOnePlus,

	"sin":  elementary(vec.Sin, math.Sin, "cos(a)"),
	"cos":  elementary(vec.Cos, math.Cos, "-sin(a)"),
	"tan":  slowUnary(math.Tan, "1 + y*y"),
	"asin": slowUnary(math.Asin, "1/sqrt(1 - a*a)"),
	"acos": slowUnary(math.Acos, "-1/sqrt(1 - a*a)"),
	"atan": slowUnary(math.Atan, "1/(1 + a*a)"),

	"sinh":  slowUnary(math.Sinh, "cosh(a)"),
	"cosh":  hyperbolicCosine,
	"tanh":  elementary(vec.Tanh, math.Tanh, "4*sigmoid(2*a)*sigmoid(-2*a)"), // 1 − y² cancels in the tails
	"asinh": slowUnary(math.Asinh, "1/hypot(a, 1)"),
	"acosh": slowUnary(math.Acosh, "1/sqrt(a*a - 1)"),
	"atanh": slowUnary(math.Atanh, "1/(1 - a*a)"),

	"erf":      slowUnary(math.Erf, "2/sqrt(pi)*exp(-a*a)"),
	"sigmoid":  logistic,
	"softplus": softPlus,
	"abs":      absolute,
	"sign":     exact(vec.Sign, "0"),
	"floor":    slowUnary(forgiving(math.Floor), "0"),
	"ceil":     slowUnary(forgiving(math.Ceil), "0"),
	"round":    slowUnary(math.Round, "0"),

	"pow":   power,
	"mod":   modulo,
	"min":   smaller,
	"max":   larger,
	"hypot": slow(math.Hypot, "y == 0 ? 0 : a/y", "y == 0 ? 0 : b/y"),
	"atan2": slow(math.Atan2, "b/(a*a + b*b)", "-a/(a*a + b*b)"),
}

// synonyms are the names that NumPy, MATLAB and papers have for our functions.
var synonyms = map[string]string{
	"ln": "log", "power": "pow", "fabs": "abs", "absolute": "abs", "maximum": "max", "minimum": "min",
	"arcsin": "asin", "arccos": "acos", "arctan": "atan", "arctan2": "atan2",
	"arcsinh": "asinh", "arccosh": "acosh", "arctanh": "atanh", "length": "len", "numel": "len",
	"expit": "sigmoid", "amax": "max", "amin": "min", "sgn": "sign", "inner": "dot", "vdot": "dot",
}
