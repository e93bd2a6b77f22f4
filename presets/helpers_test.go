package presets

import (
	"slices"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/presets/catalogue"
)

// sharedBuilder lets the tests build each problem once.
var sharedBuilder Builder

// fataler is what testing.T and rapid.T have in common.
type fataler interface {
	Helper()
	Fatal(args ...any)
}

func must[T any](value T, err error) func(fataler) T {
	return func(t fataler) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func parseText(source string) (*Scenario, error) {
	return Parse("test.toml", strings.NewReader(source))
}

func assignments(t fataler, typed ...string) []Assignment {
	t.Helper()
	set := make([]Assignment, len(typed))
	for i := range typed {
		set[i] = must(ParseAssignment(typed[i]))(t)
	}
	return set
}

func with(t fataler, s *Scenario, typed ...string) *Scenario {
	t.Helper()
	return must(s.With(assignments(t, typed...)...))(t)
}

func build(t *testing.T, s *Scenario) *Built {
	t.Helper()
	return must(sharedBuilder.Build(t.Context(), s, nil))(t)
}

func stages(t *testing.T, b *Built) []*core.Stage {
	t.Helper()
	return must(b.Plan.Stages())(t)
}

func simulate(t *testing.T, b *Built) *core.Run {
	t.Helper()
	return must(core.Simulate(t.Context(), b.Plan, core.Options{}))(t)
}

// A swapKey gives the set of an event at k, and a remark.
type swapKey func(b *Built, k int) ([]Assignment, string)

func notch(swap Swap) swapKey {
	return func(b *Built, k int) ([]Assignment, string) { return b.Swap(swap, 0, k) }
}

// choosing goes to the nearest entry of a menu that can run.
func choosing(menu Menu, direction int) swapKey {
	return func(b *Built, k int) (set []Assignment, remark string) {
		now := b.Scenario.At(k)
		entries := map[Menu][]catalogue.Entry{MethodMenu: now.Methods(), ScheduleMenu: catalogue.Schedules().Entries(), NoiseMenu: catalogue.Noises().Entries()}[menu]
		present := map[Menu]string{MethodMenu: now.Lanes()[0].Method, ScheduleMenu: now.Lanes()[0].Schedule, NoiseMenu: now.Noise().Name}[menu]
		n, from := len(entries), slices.IndexFunc(entries, func(e catalogue.Entry) bool { return e.Name == present })
		for step := 1; step < n; step++ {
			var choices []Choice
			choices, remark = b.Choices(menu, 0, k, entries[(from+direction*step+n)%n].Name)
			if len(choices) > 0 && choices[0].Refusal == "" {
				return choices[0].Set, ""
			} else if len(choices) > 0 {
				remark = choices[0].Refusal
			}
		}
		return nil, remark
	}
}

var (
	nextMethod, previousMethod     = choosing(MethodMenu, 1), choosing(MethodMenu, -1)
	nextSchedule, previousSchedule = choosing(ScheduleMenu, 1), choosing(ScheduleMenu, -1)
	nextNoise, previousNoise       = choosing(NoiseMenu, 1), choosing(NoiseMenu, -1)
)

// press makes a key's event at k, for the first lane.
func press(t *testing.T, b *Built, pressed swapKey, k int) (*Built, string) {
	t.Helper()
	set, remark := pressed(b, k)
	if len(set) == 0 {
		return b, remark
	}
	return must(b.WithEvents(append(b.Scenario.Events(), Event{At: k, Set: set, User: true})...))(t), remark
}

// builtIn lists the problems that need nothing of the user's.
func builtIn() []catalogue.Entry {
	return slices.DeleteFunc(catalogue.Problems().Entries(), func(e catalogue.Entry) bool {
		return slices.ContainsFunc(e.Parameters, func(p catalogue.Parameter) bool { return p.Required || p.Kind == catalogue.KindFormula })
	})
}
