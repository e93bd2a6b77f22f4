package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"driftscope/core"
	"driftscope/core/ladder"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/literal"
)

// Methods lists the methods that the lanes can name: the scenario's own, then the catalogue's.
func (s *Settings) Methods() catalogue.Listing[catalogue.Method] {
	if len(s.Rules) == 0 {
		return catalogue.Methods()
	}
	return s.methods
}

// MethodOf is the entry of a lane's method.
func (s *Settings) MethodOf(lane Table) catalogue.Method {
	return s.Methods().Find(lane.Get("method").String())
}

// ScheduleOf is the entry of a lane's schedule, which is zero if the method takes none.
func (s *Settings) ScheduleOf(lane Table) catalogue.Schedule {
	return catalogue.Schedules().Find(cmp.Or(lane.Get("schedule").String(), s.MethodOf(lane).Schedule))
}

// Lane is the section of the lane with this index, from 0.
func (s *Settings) Lane(index int) Section {
	return Section{
		Prefix:     "lane." + strconv.Itoa(index+1) + ".",
		names:      []string{"method", "schedule"},
		Parameters: s.parametersOfLane,
		renamed:    s.renamedLane,
		misplaced:  s.misplacedInLane,
		open:       SearchPrefix,
		admit:      func(t Table, key string) (Parameter, error) { return searchParameter(s.parametersOfLane(t), key) },
	}
}

func (s *Settings) parametersOfLane(t Table) []Parameter {
	const namesAndSearch = 3
	m, schedule := s.MethodOf(t), s.ScheduleOf(t)
	shared := catalogue.LaneParameters(m.Schedule != "")
	parameters := append(make([]Parameter, 0, namesAndSearch+len(m.Parameters)+len(schedule.Parameters)+len(shared)),
		Parameter{Name: "method", Kind: catalogue.KindName, Choices: s.Methods().Names(), Required: true, Help: "the optimizer"})
	for _, p := range m.Parameters {
		isNumber := p.Kind == catalogue.KindNumber || p.Kind == catalogue.KindWhole
		p.MayVary = p.MayVary || isNumber && !p.List && p.Name != "step_scale" && p.Name != "target_variance"
		parameters = append(parameters, p)
	}
	if m.Schedule != "" {
		parameters = append(parameters, Parameter{
			Name: "schedule", Kind: catalogue.KindName, Choices: catalogue.Schedules().Names(), Derived: "the method's usual one",
			Help: "the rule for step, mix and first batch",
		})
		parameters = append(parameters, schedule.Parameters...)
	}
	for _, p := range shared {
		if _, own := Find(parameters, p.Name); !own {
			parameters = append(parameters, p)
		}
	}
	for i, p := range parameters {
		if usual := Table(m.Defaults).Get(p.Name); !usual.IsZero() && !t.Has("schedule") {
			parameters[i].Default = usual
		}
		if !p.Sampled.IsZero() && NoiseOf(s.Noise).Name == "sampling" {
			parameters[i].Default = p.Sampled
		}
		if p.Role == catalogue.RoleMix && !m.UsesMix || p.Role == catalogue.RoleStep && m.IgnoresStep {
			parameters[i].Role = 0
		}
	}
	return withSearch(parameters, t)
}

// OwnKeys gives the settings of a lane itself, without those that its method or schedule hides.
func (s *Settings) OwnKeys(lane Args) catalogue.Arguments {
	hiding := Names(slices.Concat(s.MethodOf(lane.Given).Parameters, s.ScheduleOf(lane.Given).Parameters))
	return func(name string) Value {
		if slices.Contains(hiding, name) {
			return Value{}
		}
		return lane.Value(name)
	}
}

// AtStart replaces each formula that stands for a number by its value at k = 0, where it has one.
func (a Args) AtStart(c core.Conditions) Args {
	for _, p := range a.Parameters {
		f := p.Formula(a.Value(p.Name))
		if f == nil {
			continue
		}
		if series, err := f.Under(c); err == nil {
			a = a.With(p.Name, catalogue.Number(series.At(0)))
		}
	}
	return a
}

// checkKeys refuses a lane in which one key would set two things.
func (s *Settings) checkKeys(lane Table) error {
	m, schedule := s.MethodOf(lane), s.ScheduleOf(lane)
	for _, p := range m.Parameters {
		if _, both := Find(schedule.Parameters, p.Name); both && m.Schedule != "" {
			return fmt.Errorf("the method %s and the schedule %s both have a key %s, so one lane cannot run both", m.Name, schedule.Name, p.Name)
		}
	}
	return nil
}

