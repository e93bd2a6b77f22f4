package formula

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/expr-lang/expr/ast"
)

// Limits on a rule or a noise, which bound their memory.
const (
	MaxNames = 64 // parameters, and as many names of state
	MaxDraws = 16 // gradients and coins in one piece of a rule; random terms of a noise
)

// The rules of a method that leaves one out.
const (
	DefaultMove     = "x = x - step*v"
	DefaultEstimate = "v = g"
	// ProximalMove is the DefaultMove as it runs under a constraint too.
	ProximalMove = "x = prox(x - step*v, step)"
)

// RuleText is an update rule as it is typed.
type RuleText struct {
	Parameters     []string
	State          map[string]string // the formula of each first value
	Move, Estimate string
	First          string // statements that run before the first move
	FirstBatch     string // a formula in the parameters, N, T, batch and the constants, or empty
}

// The slots of rules. Those of variables and of the oracle's points and results follow.
const (
	slotEstimate = iota + slotX + 1
	slotStart
	slotPrevious
	slotInputs
	slotParameters // those that are no constants
	slotIndex      // i
	ruleSlots
)

// The rows of slotInputs. Those of the coins follow.
const (
	rowK = iota
	rowN
	rowDim
	rowStep
	rowMix
	rowCoins
)

// ConstantNames are those of the problem's and the noise's constants, which a rule may read.
var ConstantNames = []string{"L", "mu", "lambda", "alpha", "L0", "L1", "R", "Delta", "B", "G", "f_star"}

// Rule is a checked update rule. Its parameters get their values from [Rule.Bind], as constants,
// so that what depends on them alone costs nothing in an update.
type Rule struct {
	text                            RuleText
	first                           map[string]ast.Node
	firstStatements, move, estimate []statement
	firstBatchNames                 []string
	firstBatch                      *Function
	vectors                         map[string]bool // the state that is a vector

	// ReadsStep and ReadsMix say whether a result depends on the lane's step, and on its mix.
	ReadsStep, ReadsMix bool
	// Constants are the names that it needs of a [Binding]'s Constants.
	Constants []string
	// Proximal says that its updates depend on prox, and ProxByCoordinate that it gives prox a vector of lengths.
	Proximal, ProxByCoordinate bool
}

// CompileRule checks a rule. Its errors are of type [*Error].
func CompileRule(text RuleText) (*Rule, error) {
	r := &Rule{text: text, first: map[string]ast.Node{}, vectors: map[string]bool{}}
	r.text.Parameters, r.text.State = slices.Clone(text.Parameters), maps.Clone(text.State)
	if err := cmp.Or(r.checkNames(), r.parse()); err != nil {
		return nil, err
	}
	// State is a scalar until an assignment proves it a vector, which may prove others so.
	for {
		t := r.translate(nil)
		if err := t.err(); err != nil {
			return nil, err
		}
		if len(t.widened) == 0 {
			r.ReadsStep, r.ReadsMix = t.reads(rowStep), t.reads(rowMix)
			r.Constants = append(r.Constants, t.constants...)
			r.Proximal, r.ProxByCoordinate = t.pieces[Move].projects() || t.pieces[Estimate].projects(), t.proxByCoordinate
			return r, nil
		}
		for _, name := range t.widened {
			r.vectors[name] = true
		}
	}
}

// givenNames are those that a rule cannot use for its own ends. It may so use d, e and pi.
var givenNames = []string{"x", "x0", "x_prev", "v", "g", "g_prev", "k", "N", "T", "step", "mix"}

func (r *Rule) checkNames() error {
	taken := slices.Clone(givenNames)
	check := func(piece string, names []string) error {
		if len(names) > MaxNames {
			return &Error{Piece: piece, Message: fmt.Sprintf("a rule may have %d names here, and this one has %d", MaxNames, len(names))}
		}
		for _, name := range names {
			if err := checkName(name, func(name string) bool { return slices.Contains(taken, name) }); err != nil {
				return &Error{Piece: piece, Message: err.Error()}
			}
			taken = append(taken, name)
		}
		return nil
	}
	return cmp.Or(check("parameters", r.text.Parameters), check("state", r.stateNames()))
}

func (r *Rule) stateNames() []string { return slices.Sorted(maps.Keys(r.text.State)) }

