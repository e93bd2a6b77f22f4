package schema

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/core/spelling"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/literal"
)

// MetricParameters are the keys of a [metric.NAME] table.
var MetricParameters = []Parameter{
	{Name: "value", Kind: catalogue.KindFormula, Derived: "what the problem measures under this name", Help: "a formula that gives one number"},
	{Name: "label", Kind: catalogue.KindText, Derived: "its name", Help: "for axes and tables; mathematics goes between dollars"},
	{Name: "better", Kind: catalogue.KindName, Choices: []string{"lower", "higher"}, Derived: "lower", Help: "which way ranks first"},
}

const maxMetrics = 32

var metricName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,39}$`)

// Metrics is the section of all the [metric.NAME] tables, whose short keys are NAME.value and the like.
var Metrics = Section{
	Prefix: "metric.",
	Parameters: func(t Table) (parameters []Parameter) {
		for _, name := range MetricsIn(t) {
			for _, p := range MetricParameters {
				p.Name = name + "." + p.Name
				parameters = append(parameters, p)
			}
		}
		return parameters
	},
	admit: func(t Table, key string) (Parameter, error) {
		name, short, dotted := strings.Cut(key, ".")
		p, known := Find(MetricParameters, short)
		switch {
		case !dotted:
			return p, errors.New("a metric's keys go in a table with its name, as in [metric.distance]")
		case !known:
			return p, errors.New("unknown key; " + spelling.Suggest(short, Names(MetricParameters)))
		case len(MetricsIn(t)) >= maxMetrics:
			return p, fmt.Errorf("a scenario may have %d metrics of its own", maxMetrics)
		}
		p.Name = key
		return p, CheckMetricName(name)
	},
}

// otherColumns stand beside the metrics in a CSV file.
var otherColumns = []string{"lane", "label", "trial", "iteration", "diverged", core.CallsToTarget}

// CheckMetricName refuses a name that could not stand in a key, or that a built-in metric has.
func CheckMetricName(name string) error {
	_, builtIn := core.BuiltIn().Named(name)
	switch {
	case !metricName.MatchString(name):
		return fmt.Errorf("a metric's name is up to 40 letters, digits and underscores, not %s", literal.Cite(name))
	case builtIn || slices.Contains(charts, name) || strings.HasPrefix(name, "tail_") || slices.Contains(otherColumns, name):
		return fmt.Errorf("%s is the name of something built in; call the metric otherwise", name)
	}
	return nil
}

// MetricsIn lists the names in the section of [Metrics], in the order written.
func MetricsIn(t Table) (names []string) {
	for _, a := range t {
		if name, _, _ := strings.Cut(a.Key, "."); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Target is the section of [target], whose one key is a metric's name.
var Target = Section{
	Prefix: "target.",
	Parameters: func(t Table) (parameters []Parameter) {
		for _, a := range t {
			parameters = append(parameters, targetParameter(a.Key))
		}
		return parameters
	},
	admit: func(t Table, key string) (Parameter, error) {
		if len(t) > 0 {
			return Parameter{}, fmt.Errorf("a run has one target, and this one has %s; target.%[1]s = default removes that", t[0].Key)
		}
		return targetParameter(key), nil
	},
}

func targetParameter(metric string) Parameter {
	return Parameter{Name: metric, Kind: catalogue.KindNumber, Help: "the level at which " + core.CallsToTarget + " is taken"}
}