// renamedLane keeps a setting from passing between a method and a schedule that merely call theirs the same.
func (s *Settings) renamedLane(old, next Table, set []Assignment) (Table, error) {
	next = s.keepSchedule(old, next, set)
	if err := s.checkKeys(next); err != nil {
		return nil, err
	}
	m, schedule := s.MethodOf(next), s.ScheduleOf(next)
	if m.Schedule == "" {
		schedule = catalogue.Schedule{}
	}
	ofOldMethod, ofOldSchedule := Names(s.MethodOf(old).Parameters), Names(s.ScheduleOf(old).Parameters)
	return next.Keep(func(a Assignment) bool {
		_, ofMethod := Find(m.Parameters, a.Key)
		_, ofSchedule := Find(schedule.Parameters, a.Key)
		crosses := ofMethod && slices.Contains(ofOldSchedule, a.Key) || ofSchedule && slices.Contains(ofOldMethod, a.Key)
		wasHidden := slices.Contains(ofOldMethod, a.Key) || slices.Contains(ofOldSchedule, a.Key)
		changesOwner := slices.Contains(catalogue.YieldingKeys, a.Key) && wasHidden != (ofMethod || ofSchedule)
		return !crosses && !changesOwner
	}), nil
}

// keepSchedule spells out the schedule that a lane had from its old method,
// since a change of method must change nothing else.
func (s *Settings) keepSchedule(old, next Table, set []Assignment) Table {
	before, after := s.MethodOf(old), s.MethodOf(next)
	if before.Schedule == "" || after.Schedule == "" || old.Has("schedule") ||
		slices.ContainsFunc(set, func(a Assignment) bool { return a.Key == "schedule" }) {
		return next
	}
	if before.Schedule == after.Schedule {
		return next.WithDefaults(before.Defaults)
	}
	return next.With("schedule", catalogue.Text(before.Schedule)).WithDefaults(before.Defaults)
}

func (s *Settings) misplacedInLane(t Table, key string) string {
	m, schedule := s.MethodOf(t), s.ScheduleOf(t).Name
	bySchedule := belongsTo("schedule", schedule, key, catalogue.Schedules().Entries())
	switch {
	case m.Schedule == "" && (bySchedule != "" || key == "schedule" || key == "mix_scale"):
		return m.Name + " sets its own step and mix, and takes no schedule; it takes " + strings.Join(Names(m.Parameters), ", ")
	case bySchedule != "" && (key == "step" || key == "mix"):
		return "the schedule " + schedule + " sets the " + key + "; use " + key + `_scale, or schedule = "constant"`
	case bySchedule != "":
		return bySchedule
	case key == "lr" || key == "learning_rate":
		return "the learning rate is called step here"
	case key == "momentum" && (m.UsesMix || m.Name == "sgd"):
		return momentumAdvice(m.Name, t)
	}
	return belongsTo("method", m.Name, key, s.Methods().Entries())
}

// momentumAdvice translates PyTorch's momentum β. Its buffer is a sum of gradients where v is their
// mean, so its moves are longer by 1/(1 − β).
func momentumAdvice(method string, lane Table) string {
	rounded := func(x float64) string { return literal.Number(ladder.Significant(x, 6)) }
	beta, _ := lane.Get("momentum").Number()
	if !(beta > 0 && beta < 1) {
		return method + " has no momentum; a method that averages gradients has mix = 1 − momentum"
	}
	advice := method + " has no momentum; write mix = " + rounded(1-beta)
	if method == "sgd" {
		advice += ` with method = "sgdm"`
	}
	if method != "sgd" && method != "sgdm" {
		return advice
	}
	if step, given := lane.Get("step").Number(); given {
		return advice + ". PyTorch's lr = " + rounded(step) + " is then step = " + rounded(step/(1-beta))
	}
	return advice + ". The step is then " + rounded(1/(1-beta)) + " times PyTorch's lr"
}

// SplitLaneKey reads "lane.2.step" as index 1 and "step".
func SplitLaneKey(key string) (index int, short string, ok bool) {
	rest, isLane := strings.CutPrefix(key, "lane.")
	number, short, dotted := strings.Cut(rest, ".")
	n, err := strconv.Atoi(number)
	return n - 1, short, isLane && dotted && err == nil
}