func (r *Rule) parse() (err error) {
	if size := len(strings.Join(slices.Collect(maps.Values(r.text.State)), "")); size > MaxBytes {
		return &Error{Piece: "state", Message: fmt.Sprintf("the first values may have %d bytes in all, and these have %d", MaxBytes, size)}
	}
	for _, name := range r.stateNames() {
		if r.first[name], err = parse(r.text.State[name]); err != nil {
			return within("state."+name, err)
		}
	}
	if r.move, err = parsePiece(&r.text.Move, ProximalMove); err != nil {
		return within("move", err)
	}
	if r.estimate, err = parsePiece(&r.text.Estimate, DefaultEstimate); err != nil {
		return within("estimate", err)
	}
	if r.firstStatements, err = parseStatements(r.text.First); err != nil {
		return within("first", err)
	}
	return within("first_batch", r.parseFirstBatch())
}

func (r *Rule) parseFirstBatch() (err error) {
	if strings.TrimSpace(r.text.FirstBatch) == "" {
		return nil
	}
	r.firstBatchNames = slices.DeleteFunc(append([]string{"N", "T", "batch"}, ConstantNames...), func(name string) bool {
		return slices.Contains(r.text.Parameters, name)
	})
	r.firstBatch, err = Scalar(r.text.FirstBatch, slices.Concat(r.text.Parameters, r.firstBatchNames)...)
	for _, name := range r.firstBatchNames {
		if err == nil && r.firstBatch.Reads(name) {
			r.Constants = append(r.Constants, name)
		}
	}
	return err
}

// parsePiece puts the usual rule in the place of a blank one.
func parsePiece(source *string, usual string) ([]statement, error) {
	if strings.TrimSpace(*source) == "" {
		*source = usual
	}
	return parseStatements(*source)
}

func within(piece string, err error) error {
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.Piece = piece
	}
	return err
}

// Update is a rule whose parameters have values. Goroutines may share it, each with a [Runner].
type Update struct {
	// Vectors and Numbers count the state of each kind, with what the rule keeps unasked.
	Vectors, Numbers int
	// Memory says that the new v depends on the old.
	Memory bool
	// Plain says that the estimate is v = g and no more.
	Plain bool
	// Random says that the rule draws numbers or tosses coins.
	Random bool
	// FirstBatch is the size that the rule asks for, or 0.
	FirstBatch float64
	// Calls is the number of gradients that every update takes of the lane's batch, or 0 if updates
	// differ or take others.
	Calls int

	variables  []variable
	pieces     [pieceCount]compiledPiece
	slots      int
	readsIndex bool
	cost       func() cost
}

// A Binding is what a rule is compiled for.
type Binding struct {
	Parameters []float64 // in the order of their names
	// Varying are the parameters that take their values from each [Frame] instead.
	Varying   []string
	Constants map[string]float64
	// L1 is the weight of the penalty in prox, and Projects says that prox also has a set to keep to.
	L1       float64
	Projects bool
}

func (b *Binding) constant(name string) float64 {
	if value, known := b.Constants[name]; known {
		return value
	}
	return math.NaN()
}

// Bind compiles the rule.
func (r *Rule) Bind(b Binding) *Update {
	t := r.translate(&b)
	u := &Update{variables: t.variables, cost: sync.OnceValue(t.meanCost), Calls: t.fixedCalls()}
	for _, v := range t.variables {
		if v.vector {
			u.Vectors++
		} else {
			u.Numbers++
		}
	}
	for i, p := range t.pieces {
		u.pieces[i] = p.compile()
		u.Random = u.Random || p.coins+p.randoms > 0
		u.readsIndex = u.readsIndex || slices.Contains(p.used(), p.vector(slotIndex))
	}
	estimate := t.pieces[Estimate]
	u.slots, u.Memory = t.slots, slices.Contains(reachable(estimate.names["v"]), estimate.vector(slotEstimate))
	u.Plain = len(estimate.outputs) == 1 && estimate.isG(estimate.names["v"])
	if r.firstBatch != nil {
		values := slices.Clone(b.Parameters)
		for _, name := range r.firstBatchNames {
			values = append(values, b.constant(name))
		}
		u.FirstBatch = r.firstBatch.NewEvaluator().Value(values)
	}
	return u
}

// MeanCalls is what an update costs on average, in a lane with this batch. A branch that hangs on
// more than k and coins counts as taken.
func (u *Update) MeanCalls(batch float64, billed func(size float64) float64) float64 {
	c := u.cost()
	calls := c.batches * batch
	for _, f := range c.fresh {
		calls += f.share * billed(f.size)
	}
	return calls
}
