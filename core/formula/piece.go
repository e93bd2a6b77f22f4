package formula

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"

	"driftscope/core/spelling"
)

// Piece is a part of a rule that runs as one program.
type Piece int

// The pieces. Their numbers go into those of the random streams, on which saved scenarios depend.
const (
	Estimate Piece = iota
	Move
	FirstValues
	pieceCount
)

// variable is what a rule keeps from one piece to the next.
type variable struct {
	name   string
	slot   int
	vector bool
}

// translation turns the pieces of a rule into graphs.
type translation struct {
	rule             *Rule
	binding          *Binding // nil while the rule is only checked
	pieces           [pieceCount]*piece
	variables        []variable
	slots            int
	widened          []string // state that was taken for a scalar and is given a vector
	constants        []string // those that are named
	proxByCoordinate bool
}

type piece struct {
	*compiler
	*translation
	which   Piece
	names   map[string]*node // each one's present value
	outputs []output
	pending []string // the state whose first value is being compiled
	asking
}

func (r *Rule) translate(binding *Binding) *translation {
	t := &translation{rule: r, binding: binding, slots: ruleSlots}
	for _, name := range r.stateNames() {
		t.newVariable(name, r.vectors[name])
	}
	state := slices.Clone(t.variables)
	first := t.newPiece(FirstValues, "first", r.text.First)
	first.assign(r.firstStatements)
	first.keep(variable{"v", slotEstimate, true}, first.names["v"])
	for _, v := range state {
		first.keep(v, first.firstValue(v))
	}
	t.newPiece(Move, "move", r.text.Move).run(r.move, state, "x")
	t.newPiece(Estimate, "estimate", r.text.Estimate).run(r.estimate, state, "v")
	t.shareDraws()
	return t
}

func (t *translation) err() error {
	return cmp.Or(t.pieces[FirstValues].compiler.err, t.pieces[Move].compiler.err, t.pieces[Estimate].compiler.err)
}

func (t *translation) newSlot() int {
	t.slots++
	return t.slots - 1
}

func (t *translation) newVariable(name string, vector bool) variable {
	t.variables = append(t.variables, variable{name, t.newSlot(), vector})
	return t.variables[len(t.variables)-1]
}

// reads reports whether any result depends on an input.
func (t *translation) reads(row int) bool {
	return slices.ContainsFunc(t.pieces[:], func(p *piece) bool { return slices.Contains(p.used(), p.number(slotInputs, row)) })
}

func (t *translation) newPiece(which Piece, name, source string) *piece {
	c := newCompiler(newGraph(), source)
	p := &piece{compiler: c, translation: t, which: which}
	t.pieces[which] = p
	p.names = map[string]*node{
		"x": c.vector(slotX), "x0": c.vector(slotStart), "v": c.vector(slotEstimate),
		"k": c.number(slotInputs, rowK), "N": c.number(slotInputs, rowN), "d": c.number(slotInputs, rowDim),
		"step": c.number(slotInputs, rowStep), "mix": c.number(slotInputs, rowMix),
	}
	p.names["T"] = c.apply(plus, p.names["N"], c.constant(1))
	c.addVectorFunctions(p.names["d"])
	for i, name := range t.rule.text.Parameters {
		p.names[name] = c.number(slotParameters, i)
		if t.binding != nil && !slices.Contains(t.binding.Varying, name) {
			p.names[name] = c.constant(t.binding.Parameters[i])
		}
	}
	for name := range t.rule.first {
		delete(p.names, name)
	}
	if t.rule.assigns("d") {
		delete(p.names, "d") // it names a temporary, throughout the rule
	}
	c.piece, c.lookup = name, p.name
	c.reserved = func(name string) bool { return p.names[name] != nil || slices.Contains(givenNames, name) }
	p.addOracle()
	p.addExtras()
	return p
}

func (p *piece) read(v variable) *node {
	if v.vector {
		return p.vector(v.slot)
	}
	return p.number(v.slot, 0)
}

// keep makes value the variable's once the piece has run.
func (p *piece) keep(v variable, value *node) {
	switch {
	case value == p.read(v):
	case v.vector:
		p.outputs = append(p.outputs, output{slot: v.slot, span: anyLength, value: p.asVector(value)})
	default:
		p.outputs = append(p.outputs, output{slot: v.slot, value: value})
	}
}

// set gives a name its next value.
func (p *piece) set(name string, value *node) *node {
	_, isState := p.rule.first[name]
	switch {
	case name == "x" || name == "v" || p.rule.vectors[name]:
		value = p.asVector(value)
	case isState && value.vector:
		p.widened = append(p.widened, name)
	}
	p.names[name] = value
	return value
}

// firstValue compiles it when it is first needed, so that state may start from other state.
func (p *piece) firstValue(v variable) *node {
	if value := p.names[v.name]; value != nil {
		return value
	}
	c, outer := p.compiler, *p.compiler
	c.source, c.piece, c.conditions, c.bindings = p.rule.text.State[v.name], "state."+v.name, nil, map[string]binding{}
	p.pending = append(p.pending, v.name)
	value := p.set(v.name, c.expression(p.rule.first[v.name]))
	p.pending = p.pending[:len(p.pending)-1]
	c.source, c.piece, c.conditions, c.bindings = outer.source, outer.piece, outer.conditions, outer.bindings
	return value
}

func (p *piece) assign(statements []statement) {
	for _, s := range statements {
		target := &ast.IdentifierNode{Value: s.name}
		target.SetLocation(locationAt(s.offset))
		if why := p.refusal(s.name); why != "" {
			p.fail(target, "%s", why)
		}
		value := p.expression(s.value)
		if s.operator != "" {
			value = p.operation(operators[s.operator], p.name(target), value)
		}
		p.set(s.name, value)
	}
}

