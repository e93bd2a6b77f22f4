package presets

import (
	"slices"
	"strconv"
	"strings"

	"driftscope/core"
)

// This file lists the keys of each table of a scenario. Those that depend on a
// name come from the catalogue.

var runParameters = []Parameter{
	textParameter("title", KindText, "", "a heading for the run"),
	textParameter("description", KindText, "", "one sentence about the run"),
	wholeParameter("iterations", 10_000, between(1, core.MaxIterations), "N, the number of updates"),
	wholeParameter("trials", 1, between(1, core.MaxTrials), "runs of each lane, which differ in their noise alone"),
	wholeParameter("seed", 1, between(0, maxWhole), "decides the noise; the problem has a seed of its own"),
	wholeParameter("budget", 0, between(1, maxWhole), "oracle calls that each lane may spend").derivedFrom("none"),
}

var ratesParameters = []Parameter{
	wholeParameter("horizons", 0, between(1, core.MaxIterations), "the values of N to run").orList().derivedFrom("chosen from iterations"),
	nameParameter("metrics", "", metricNames(), "the summary metrics to fit slopes to").orList().derivedFrom("that of each lane's theorem"),
}

var viewParameters = []Parameter{
	nameParameter("charts", "", []string{
		"grad_norm", "drift", "gap", "batch", "step", "estimator_error", "noise_level", "variance", "guarantee", "landscape",
	}, "the charts to show").orList().derivedFrom("grad_norm, drift"),
	nameParameter("x_axis", "iterations", []string{"iterations", "calls"}, "what the x axis counts"),
	nameParameter("x_scale", "", []string{"linear", "log"}, "the scale of the x axis").derivedFrom("each chart's usual one"),
	nameParameter("y_scale", "", []string{"linear", "log"}, "the scale of the y axis").derivedFrom("each chart's usual one"),
	nameParameter("statistic", "mean", []string{"mean", "median"}, "how trials are combined into one line"),
	flagParameter("spread", false, "show the selected lane's spread over trials").derivedFrom("the explorer's usual"),
	numberParameter("seconds", 20, span{high: 86_400, openLow: true}, "how long the run takes in the explorer"),
}

var eventParameters = []Parameter{
	wholeParameter("at", 0, between(0, maxWhole), "the iteration before whose update the event applies").mandatory(),
	textParameter("say", KindText, "", "a caption"),
	flagParameter("pause", false, "the explorer waits for a key"),
}

var (
	methodParameter   = nameParameter("method", "", names(methodCatalogue), "the optimizer").mandatory()
	scheduleParameter = nameParameter("schedule", "", names(scheduleCatalogue), "the rule for step, mix and first batch").
				derivedFrom("the method's usual one")
	noiseParameter   = nameParameter("name", "none", names(noiseCatalogue), "what is added to the gradient")
	problemParameter = nameParameter("name", "", names(problemCatalogue), "the objective").mandatory()

	stepScale = numberParameter("step_scale", 1, positive, `multiplies the step; "auto" fits the first step to the problem`).orWord(autoWord)
	mixScale  = numberParameter("mix_scale", 1, positive, "multiplies the mix, which is capped at 1")
	batchSize = wholeParameter("batch", 1, between(1, core.MaxBatch), `samples in a batch; "dynamic" holds its variance at target_variance`).
			orWord(dynamicWord)
	targetVariance = numberParameter("target_variance", 1, positive, "the variance that a dynamic batch aims at")

	// laneParameters are those of every lane, unless its method has its own version.
	laneParameters = []Parameter{
		batchSize, targetVariance,
		flagParameter("carry", false, "keep the estimate v when the estimator changes in mid-run"),
		textParameter("label", KindText, "", "the lane's name in tables and legends").derivedFrom("the method, and what tells it from its twins"),
	}
)

func metricNames() []string {
	var names []string
	for _, m := range core.SummaryMetrics() {
		names = append(names, m.String())
	}
	return names
}

