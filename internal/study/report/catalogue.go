package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// Kinds are the parts of the catalogue that WriteCatalogue can list.
var Kinds = []string{"presets", "methods", "schedules", "noises", "problems"}

var entriesOfKind = map[string]func() []catalogue.Entry{
	"methods":   func() []catalogue.Entry { return catalogue.Methods().Entries() },
	"schedules": func() []catalogue.Entry { return catalogue.Schedules().Entries() },
	"noises":    func() []catalogue.Entry { return catalogue.Noises().Entries() },
	"problems":  func() []catalogue.Entry { return catalogue.Problems().Entries() },
}

// WriteCatalogue lists one kind of entry in full or, if kind is "", every entry in a line.
func WriteCatalogue(w io.Writer, style Style, kind string) error {
	p, typed := NewPage(style), kind
	if kind = strings.ToLower(strings.TrimSpace(kind)); slices.Contains(Kinds, kind+"s") {
		kind += "s"
	}
	switch entries, hasEntries := entriesOfKind[kind]; {
	case kind == "":
		for _, kind := range Kinds {
			overview(p, kind)
		}
		p.Gap()
		p.Paragraph(Faint, "Name a kind, as in 'list methods', for formulas, parameters and defaults.")
	case kind == "presets":
		overview(p, kind)
	case hasEntries:
		for _, e := range entries() {
			describe(p, e)
		}
		if kind == "methods" {
			p.Heading("Every lane", "also takes these; the two scales need a schedule")
			parameters(p, catalogue.LaneParameters(true))
		}
	default:
		return &presets.Error{Cause: fmt.Sprintf("there is no list of %q; choose from %s", typed, strings.Join(Kinds, ", "))}
	}
	return p.Write(w)
}

func overview(p *Page, kind string) {
	var rows [][]string
	if entries, ok := entriesOfKind[kind]; ok {
		for _, e := range entries() {
			rows = append(rows, []string{p.Ink(Cyan, e.Name), e.Summary})
		}
	} else {
		for _, s := range presets.Presets() {
			rows = append(rows, []string{p.Ink(Cyan, s.Name()), s.Description()})
		}
	}
	p.Heading(strings.ToUpper(kind[:1])+kind[1:], "")
	p.Table([]Column{{}, {Wrap: true}}, rows)
}

func describe(p *Page, e catalogue.Entry) {
	p.Heading(e.Name, e.Summary)
	p.Hanging(margin, "", e.Formula)
	if e.Source != "" {
		p.Hanging(margin+p.Ink(Faint, "source:")+" ", "", e.Source)
	}
	if e.Schedule != "" {
		p.Hanging(margin+p.Ink(Faint, "usual schedule:")+" ", "", e.Usual())
	}
	parameters(p, e.Parameters)
}

func parameters(p *Page, list []catalogue.Parameter) {
	var rows [][]string
	for _, q := range list {
		rows = append(rows, []string{p.Ink(Cyan, q.Name), fmt.Sprintf("%s; %s. Default: %s", q.Help, q.Range(), q.DefaultText())})
	}
	p.Table([]Column{{}, {Wrap: true}}, rows)
}