// run compiles statements, which must assign the result.
func (p *piece) run(statements []statement, state []variable, result string) {
	for _, v := range state {
		p.names[v.name] = p.read(v)
	}
	p.assign(statements)
	if !assigns(statements, result) && p.compiler.err == nil {
		usual := map[string]string{"x": DefaultMove, "v": DefaultEstimate}[result]
		p.compiler.err = &Error{Piece: p.piece, Message: fmt.Sprintf("no statement sets %s; add one, such as %s", result, usual)}
	}
	for _, v := range append([]variable{{"x", slotX, true}, {"v", slotEstimate, true}}, state...) {
		p.keep(v, p.names[v.name])
	}
}

func (r *Rule) assigns(name string) bool {
	return assigns(r.firstStatements, name) || assigns(r.move, name) || assigns(r.estimate, name)
}

func assigns(statements []statement, name string) bool {
	return slices.ContainsFunc(statements, func(s statement) bool { return s.name == name })
}

// refusal says why a name cannot be assigned, or is empty. A temporary that hid a parameter or
// the step would look as if it lasted.
func (p *piece) refusal(name string) string {
	switch {
	case name == "x" && p.which == Estimate:
		return "an estimate cannot change x; do that in the move"
	case name == "x" && p.which == FirstValues:
		return "first cannot change x; set the problem's start"
	case name == "x", name == "v", name == "g" && p.which == Move:
		return ""
	case slices.Contains(p.rule.text.Parameters, name):
		return name + " is a parameter, and cannot be assigned; declare what changes in state, or choose another name"
	case slices.Contains(givenNames, name):
		return name + " is given to the rule, and cannot be assigned; choose another name"
	}
	if err := checkName(name, func(string) bool { return false }); err != nil {
		return err.Error()
	}
	return ""
}

func (p *piece) name(n *ast.IdentifierNode) *node {
	name := n.Value
	_, isState := p.rule.first[name]
	switch {
	case p.names[name] != nil:
		return p.names[name]
	case slices.Contains(p.pending, name):
		return p.fail(n, "the first value of %s depends on itself", name)
	case isState:
		return p.firstValue(p.variables[slices.Index(p.rule.stateNames(), name)])
	case name == "x_prev":
		p.names[name] = p.previous()
		return p.names[name]
	case name == "g" && p.which == Estimate:
		return p.gradient(n, p.vector(slotX))
	case name == "g_prev" && p.which == Estimate:
		return p.gradient(n, p.vector(slotPrevious))
	case name == "g" || name == "g_prev":
		return p.fail(n, "%s has a meaning only in the estimate; in the %s use v, which is g unless the estimate says otherwise, or grad(…)", name, p.noun())
	case p.which == Estimate && assigns(p.rule.move, name):
		p.names[name] = p.fromMove(name)
		return p.names[name]
	}
	if p.rule.assigns(name) {
		return p.fail(n, "unknown name %q: it is read before it is assigned; to keep it from one update to the next, add %[1]s = 0 to state", name)
	}
	if common := cmp.Or(p.problemName(name), p.commonName(n)); common != nil {
		return common
	}
	known := slices.Concat(slices.Collect(maps.Keys(p.names)), p.rule.stateNames(), []string{"x_prev", "i"}, ConstantNames)
	if p.which == Estimate {
		known = append(known, "g", "g_prev")
	}
	slices.Sort(known)
	switch {
	case slices.Contains(stepNames, name):
		return p.fail(n, "unknown name %q; write step for the lane's step, or declare it under parameters", name)
	case utf8.RuneCountInString(name) == 1: // every other letter is as near
		return p.fail(n, "unknown name %q; declare it under parameters or state, or choose from %s", name, strings.Join(slices.Compact(known), ", "))
	}
	return p.fail(n, "unknown name %q; %s", name, spelling.Suggest(name, slices.Compact(known)))
}

// stepNames are what papers and libraries call the step.
var stepNames = []string{"η", "γ", "α", "eta", "gamma", "lr", "learning_rate", "stepsize", "step_size"}

// problemName compiles i or a constant, and gives nil for any other name.
func (p *piece) problemName(name string) *node {
	at := slices.Index(ConstantNames, name)
	switch {
	case name == "i":
		return p.vector(slotIndex)
	case at < 0:
		return nil
	}
	p.constants = append(p.constants, name)
	if p.binding == nil {
		return p.number(slotParameters, MaxNames+at)
	}
	return p.constant(p.binding.constant(name))
}

func (p *piece) noun() string {
	if p.which == FirstValues {
		return "first values"
	}
	return p.piece
}

// previous is x_prev. The engine has it for the estimate. For the move it is state, which starts as x.
func (p *piece) previous() *node {
	switch p.which {
	case Estimate:
		return p.vector(slotPrevious)
	case FirstValues:
		return p.vector(slotX)
	default:
		v, first := p.newVariable("x_prev", true), p.pieces[FirstValues]
		first.keep(v, first.vector(slotX))
		p.keep(v, p.vector(slotX))
		return p.read(v)
	}
}

// fromMove carries a temporary of the move into the estimate.
func (p *piece) fromMove(name string) *node {
	move := p.pieces[Move]
	v := p.newVariable(name, move.names[name].vector)
	move.keep(v, move.names[name])
	return p.read(v)
}

// used lists the nodes on which the results depend.
func (p *piece) used() []*node {
	roots := make([]*node, len(p.outputs))
	for i, o := range p.outputs {
		roots[i] = o.value
	}
	return reachable(roots...)
}
