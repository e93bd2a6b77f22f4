package report

import (
	"io"
	"math"

	"driftscope/core"
	"driftscope/core/theory"
	"driftscope/presets"
)

// JSONFormat is the version of the JSON documents. Within it fields are added, never changed.
const JSONFormat = 1

type runJSON struct {
	Format     int         `json:"format"`
	Scenario   string      `json:"scenario"`
	Title      string      `json:"title"`
	Iterations int         `json:"iterations"`
	Trials     int         `json:"trials"`
	Seed       uint64      `json:"seed"`
	Budget     Float       `json:"budget"`
	Stride     int         `json:"stride"`
	Problem    problemJSON `json:"problem"`
	Noise      noiseJSON   `json:"noise"`
	Lanes      []laneJSON  `json:"lanes"`
	Comparison *comparison `json:"comparison"`
	// Settings has every key that --set takes, so that a result says what made it.
	Settings map[string]Value `json:"settings"`
	Notes    []string         `json:"notes"`
	Warnings []string         `json:"warnings"`
}

type problemJSON struct {
	Name      string           `json:"name"`
	Dim       int              `json:"dim"`
	Rows      *int             `json:"rows"`
	FStart    Float            `json:"f_start"`
	FStar     Float            `json:"f_star"`
	Constants map[string]Float `json:"constants"`
}

type noiseJSON struct {
	Name string `json:"name"`
	B    Float  `json:"b"`
	G    Float  `json:"g"`
}

type laneJSON struct {
	Label      string              `json:"label"`
	Method     string              `json:"method"`
	Schedule   *string             `json:"schedule"`
	Step       Float               `json:"step"`
	Mix        Float               `json:"mix"`
	FirstBatch *int64              `json:"first_batch"`
	Iterations int                 `json:"iterations"`
	Diverged   int                 `json:"diverged"`
	Losses     []lossJSON          `json:"losses"`
	Metrics    map[string]statJSON `json:"metrics"`
	Guarantees []guaranteeJSON     `json:"guarantees"`
	Rate       *rateJSON           `json:"rate"`
	Best       *bestJSON           `json:"best"`
	Reach      *reachJSON          `json:"reach"`
}

type lossJSON struct {
	Trial  int    `json:"trial"`
	K      int    `json:"k"`
	Reason string `json:"reason"`
}

type statJSON struct {
	Mean   Float `json:"mean"`
	Std    Float `json:"std"`
	Median Float `json:"median"`
	Min    Float `json:"min"`
	Max    Float `json:"max"`
}

type guaranteeJSON struct {
	ID         string          `json:"id"`
	Name       string          `json:"name"`
	Source     string          `json:"source"`
	Metric     string          `json:"metric"`
	Applies    bool            `json:"applies"`
	Bound      Float           `json:"bound"`
	Terms      []termJSON      `json:"terms"`
	Conditions []conditionJSON `json:"conditions"`
}

type termJSON struct {
	Name   string `json:"name"`
	Value  Float  `json:"value"`
	Remedy string `json:"lowered_by"`
}

type rateJSON struct {
	Slope      Float  `json:"slope"`
	Complexity string `json:"complexity"`
	Optimal    bool   `json:"optimal"`
}

type bestJSON struct {
	Step  Float  `json:"step"`
	Mix   Float  `json:"mix"`
	ID    string `json:"id"`
	Bound Float  `json:"bound"`
}

type conditionJSON struct {
	Text     string `json:"text"`
	Status   string `json:"status"`
	Declared bool   `json:"declared"`
}

type reachJSON struct {
	Length   Float `json:"length"`
	Distance Float `json:"distance"`
	Short    bool  `json:"short"`
}

