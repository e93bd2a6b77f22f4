package schema

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"driftscope/presets/catalogue"
)

// ProblemOf is the entry that a [problem] table names.
func ProblemOf(t Table) catalogue.Problem { return catalogue.Problems().Find(t.Get("name").String()) }

// NoiseOf is the entry that a [noise] table names.
func NoiseOf(t Table) catalogue.Noise {
	return catalogue.Noises().Find(cmp.Or(t.Get("name").String(), defaultNoise))
}

const defaultNoise = "none"

// StartFile is a key of every problem.
var StartFile = Parameter{Name: "start_file", Kind: catalogue.KindPath, Help: "a .npy file that holds x0, in place of any other start"}

// Problem is the section of [problem].
var Problem = Section{
	Prefix:     "problem.",
	names:      []string{"name"},
	Parameters: problemParameters,
	// Constants describe one objective, and would be false of the next.
	renamed: func(_, next Table, _ []Assignment) (Table, error) {
		return next.Keep(func(a Assignment) bool { return !strings.HasPrefix(a.Key, ConstantsPrefix) }), nil
	},
	misplaced: func(t Table, key string) string {
		why := belongsTo("problem", ProblemOf(t).Name, key, catalogue.Problems().Entries())
		if _, ok := Find(ConstantParameters, ConstantsPrefix+key); ok {
			why = "constants are declared under [problem.constants], as problem.constants." + key
		}
		return why
	},
}

// problemLists keeps what problemParameters has made, since a study asks some twenty times for each cell.
var problemLists sync.Map

func problemParameters(t Table) []Parameter {
	type key struct {
		name     string
		problems int // a program may register more
	}
	k := key{ProblemOf(t).Name, len(catalogue.Problems())}
	list, made := problemLists.Load(k)
	if !made {
		name := Parameter{Name: "name", Kind: catalogue.KindName, Choices: catalogue.Problems().Names(), Required: true, Help: "the objective"}
		all := slices.Concat([]Parameter{name}, ProblemOf(t).Parameters, []Parameter{StartFile}, constraintParametersOf(t), ConstantParameters)
		list, _ = problemLists.LoadOrStore(k, slices.Clip(all))
	}
	return list.([]Parameter)
}

// Noise is the section of [noise].
var Noise = Section{
	Prefix: "noise.",
	names:  []string{"name"},
	Parameters: func(t Table) []Parameter {
		name := Parameter{
			Name: "name", Kind: catalogue.KindName, Choices: catalogue.Noises().Names(), Default: catalogue.Text(defaultNoise),
			Help: "what is added to the gradient",
		}
		return slices.Concat([]Parameter{name}, NoiseOf(t).Parameters)
	},
	// A level that sets one noise would be a false declaration about another, and the reverse.
	renamed: func(old, next Table, _ []Assignment) (Table, error) {
		return next.Keep(func(a Assignment) bool {
			was, _ := Find(NoiseOf(old).Parameters, a.Key)
			now, _ := Find(NoiseOf(next).Parameters, a.Key)
			return was.Role == now.Role
		}), nil
	},
	misplaced: func(t Table, key string) string {
		return belongsTo("noise", NoiseOf(t).Name, key, catalogue.Noises().Entries())
	},
}
