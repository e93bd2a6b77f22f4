package rule

import (
	_ "embed" // for Shipped

	"driftscope/core"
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
	"period":        {catalogue.Between(1, core.MaxIterations), "updates from one refresh to the next"},
	"refresh_batch": {catalogue.Between(1, core.MaxBatch), "samples in a refresh"},
}

// Describe gives the entry of a shipped rule the ranges and the help of its parameters.
func Describe(m catalogue.Method) catalogue.Method {
	for i := range m.Parameters {
		p := &m.Parameters[i]
		if p.Bounds, p.Help = meanings[p.Name].bounds, meanings[p.Name].help; p.Bounds.Low == 1 {
			p.Kind = catalogue.KindWhole
		}
		if p.Name == "refresh_batch" { // only an exact refresh lets the variance vanish
			p.Sampled, p.Derived = catalogue.Text(literal.Full), `"full" under sampling, or else `+p.Default.String()
		}
	}
	if m.Name == "dog" { // having no step to choose is its point
		m.Step = func(catalogue.Scales, catalogue.Arguments) float64 { return 1 }
	}
	return m
}
