package worker

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// eventLog puts the events into words as they fire.
type eventLog struct {
	scenario *presets.Scenario
	events   []presets.Event
	marks    []Mark
	states   []eventState      // one for each mark
	settings *presets.Scenario // in force, views included; nil when out of date
}

// eventState is how things stand after an event.
type eventState struct {
	settings   *presets.Scenario
	stage      int
	noiseSince int
	sets       int // how many keys the event set
}

// forget drops the events from iteration k on.
func (l *eventLog) forget(k int) {
	if i := slices.IndexFunc(l.marks, func(m Mark) bool { return m.K >= k }); i >= 0 {
		l.marks, l.states = slices.Clip(l.marks[:i]), l.states[:i]
	}
	l.settings = nil
}

func (l *eventLog) latest() eventState {
	if len(l.states) == 0 {
		return eventState{settings: l.scenario.At(-1)}
	}
	return l.states[len(l.states)-1]
}

// catchUp logs the events up to and including k.
func (l *eventLog) catchUp(scenario *presets.Scenario, stages []*core.Stage, k int) {
	if scenario != l.scenario {
		l.scenario, l.events = scenario, scenario.Events()
		for i, m := range l.marks { // a caption or a view may have been added in the past
			if i == len(l.events) || m.K != l.events[i].At || m.Say != l.events[i].Say || l.states[i].sets != len(l.events[i].Set) {
				l.marks, l.states = slices.Clip(l.marks[:i]), l.states[:i]
				break
			}
		}
	}
	for _, e := range l.events[len(l.marks):] {
		if e.At > k {
			break
		}
		before := l.latest()
		after, mark := before, Mark{K: e.At, Say: e.Say, User: e.User, Pause: e.Pause}
		if after.sets = len(e.Set); after.sets > 0 {
			after.settings, _ = before.settings.With(e.Set...) // the build has checked it
			after.stage++
			words := noiseWords(before.settings, after.settings, e.Set)
			if words != "" {
				after.noiseSince = e.At
			}
			mark.Text = joinWords("; ", words, laneWords(before, after, stages, e))
		}
		l.marks, l.states, l.settings = append(l.marks, mark), append(l.states, after), nil
	}
	if l.settings == nil {
		l.settings = scenario.At(k)
	}
}

// inWords says what a set changes about settings that have no events.
func inWords(settings *presets.Built, set []presets.Assignment) (string, error) {
	changed, err := settings.WithEvents(presets.Event{Set: set})
	if err != nil {
		return "", err
	}
	var l eventLog
	l.catchUp(changed.Scenario, changed.Stages(), 0)
	return cmp.Or(l.marks[0].Text, "the same settings"), nil
}

func joinWords(separator string, words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), separator)
}

func noiseWords(before, after *presets.Scenario, set []presets.Assignment) string {
	old, name := before.Noise().Name, after.Noise()
	symbol := func(key string) string { // a key that is B or G itself gets the papers' capital
		letter := map[catalogue.Role]string{catalogue.RoleNoiseGrowth: "B", catalogue.RoleNoiseLevel: "G"}[roleOf(name.Parameters, key)]
		if strings.EqualFold(key, letter) {
			return letter
		}
		return key
	}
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
func laneWords(before, after eventState, stages []*core.Stage, e presets.Event) string {
	var lanes []string
	olds, fields := before.settings.Lanes(), after.settings.Fields()
	for i, lane := range after.settings.Lanes() {
		old, prefix := olds[i], fmt.Sprintf("lane.%d.", i+1)
		words := []string{transition("", old.Method, lane.Method), transition("schedule", old.Schedule, lane.Schedule)}
		if old.Method != lane.Method {
			words[1] = lane.Schedule
		}
		renamed := old.Method != lane.Method || old.Schedule != lane.Schedule
		scheduled := stages[after.stage].Lanes[i].Rates.At != nil
		for _, a := range e.Set {
			key, ok := strings.CutPrefix(a.Key, prefix)
			if !ok {
				continue
			}
			// A new name brings its own settings, of which only the batch is worth a word; stepWords tells of the step.
			showsInStep := scheduled && slices.ContainsFunc(fields, func(f presets.Field) bool { return f.Key == a.Key && f.Role == catalogue.RoleStep })
			if roleOf(catalogue.LaneParameters(true), key) == catalogue.RoleBatch || !renamed && !showsInStep {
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

func roleOf(parameters []catalogue.Parameter, name string) catalogue.Role {
	if i := slices.IndexFunc(parameters, func(p catalogue.Parameter) bool { return p.Name == name }); i >= 0 {
		return parameters[i].Role
	}
	return 0
}

func stepWords(before, after *core.Course, k int) string {
	step := func(c *core.Course) string {
		if c.Rates.At == nil {
			return "its own"
		}
		step, _ := c.RatesAt(k)
		return brief(catalogue.Number(step))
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

func brief(v catalogue.Value) string {
	if x, ok := v.Number(); ok && x != math.Trunc(x) {
		return strings.Replace(fmt.Sprintf("%.3g", x), "e-0", "e-", 1)
	}
	return cmp.Or(v.String(), "default")
}