// WriteJSON writes the run's summary as JSON.
func (r *Run) WriteJSON(w io.Writer) error {
	s, plan, model := r.Built.Scenario, r.Built.Plan, r.stages[0].Model
	c := r.stages[0].Lanes[0].Conditions.Constants
	document := runJSON{
		Format: JSONFormat, Scenario: s.Name(), Title: s.Title(),
		Iterations: s.Iterations(), Trials: s.Trials(), Seed: s.Seed(), Stride: max(1, plan.Stride),
		Budget: Constant(core.Constant{Value: s.Budget(), Known: s.Budget() > 0}),
		Problem: problemJSON{
			Name: s.Problem().Name, Dim: plan.Problem.Dim(), FStart: Float(plan.Problem.Value(plan.Problem.Start)), FStar: Constant(c.FStar),
			Constants: map[string]Float{
				"L": Constant(c.L), "mu": Constant(c.Mu), "lambda": Constant(c.Lambda), "alpha": Constant(c.Alpha),
				"L0": Constant(c.L0), "L1": Constant(c.L1), "delta": Constant(c.Delta), "R": Constant(c.R),
			},
		},
		Noise:      noiseJSON{s.Noise().Name, Float(model.B), Float(model.G)},
		Comparison: r.comparison(), Settings: settingsJSON(r.Built), Notes: Notes(r.Built), Warnings: r.warnings(),
	}
	if rows := plan.Problem.Rows(); rows > 0 {
		document.Problem.Rows = &rows
	}
	for i, names := range s.Lanes() {
		document.Lanes = append(document.Lanes, r.Lanes[i].json(names, plan.DivergeAt))
	}
	return WriteJSON(w, document)
}

func (l Lane) json(names presets.Lane, divergeAt float64) laneJSON {
	lane := laneJSON{
		Label: l.Label, Method: names.Method, Step: Float(l.First.Step), Mix: Float(l.First.Mix),
		Iterations: l.Now.K, Diverged: len(l.Losses),
		Losses: []lossJSON{}, Metrics: map[string]statJSON{}, Guarantees: []guaranteeJSON{},
	}
	if names.Schedule != "" {
		lane.Schedule = &names.Schedule
	}
	if l.First.Batch < math.MaxInt64 {
		lane.FirstBatch = new(int64(l.First.Batch))
	}
	for _, loss := range l.Losses {
		lane.Losses = append(lane.Losses, lossJSON{loss.Trial + 1, loss.K, loss.Reason.Explain(divergeAt)})
	}
	for _, m := range core.SummaryMetrics() {
		s := l.Now.Stat(m)
		lane.Metrics[m.String()] = statJSON{Float(s.Mean), Float(s.Std), Float(s.Median), Float(s.Min), Float(s.Max)}
	}
	for _, g := range l.Theory.Guarantees {
		lane.Guarantees = append(lane.Guarantees, guaranteeAsJSON(g))
	}
	if rate := l.Theory.Rate; rate != nil {
		lane.Rate = &rateJSON{Float(rate.Slope), rate.Complexity, rate.OptimalFor != ""}
	}
	if best := l.Theory.Best; best != nil {
		lane.Best = &bestJSON{Float(best.Step), Float(best.Mix), best.Guarantee.ID, Constant(best.Guarantee.Bound)}
	}
	if reach := l.Theory.Reach; reach != nil {
		lane.Reach = &reachJSON{Constant(reach.Length), Constant(reach.Distance), reach.Short()}
	}
	return lane
}

func guaranteeAsJSON(g theory.Guarantee) guaranteeJSON {
	conditions := make([]conditionJSON, len(g.Conditions))
	for i, c := range g.Conditions {
		conditions[i] = conditionJSON{c.Text, c.Status.String(), c.Declared}
	}
	terms := make([]termJSON, len(g.Terms))
	for i, t := range g.Terms {
		terms[i] = termJSON{t.Name, Float(t.Value), t.Remedy}
	}
	return guaranteeJSON{g.ID, g.Name, g.Source, g.Metric.String(), g.Applies, Constant(g.Bound), terms, conditions}
}

func settingsJSON(built *presets.Built) map[string]Value {
	settings := map[string]Value{}
	for _, f := range built.Fields(-1) {
		if !f.Value.IsZero() && (f.Restarts || presets.IsEventKey(f.Key)) {
			settings[f.Key] = Value(f.Value)
		}
	}
	return settings
}