func fixedSection(prefix string, parameters []Parameter) section {
	return section{prefix: prefix, parameters: func(table) []Parameter { return parameters }}
}

var (
	runSection   = fixedSection("", runParameters)
	ratesSection = fixedSection("rates.", ratesParameters)
	viewSection  = fixedSection("view.", viewParameters)
	eventSection = fixedSection("event.", eventParameters)
)

var problemSection = section{
	prefix: "problem.",
	names:  []string{"name"},
	parameters: func(t table) []Parameter {
		return slices.Concat([]Parameter{problemParameter}, problemOf(t).Parameters, constantParameters)
	},
	// Constants describe one objective, and would be false of the next.
	renamed: func(_, next table, _ []Assignment) table {
		return next.keep(func(a Assignment) bool { return !strings.HasPrefix(a.Key, constantsPrefix) })
	},
	stranger: func(t table, key string) string {
		why := belongsTo("problem", t.get("name").text, key, Problems())
		if _, ok := findParameter(constantParameters, constantsPrefix+key); ok {
			why = "constants are declared under [problem.constants], as problem.constants." + key
		}
		return why
	},
}

var noiseSection = section{
	prefix: "noise.",
	names:  []string{"name"},
	parameters: func(t table) []Parameter {
		return slices.Concat([]Parameter{noiseParameter}, noiseOf(t).Parameters)
	},
	stranger: func(t table, key string) string { return belongsTo("noise", noiseOf(t).Name, key, Noises()) },
}

// laneSection gives the rules for the lane with this index, from 0.
func laneSection(index int) section {
	return section{
		prefix:     "lane." + strconv.Itoa(index+1) + ".",
		names:      []string{"method", "schedule"},
		parameters: parametersOfLane,
		renamed:    keepSchedule,
		stranger:   strangerToLane,
	}
}

func parametersOfLane(t table) []Parameter {
	m := methodOf(t)
	parameters := make([]Parameter, 0, 16)
	parameters = append(append(parameters, methodParameter), m.Parameters...)
	if m.Schedule != "" {
		parameters = append(append(parameters, scheduleParameter), scheduleOf(t).Parameters...)
		parameters = append(parameters, stepScale, mixScale)
	}
	for _, p := range laneParameters {
		if _, own := findParameter(m.Parameters, p.Name); !own {
			parameters = append(parameters, p)
		}
	}
	if !t.has("schedule") {
		for i, p := range parameters {
			if usual := m.usual.get(p.Name); !usual.IsZero() {
				parameters[i].Default = usual
			}
		}
	}
	return parameters
}

// keepSchedule spells out the schedule that a lane had from its old method,
// since a change of method must change nothing else.
func keepSchedule(old, next table, set []Assignment) table {
	before, after := methodOf(old), methodOf(next)
	if before.Schedule == "" || after.Schedule == "" || old.has("schedule") ||
		slices.ContainsFunc(set, func(a Assignment) bool { return a.Key == "schedule" }) {
		return next
	}
	if before.Schedule == after.Schedule {
		return next.withDefaults(before.usual)
	}
	return next.with("schedule", Text(before.Schedule)).withDefaults(before.usual)
}

func strangerToLane(t table, key string) string {
	m := methodOf(t)
	bySchedule := belongsTo("schedule", scheduleOf(t).Name, key, Schedules())
	switch {
	case m.Schedule == "" && (bySchedule != "" || key == "schedule" || key == mixScale.Name):
		return m.Name + " sets its own step and mix, and takes no schedule; it takes " + strings.Join(parameterNames(m.Parameters), ", ")
	case bySchedule != "" && (key == "step" || key == "mix"):
		return "the schedule " + scheduleOf(t).Name + " sets the " + key + "; use " + key + `_scale, or schedule = "constant"`
	case bySchedule != "":
		return bySchedule
	}
	return belongsTo("method", m.Name, key, Methods())
}
