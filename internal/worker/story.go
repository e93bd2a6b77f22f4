package worker

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/presets"
)

// story puts the events into words as they fire.
type story struct {
	scenario *presets.Scenario
	events   []presets.Event
	marks    []Mark
	chapters []chapter         // one for each mark
	settings *presets.Scenario // in force, views included; nil when out of date
}

// chapter is how things stand after an event.
type chapter struct {
	settings   *presets.Scenario
	stage      int
	noiseSince int
}

// forget drops what was told of the events from iteration k on.
func (t *story) forget(k int) {
	if i := slices.IndexFunc(t.marks, func(m Mark) bool { return m.K >= k }); i >= 0 {
		t.marks, t.chapters = slices.Clip(t.marks[:i]), t.chapters[:i]
	}
	t.settings = nil
}

func (t *story) latest() chapter {
	if len(t.chapters) == 0 {
		return chapter{settings: t.scenario.At(-1)}
	}
	return t.chapters[len(t.chapters)-1]
}

// catchUp tells the events up to and including k.
func (t *story) catchUp(scenario *presets.Scenario, stages []*core.Stage, k int) {
	if scenario != t.scenario {
		t.scenario, t.events = scenario, scenario.Events()
	}
	for _, e := range t.events[len(t.marks):] {
		if e.At > k {
			break
		}
		before := t.latest()
		after, mark := before, Mark{K: e.At, Say: e.Say, User: e.User, Pause: e.Pause}
		if len(e.Set) > 0 {
			after.settings, _ = before.settings.With(e.Set...) // the build has checked it
			after.stage++
			words := noiseWords(before.settings, after.settings, e.Set)
			if words != "" {
				after.noiseSince = e.At
			}
			mark.Text = joinWords("; ", words, laneWords(before, after, stages, e))
		}
		t.marks, t.chapters, t.settings = append(t.marks, mark), append(t.chapters, after), nil
	}
	if t.settings == nil {
		t.settings = scenario.At(k)
	}
}

// inWords says what a set changes about settings that have no events.
func inWords(settings *presets.Built, set []presets.Assignment) (string, error) {
	changed, err := settings.WithEvents(presets.Event{Set: set})
	if err != nil {
		return "", err
	}
	stages, err := changed.Plan.Stages()
	if err != nil {
		return "", err
	}
	var t story
	t.catchUp(changed.Scenario, stages, 0)
	return cmp.Or(t.marks[0].Text, "the same settings"), nil
}

func joinWords(separator string, words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), separator)
}

func noiseWords(before, after *presets.Scenario, set []presets.Assignment) string {
	old, name := before.Noise().Name, after.Noise()
	symbol := func(key string) string { return cmp.Or(map[string]string{"b": "B", "g": "G"}[key], key) }
	if old != name.Name {
		words := []string{"noise " + old + " → " + name.Name}
		for _, p := range name.Parameters {
			words = append(words, symbol(p.Name)+" "+brief(after.Get("noise."+p.Name)))
		}
		return joinWords(", ", words...)
	}
	var words []string
	for _, a := range set {
		if key, ok := strings.CutPrefix(a.Key, "noise."); ok {
			words = append(words, transition(symbol(key), brief(before.Get(a.Key)), brief(after.Get(a.Key))))
		}
	}
	return joinWords(", ", words...)
}

// laneWords names what was set, and each step that changed, whether it was set or followed.
func laneWords(before, after chapter, stages []*core.Stage, e presets.Event) string {
	var lanes []string
	olds := before.settings.Lanes()
	for i, lane := range after.settings.Lanes() {
		old, prefix := olds[i], fmt.Sprintf("lane.%d.", i+1)
		words := []string{transition("", old.Method, lane.Method), transition("schedule", old.Schedule, lane.Schedule)}
		if old.Method != lane.Method {
			words[1] = lane.Schedule
		}
		renamed := old.Method != lane.Method || old.Schedule != lane.Schedule
		for _, a := range e.Set {
			key, ok := strings.CutPrefix(a.Key, prefix)
			if ok && (key == "batch" || !renamed && key != "step" && key != "step_scale") {
				words = append(words, transition(key, brief(before.settings.Get(a.Key)), brief(after.settings.Get(a.Key))))
			}
		}
		words = append(words, stepWords(stages[before.stage].Lanes[i], stages[after.stage].Lanes[i], e.At))
		if text := joinWords(", ", words...); text != "" {
			lanes = append(lanes, fmt.Sprintf("lane %d: %s", i+1, text))
		}
	}
	return joinWords("; ", lanes...)
}

func stepWords(before, after *core.Course, k int) string {
	step := func(c *core.Course) string {
		if c.Rates.At == nil {
			return "its own"
		}
		step, _ := c.Rates.At(min(k, c.Conditions.N))
		return brief(presets.Number(step))
	}
	if before.Rates.At == nil && after.Rates.At == nil && before.Method.Name == after.Method.Name {
		return transition("step_scale", brief(presets.Number(before.StepScale)), brief(presets.Number(after.StepScale)))
	}
	return transition("step", step(before), step(after))
}

// transition is "name old → new", or nothing if they read the same.
func transition(name, from, to string) string {
	if from == to {
		return ""
	}
	return strings.TrimSpace(name + " " + from + " → " + to)
}

func brief(v presets.Value) string {
	if x, ok := v.Number(); ok && x != math.Trunc(x) {
		return strings.Replace(fmt.Sprintf("%.3g", x), "e-0", "e-", 1)
	}
	return cmp.Or(v.String(), "default")
}
