package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"driftscope/core/spelling"
	"driftscope/presets/catalogue"
)

// SearchPrefix begins the keys of a lane's `search` table, which tells the automatic tuner what to vary.
const SearchPrefix = "search."

// SearchFlag is `search` when it is no table.
var SearchFlag = Parameter{
	Name: "search", Kind: catalogue.KindFlag, Default: catalogue.Bool(true),
	Help: "false keeps tune --auto from the lane; a table such as { step = [1e-4, 1] } names the keys and ranges to search",
}

// IsSearch reports whether a parameter of a lane is one of its search. Such a one decides no run.
func IsSearch(p Parameter) bool {
	return p.Name == SearchFlag.Name && p.Kind == SearchFlag.Kind || strings.HasPrefix(p.Name, SearchPrefix)
}

// withSearch adds to a lane's parameters those of its search: the flag, and the keys that the table has.
func withSearch(parameters []Parameter, t Table) []Parameter {
	if _, hidden := Find(parameters, SearchFlag.Name); hidden {
		return parameters
	}
	parameters = append(parameters, SearchFlag)
	for _, a := range t {
		if !strings.HasPrefix(a.Key, SearchPrefix) {
			continue
		}
		if p, err := searchParameter(parameters, a.Key); err == nil {
			parameters = append(parameters, p)
		}
	}
	return parameters
}

// searchParameter describes search.NAME, which takes a list of what NAME takes. Any lane may search
// its step and its mix, which a schedule's scales then reach.
func searchParameter(ofLane []Parameter, key string) (Parameter, error) {
	searchable := slices.DeleteFunc(slices.Clone(ofLane), func(p Parameter) bool {
		isText := p.Kind == catalogue.KindText || p.Kind == catalogue.KindFormula
		return isText || p.List || IsSearch(p) || p.Name == "method" || p.Name == "schedule"
	})
	for _, rate := range []struct {
		name string
		role catalogue.Role
	}{{"step", catalogue.RoleStep}, {"mix", catalogue.RoleMix}} {
		if _, own := Find(ofLane, rate.name); !own && KeyFor(ofLane, rate.role) != "" {
			searchable = append(searchable, Parameter{Name: rate.name, Kind: catalogue.KindNumber, Bounds: catalogue.Positive})
		}
	}
	name := strings.TrimPrefix(key, SearchPrefix)
	p, found := Find(searchable, name)
	if !found {
		return p, fmt.Errorf("the lane has no such key to search; %s", spelling.Suggest(name, Names(searchable)))
	}
	return Parameter{
		Name: key, Kind: p.Kind, Bounds: p.Bounds, Choices: p.Choices, List: true,
		Help: "the range [LOW, HIGH] in which tune --auto searches " + name + ", or a list of the values to try",
	}, nil
}

// SearchRange reads a value of a search as a range, which two numbers are.
func SearchRange(v Value) (low, high float64, isRange bool) {
	ends, _ := v.List()
	if len(ends) != 2 {
		return 0, 0, false
	}
	low, hasLow := ends[0].Number()
	high, hasHigh := ends[1].Number()
	return low, high, hasLow && hasHigh
}

func checkSearch(prefix string, lane Table) error {
	for _, a := range lane {
		if !strings.HasPrefix(a.Key, SearchPrefix) {
			continue
		}
		low, high, isRange := SearchRange(a.Value)
		values, isList := a.Value.List()
		switch {
		case lane.Get(SearchFlag.Name).Equal(catalogue.Bool(false)):
			return Blame(a.Value.Line(), prefix+a.Key, errors.New("names a key to search, but the lane has search = false"))
		case isList && len(values) == 0:
			return Blame(a.Value.Line(), prefix+a.Key, errors.New("is empty; give a range [LOW, HIGH], or the values to try"))
		case isRange && low >= high:
			return Blame(a.Value.Line(), prefix+a.Key, errors.New("two numbers are a range [LOW, HIGH], so the first must be the less"))
		}
	}
	return nil
}

func isFlagOfSearch(a Assignment) bool {
	_, isFlag := a.Value.Bool()
	return isFlag && a.Key == SearchFlag.Name
}
