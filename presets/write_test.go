package presets

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"driftscope/core/seeded"
	"driftscope/presets/catalogue"
)

// describe spells out every setting, independently of the writer.
func describe(s *Scenario) string {
	var b strings.Builder
	for _, f := range s.Fields() {
		if f.Kind != catalogue.KindPath {
			fmt.Fprintf(&b, "%s: %s\n", f.Key, exactly(f.Value))
		}
	}
	for _, e := range s.events {
		fmt.Fprintf(&b, "%d %q %v %s\n", e.At, e.Say, e.Pause, exactly(e.View.Spread))
		e.View.Spread = catalogue.Value{}
		fmt.Fprintln(&b, e.View)
		for _, a := range e.Set {
			fmt.Fprintf(&b, "  %s: %s\n", a.Key, exactly(a.Value))
		}
	}
	return b.String()
}

func exactly(v catalogue.Value) string {
	number, isNumber := v.Number()
	truth, isBool := v.Bool()
	words, isText := v.Text()
	items, isList := v.List()
	text := fmt.Sprintf("%v %b %v %q", []bool{isNumber, isBool, isText, isList}, number, truth, words)
	for _, item := range items {
		text += " " + exactly(item)
	}
	return text
}

func checkRoundTrip(t fataler, s *Scenario) {
	t.Helper()
	written := s.TOML("")
	read, err := Parse("saved", bytes.NewReader(written))
	if err != nil {
		t.Fatal(err, "\n", string(written))
	}
	if describe(read) != describe(s) {
		t.Fatal("wrote\n", describe(s), "as\n", string(written), "and read\n", describe(read))
	}
}

// drawValue draws a value of the parameter's kind, which may yet be out of range.
func drawValue(t *rapid.T, p catalogue.Parameter) catalogue.Value {
	switch choice := rapid.IntRange(0, 9).Draw(t, "choice"); {
	case choice == 9:
		return catalogue.Value{}
	case len(p.Choices) > 0 && (p.Kind == catalogue.KindName || choice == 8):
		return Text(rapid.SampledFrom(p.Choices).Draw(t, "name"))
	case p.List && choice == 7:
		return catalogue.List(drawValue(t, p), drawValue(t, p))
	case p.Kind == catalogue.KindFlag:
		return catalogue.Bool(choice%2 == 0)
	case p.Kind == catalogue.KindWhole:
		return catalogue.Number(float64(rapid.Int64Range(0, int64(p.Bounds.High)).Draw(t, "whole")))
	case p.Kind == catalogue.KindNumber && p.Bounds == catalogue.Interval{}:
		return catalogue.Number(rapid.Float64().Draw(t, "number"))
	case p.Kind == catalogue.KindNumber:
		return catalogue.Number(rapid.Float64Range(p.Bounds.Low, min(p.Bounds.High, math.MaxFloat64)).Draw(t, "number"))
	}
	return Text(rapid.OneOf(rapid.String(), rapid.Just("default")).Draw(t, "text"))
}

func drawAssignment(t *rapid.T, s *Scenario, wanted func(key string) bool) Assignment {
	fields := slices.DeleteFunc(s.Fields(), func(f Field) bool { return !wanted(f.Key) })
	f := fields[rapid.IntRange(0, 1000).Draw(t, "field")%len(fields)]
	return Assignment{Key: f.Key, Value: drawValue(t, f.Parameter)}
}

// drawScenario makes random changes to a preset, and keeps those that are valid.
func drawScenario(t *rapid.T) *Scenario {
	s := rapid.SampledFrom(Presets()).Draw(t, "preset")
	for range 20 {
		if next, err := s.With(drawAssignment(t, s, func(string) bool { return true })); err == nil {
			s = next
		}
	}
	for range 10 {
		e := Event{At: rapid.IntRange(0, s.Iterations()).Draw(t, "at"), Say: rapid.String().Draw(t, "say"), Pause: rapid.Bool().Draw(t, "pause")}
		for range rapid.IntRange(0, 5).Draw(t, "keys") {
			e.Set = append(e.Set, drawAssignment(t, s.At(e.At), IsEventKey))
		}
		if next, err := s.WithEvents(append(s.Events(), e)...); err == nil {
			s = next
		}
	}
	return s
}

func TestWritingAndReadingChangesNothing(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) { checkRoundTrip(t, drawScenario(t)) })
}

func TestDiffLeadsFromOneMomentToAnother(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		s := drawScenario(t)
		first, last := s.At(-1), s.At(s.Iterations())
		last.settings.View = first.settings.View
		for _, pair := range [][2]*Scenario{{first, last}, {last, first}} {
			set := Diff(pair[0], pair[1])
			if got := (&Scenario{settings: must(pair[0].settings.After(set))(t)}); describe(got) != describe(pair[1]) {
				t.Fatalf("%v gives\n%s\nwant\n%s", set, got.TOML(""), pair[1].TOML(""))
			}
		}
	})
}

func TestNumbersAreWrittenAsPeopleTypeThem(t *testing.T) {
	for _, want := range []string{"0", "0.001", "2e-4", "-2.5", "10000", "1e6", "1234567", "1e100", "0.30000000000000004"} {
		if got := catalogue.ParseValue(want).String(); got != want {
			t.Errorf("%s is written as %s", want, got)
		}
	}
}

func TestWhateverCanBeSavedLoads(t *testing.T) {
	s := must(Preset("cubic"))(t)
	events := make([]Event, maxEvents)
	for i := range events {
		events[i] = Event{At: i, Say: strings.Repeat("A caption. ", 10), Set: []Assignment{{Key: "noise.g", Value: catalogue.Number(1 + float64(i)/7)}}}
	}
	full := must(s.WithEvents(events...))(t)
	if read := must(Parse("saved", bytes.NewReader(full.TOML(""))))(t); len(read.events) != maxEvents {
		t.Errorf("read %d events", len(read.events))
	}
	for i := range events {
		events[i].Say = strings.Repeat("A caption. ", 90)
	}
	if _, err := s.WithEvents(events...); err == nil || !strings.Contains(err.Error(), "when saved") {
		t.Errorf("events too long to load again gave %v", err)
	}
}
