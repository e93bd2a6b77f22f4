// Package rule turns a [method.NAME] table into an entry of the catalogue, and writes it back.
package rule

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/core/formula"
	"driftscope/core/method/typed"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/literal"
)

// The prefixes of the keys in a rule's two inner tables.
const (
	ParametersPrefix = "parameters."
	StatePrefix      = "state."
)

// A Table is the settings of a [method.NAME] table, in the order written, with dotted keys.
type Table []catalogue.Assignment

func (t Table) text(key string) string {
	if i := slices.IndexFunc(t, func(a catalogue.Assignment) bool { return a.Key == key }); i >= 0 {
		return t[i].Value.String()
	}
	return ""
}

func (t Table) piece(key, usual string) string { return cmp.Or(strings.TrimSpace(t.text(key)), usual) }

// Copy is the rule as a start for another: with both pieces spelled out, these values as its
// defaults, and no summary or source.
func (t Table) Copy(values catalogue.Arguments) Table {
	copied := Table{
		{Key: "move", Value: catalogue.Text(cmp.Or(t.text("move"), formula.DefaultMove))},
		{Key: "estimate", Value: catalogue.Text(cmp.Or(t.text("estimate"), formula.DefaultEstimate))},
	}
	for _, a := range t {
		if name, isParameter := strings.CutPrefix(a.Key, ParametersPrefix); isParameter && values.Has(name) {
			a.Value = values(name)
		}
		if !slices.Contains([]string{"summary", "source", "move", "estimate"}, a.Key) {
			copied = append(copied, a)
		}
	}
	return copied
}

// inner lists one of the inner tables, under its short keys.
func (t Table) inner(prefix string) (settings []catalogue.Assignment) {
	for _, a := range t {
		if short, ok := strings.CutPrefix(a.Key, prefix); ok {
			settings = append(settings, catalogue.Assignment{Key: short, Value: a.Value})
		}
	}
	return settings
}

// Method compiles a rule. An error is a [catalogue.KeyError].
func (t Table) Method(name string) (catalogue.Method, error) {
	if t.Library() != "" {
		return t.libraryMethod(name)
	}
	for _, a := range t.inner(ParametersPrefix) {
		if isLaneKey(a.Key) {
			return catalogue.Method{}, catalogue.Blame(ParametersPrefix+a.Key, errors.New("every lane has a key of this name; call the parameter something else"))
		}
	}
	compiled, err := t.typed().Compile()
	if fault, ok := errors.AsType[*typed.Error](err); ok {
		return catalogue.Method{}, catalogue.Blame(fault.Piece, placed{fault})
	} else if err != nil {
		return catalogue.Method{}, catalogue.Blame("move", err)
	}
	return t.entry(name, compiled.ReadsStep(), compiled.ReadsMix(), func() *typed.Compiled { return compiled }), nil
}

func (t Table) typed() typed.Rule {
	text := typed.Rule{
		State: map[string]string{}, Move: t.text("move"), Estimate: t.text("estimate"),
		First: t.text("first"), FirstBatch: t.text("first_batch"),
	}
	for _, a := range t.inner(StatePrefix) {
		text.State[a.Key] = a.Value.String()
	}
	for _, a := range t.inner(ParametersPrefix) {
		text.Parameters = append(text.Parameters, a.Key)
	}
	return text
}

// entry describes a rule that compiles.
func (t Table) entry(name string, readsStep, readsMix bool, compiled func() *typed.Compiled) catalogue.Method {
	m := catalogue.Method{
		Entry: catalogue.Entry{
			Name: name, Summary: cmp.Or(t.text("summary"), "a typed rule"), Source: t.text("source"), Formula: t.statements(), Schedule: "constant",
		},
		Build:   func(a catalogue.Arguments) core.Method { return compiled().Method(name, a.Batch) },
		UsesMix: readsMix, IgnoresStep: !readsStep,
	}
	for i, a := range t.inner(ParametersPrefix) {
		p := Parameter(a.Key)
		if p.Default = a.Value.AtLine(0); i == 0 && p.Role == 0 {
			p.Role = catalogue.RoleMain
		}
		m.Parameters = append(m.Parameters, p)
	}
	if readsMix {
		m.Defaults = []catalogue.Assignment{{Key: "mix", Value: catalogue.Number(0.1)}}
	}
	fitStep(&m)
	return m
}

func isLaneKey(name string) bool {
	ofLane := slices.ContainsFunc(catalogue.LaneParameters(true), func(p catalogue.Parameter) bool { return p.Name == name })
	return name == "method" || name == "schedule" || ofLane && !slices.Contains(catalogue.YieldingKeys, name)
}

// Parameter describes a rule's parameter with this name. One that ends in _batch is a number of samples.
func Parameter(name string) catalogue.Parameter {
	p := catalogue.Parameter{Name: name, Kind: catalogue.KindNumber, MayVary: true, Help: "a parameter of the rule"}
	if strings.HasSuffix(name, "_batch") {
		p.Kind, p.Bounds, p.Choices, p.Role = catalogue.KindWhole, catalogue.Between(1, core.MaxBatch), []string{literal.Full}, catalogue.RoleBatch
	}
	return p
}

// placed words a fault for a message that already names its key.
type placed struct{ fault *typed.Error }

func (p placed) Unwrap() error { return p.fault }

func (p placed) Error() string {
	if p.fault.Line == 0 {
		return p.fault.Message
	}
	return fmt.Sprintf("line %d, column %d of the rule: %s", p.fault.Line, p.fault.Column, p.fault.Message)
}

// statements is the rule on one line, without its comments: the move, then the estimate.
func (t Table) statements() string {
	var all []string
	if first := t.piece("first", ""); first != "" {
		all = append(all, "at first "+strings.Join(strings.Fields(first), " "))
	}
	for line := range strings.Lines(t.piece("move", formula.DefaultMove) + "\n" + t.piece("estimate", formula.DefaultEstimate)) {
		if line, _, _ = strings.Cut(line, "#"); strings.TrimSpace(line) != "" {
			all = append(all, strings.TrimSpace(line))
		}
	}
	return strings.Join(all, ";  ")
}

// TOML writes the table with its header.
func (t Table) TOML(name string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "[method.%s]\n", key(name))
	for _, part := range []string{"summary", "source", Torch, Optax, ParametersPrefix, StatePrefix, "first_batch", "first", "move", "estimate"} {
		var inline []string
		for _, a := range t.inner(part) {
			if a.Key == "" {
				fmt.Fprintf(&b, "%s = %s\n", part, lines(a.Value.String()))
			} else if strings.HasSuffix(part, ".") {
				inline = append(inline, key(a.Key)+" = "+a.Value.TOML())
			}
		}
		if inline != nil {
			fmt.Fprintf(&b, "%s = { %s }\n", strings.TrimSuffix(part, "."), strings.Join(inline, ", "))
		}
	}
	return b.String()
}

var bareKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

func key(name string) string {
	if bareKey.MatchString(name) {
		return name
	}
	return literal.Quote(name)
}

// lines quotes a text, and keeps its line breaks.
func lines(text string) string {
	if !strings.Contains(text, "\n") {
		return literal.Quote(text)
	}
	each := strings.Split(text, "\n")
	for i, line := range each {
		quoted := literal.Quote(line)
		each[i] = quoted[1 : len(quoted)-1]
	}
	return `"""` + "\n" + strings.Join(each, "\n") + `"""`
}
