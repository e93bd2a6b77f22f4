package editor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"driftscope/internal/render/text"
	"driftscope/presets"
	"driftscope/presets/catalogue"
	"driftscope/tui/internal/list"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/scene"
)

// ProblemName is the key that chooses the problem.
const ProblemName = "problem.name"

const detailLines = 4

// synonyms are what people call a setting, by its key within a lane or else in full.
var synonyms = map[string][]string{
	"method":        {"optimizer", "optimiser", "algorithm"},
	"schedule":      {"scheduler"},
	"step":          StepSynonyms,
	"batch":         {"batch size", "bs", "minibatch"},
	"iterations":    {"iters", "steps", "updates", "length"},
	"trials":        {"runs", "repeats", "seeds"},
	"noise.name":    {"noise"},
	"problem.name":  {"problem", "objective"},
	"problem.f":     {"formula", "function"},
	"problem.data":  {"dataset"},
	"problem.dim":   {"dimension"},
	"problem.start": {"x0"},
}

// StepSynonyms are what people call the step.
var StepSynonyms = []string{"lr", "learning rate", "step size", "stepsize"}

// Fields lists the settings in force at the cursor, in the order of use: first what can change in mid-run.
func Fields(s *scene.Scene) []presets.Field { return withDraft(s, nil) }

func withDraft(s *scene.Scene, draft []presets.Assignment) (rows []presets.Field) {
	running := s.Frame.Built.Fields(s.K())
	for _, group := range []string{fmt.Sprint("lane.", s.Selected+1), "noise", "", "problem", "rates", "view", "figure"} {
		fields := running
		if group == "problem" && draft != nil {
			if drafted, err := s.Settings().With(draft...); err == nil {
				fields = drafted.Fields()
			}
		}
		for _, f := range fields {
			if f.Group == group {
				rows = append(rows, f)
			}
		}
	}
	return rows
}

func ofLane(f presets.Field) bool { return strings.HasPrefix(f.Group, "lane.") }

// Item is a setting as a row of a list, which has yet to be told what choosing it does. Its first alias is its key.
func Item(f presets.Field) list.Item {
	item := list.Item{
		Group: cmp.Or(strings.Replace(f.Group, ".", " ", 1), "run"), Name: f.Name, About: f.Help,
		Value: cmp.Or(f.Value.String(), text.Unknown), Muted: f.IsDefault,
		Aliases: append([]string{f.Key}, synonyms[f.Key]...), TakesArgument: true,
	}
	if ofLane(f) {
		item.Aliases = append(item.Aliases, synonyms[f.Name]...)
	}
	switch f.Role {
	case catalogue.RoleStep:
		item.Keywords = strings.Join(StepSynonyms, " ")
	case catalogue.RoleMix:
		item.Keywords = "momentum"
	default:
	}
	return item
}

// A source is what the rows were made from.
type source struct {
	built    *presets.Built
	settings *presets.Scenario
	lane     int
	draft    string
}

// field is the chosen setting, or zero if none passes the filter.
func (e *Editor) field() presets.Field {
	if item := e.Chosen(); item != nil {
		return e.fields[slices.IndexFunc(e.fields, func(f presets.Field) bool { return f.Key == item.Aliases[0] })]
	}
	return presets.Field{}
}

func (e *Editor) choose(key string) bool {
	return e.Select(func(item *list.Item) bool { return item.Aliases[0] == key })
}

// refresh brings the list up to date.
func (e *Editor) refresh() {
	s := e.scene
	if now := (source{s.Frame.Built, s.Settings(), s.Selected, fmt.Sprint(e.draft)}); now != e.fieldsOf {
		e.fieldsOf = now
		e.relist()
	}
	e.Caption, e.Field, e.DetailLines = e.field().Key+", "+e.effect(), "", detailLines
	if e.failure != "" {
		e.DetailLines *= 2
	}
	switch {
	case e.typing && e.fresh && e.input.Value() != "":
		e.Field = s.Theme.Selected.Render(s.Say(e.input.Value()))
	case e.typing:
		e.Field = e.input.View()
	}
}

// relist makes the rows anew, and stays on the chosen one.
func (e *Editor) relist() {
	chosen := e.field()
	e.fields = withDraft(e.scene, e.draft)
	items := make([]list.Item, len(e.fields))
	for i, f := range e.fields {
		items[i] = Item(f)
		items[i].Details = e.details
		items[i].Choose = func(typed string) tea.Cmd { e.Change(f.Key, typed); return nil }
	}
	e.SetItems(items)
	if ofLane(chosen) {
		chosen.Key = fmt.Sprintf("lane.%d.%s", e.scene.Selected+1, chosen.Name)
	}
	if chosen.Key != "" && !e.choose(chosen.Key) {
		e.typing = false // an event took the setting away
	}
}

// RequiredBy is the key without which the named problem cannot be built, if there is one.
func RequiredBy(problem string) string {
	for _, entry := range catalogue.Problems().Entries() {
		for _, p := range entry.Parameters {
			if p.Required && strings.EqualFold(entry.Name, problem) {
				return "problem." + p.Name
			}
		}
	}
	return ""
}

// effect says when a change to the chosen setting is felt.
func (e *Editor) effect() string {
	switch f := e.field(); {
	case e.draft != nil && f.Group == "problem":
		return "not applied yet"
	case f.Restarts:
		return "restarts the run"
	case !presets.IsEventKey(f.Key):
		return "leaves the run as it is"
	case e.scene.InPast():
		return "forks the run at " + text.Int(e.scene.K())
	case e.scene.Frame.K >= e.scene.Frame.Last:
		return "runs it again"
	}
	return "changes in mid-run"
}

func (e *Editor) details(width int) []string {
	s, th, f := e.scene, e.scene.Theme, e.field()
	paragraph := func(ink text.Ink, words string) []string { return panel.Paragraph(ink, s.Say(words), width) }
	switch {
	case e.failure != "":
		return paragraph(th.Bad, e.failure)
	case e.waiting && s.Frame.Building != "":
		return paragraph(th.Muted, s.Frame.Building+"…")
	}
	about, takes := f.Help, f.Range()
	if !f.Required {
		takes += "; default: " + f.DefaultText()
	}
	if f.Kind == catalogue.KindName && !f.List {
		named := f.Value.String()
		if e.typing {
			named, takes = e.input.Value(), cmp.Or(strings.Join(e.matching(), ", "), "no name begins so")
		}
		about = cmp.Or(e.summary(f, named), about)
	}
	return append(paragraph("", about), paragraph(th.Muted, takes)...)
}

// summary describes the catalogue's entry that a field names, if it names one.
func (e *Editor) summary(f presets.Field, name string) string {
	catalogues := map[string][]catalogue.Entry{
		"method": e.scene.Settings().Methods(), "schedule": catalogue.Schedules().Entries(), "noise.name": catalogue.Noises().Entries(), ProblemName: catalogue.Problems().Entries(),
	}
	for _, entry := range slices.Concat(catalogues[f.Name], catalogues[f.Key]) {
		if entry.Name == name {
			return name + ": " + entry.Summary
		}
	}
	return ""
}
