package rule

import (
	_ "embed" // for Shipped
	"slices"
	"strings"
	"sync"
	"unicode"

	"driftscope/core"
	"driftscope/core/method/typed"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/literal"
)

// Shipped is the TOML of the catalogue's methods that are typed rules.
//
//go:embed shipped.toml
var Shipped string

// meanings say of the shipped rules' parameters what a table cannot.
var meanings = map[string]struct {
	bounds catalogue.Interval
	help   string
}{
	"momentum":      {catalogue.BelowOne, "how much of m an update keeps"},
	"beta1":         {catalogue.BelowOne, "how much of m an update keeps"},
	"beta2":         {catalogue.BelowOne, "how much of u an update keeps"},
	"epsilon":       {catalogue.Positive, "keeps the divisor above 0"},
	"weight_decay":  {catalogue.NonNegative, "pulls x towards 0, apart from the gradient"},
	"initial":       {catalogue.NonNegative, "the first value of the sum of squares"},
	"reach":         {catalogue.Positive, "the first move's length, over 1 + ‖x0‖"},
	"rho":           {catalogue.NonNegative, "how far uphill the gradient is taken"},
	"p":             {catalogue.Interval{High: 1.0 / 3, OpenLow: true, OpenHigh: true}, "the power of Σ‖v‖² by which the step falls"},
	"gamma":         {catalogue.NonNegative, "the share of the correction; 0 is none, and 1 is STORM's"},
	"c":             {catalogue.Positive, "divides Polyak's step"},
	"f_low":         {catalogue.Interval{}, "a lower bound on the loss of a batch"},
	"period":        {catalogue.Between(1, core.MaxIterations), "updates from one refresh to the next"},
	"refresh_batch": {catalogue.Between(1, core.MaxBatch), "samples in a refresh"},
}

// ShippedMethod is the entry of a shipped rule, with the ranges and the help of its parameters. The rule
// is compiled when it first runs, since every command would wait for all of them.
func (t Table) ShippedMethod(name string) catalogue.Method {
	words := strings.FieldsFunc(t.statements(), func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
	m := t.entry(name, slices.Contains(words, "step"), slices.Contains(words, "mix"), sync.OnceValue(func() *typed.Compiled {
		compiled, err := t.typed().Compile()
		if err != nil {
			panic(err)
		}
		return compiled
	}))
	for i := range m.Parameters {
		p := &m.Parameters[i]
		if p.Bounds, p.Help = meanings[p.Name].bounds, meanings[p.Name].help; p.Bounds.Low == 1 {
			p.Kind = catalogue.KindWhole
		}
		if p.Name == "f_low" { // above f*, Polyak's step would stop short
			p.Default, p.Derived = catalogue.Value{}, "0, or f* if that is known to be less"
			p.Fit = func(s catalogue.Scales) float64 { return min(0, s.FStar.Value) }
		}
		if p.Name == "refresh_batch" { // only an exact refresh lets the variance vanish
			p.Sampled, p.Derived = catalogue.Text(literal.Full), `"full" under sampling, or else `+p.Default.String()
		}
	}
	switch m.Name {
	case "dog", "ada-storm": // having no step to choose is their point
		m.Step = func(catalogue.Scales, catalogue.Arguments) float64 { return 1 }
	case "mars": // its clip hides its speed, which is Adam's
		m.Step = catalogue.Methods().Find("adam").Step
	case "sps": // Polyak's step is at least 1/L, and one that is capped at 2/L can still cycle
		m.Step = func(s catalogue.Scales, _ catalogue.Arguments) float64 { return 3 * s.DescentStep() }
	}
	m.Formula = withoutProx(m.Formula)
	return m
}

// Unconstrained is a rule of the catalogue as it reads where prox does nothing.
func (t Table) Unconstrained() Table {
	plain := slices.Clone(t)
	for i, a := range plain {
		if a.Key == "move" {
			plain[i].Value = catalogue.Text(withoutProx(a.Value.String()))
		}
	}
	return plain
}

// withoutProx turns the prox(z, t) of a text, if it has one, into z.
func withoutProx(text string) string {
	before, rest, _ := strings.Cut(text, "prox(")
	depth, comma := 0, 0
	for at, r := range rest {
		switch {
		case r == '(':
			depth++
		case r == ',' && depth == 0:
			comma = at
		case r == ')' && depth == 0:
			return before + rest[:comma] + rest[at+1:]
		case r == ')':
			depth--
		}
	}
	return text
}
