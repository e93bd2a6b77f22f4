package report

import (
	"io"
	"math"

	"driftscope/core"
	"driftscope/core/theory"
	"driftscope/internal/version"
	"driftscope/presets"
)

// JSONFormat is the version of the JSON documents. Within it fields are added, never changed.
const JSONFormat = 1

// Provenance begins every JSON document, and says what made it.
type Provenance struct {
	Format      int    `json:"format"`
	Version     string `json:"version"`
	Fingerprint string `json:"fingerprint"`
	SHA256      string `json:"sha256,omitempty"` // of the problem's file
}

// ProvenanceOf describes a result that comes from this scenario, and from what a study has added to it.
func ProvenanceOf(built *presets.Built, study ...string) Provenance {
	return Provenance{JSONFormat, version.String(), built.Identity().And(study...).Fingerprint(), built.SHA256()}
}

// RunJSON is the document of one run.
type RunJSON struct {
	Provenance
	Scenario   string          `json:"scenario"`
	Title      string          `json:"title"`
	Iterations int             `json:"iterations"`
	Trials     int             `json:"trials"`
	Seed       uint64          `json:"seed"`
	Budget     Float           `json:"budget"`
	Stride     int             `json:"stride"`
	Problem    problemJSON     `json:"problem"`
	Noise      noiseJSON       `json:"noise"`
	Lanes      []laneJSON      `json:"lanes"`
	Comparison *comparisonJSON `json:"comparison"`
	// Settings has every key that --set takes, so that a result says what made it.
	Settings map[string]Value `json:"settings"`
	Notes    []string         `json:"notes"`
	Warnings []string         `json:"warnings"`
}

type problemJSON struct {
	Name      string           `json:"name"`
	SHA256    string           `json:"sha256,omitempty"`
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
	Uphill     bool                `json:"uphill"`
	Rank       int                 `json:"rank"`
	Reached    *int                `json:"reached,omitempty"`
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
	Q25    Float `json:"q25"`
	Q75    Float `json:"q75"`
	Q99    Float `json:"q99"`
}

type guaranteeJSON struct {
	ID         string          `json:"id"`
	Name       string          `json:"name"`
	Source     string          `json:"source"`
	Metric     string          `json:"metric"`
	Applies    bool            `json:"applies"`
	Bound      Float           `json:"bound"`
	Exceeded   bool            `json:"exceeded"`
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
func (r *Run) WriteJSON(w io.Writer) error { return WriteJSON(w, r.JSON()) }

// JSON is the run's summary.
func (r *Run) JSON() RunJSON {
	s, plan, model := r.Built.Scenario, r.Built.Plan, r.Built.Stages()[0].Model
	c := r.Built.Stages()[0].Lanes[0].Conditions.Constants
	document := RunJSON{
		Provenance: ProvenanceOf(r.Built), Scenario: s.Name(), Title: s.Title(),
		Iterations: s.Iterations(), Trials: s.Trials(), Seed: s.Seed(), Stride: max(1, plan.Stride),
		Budget: Constant(core.Constant{Value: s.Budget(), Known: s.Budget() > 0}),
		Problem: problemJSON{
			Name: s.Problem().Name, Dim: plan.Problem.Dim(), SHA256: r.Built.SHA256(), FStart: Float(r.Built.FStart()), FStar: Constant(c.FStar),
			Constants: map[string]Float{
				"L": Constant(c.L), "mu": Constant(c.Mu), "lambda": Constant(c.Lambda), "alpha": Constant(c.Alpha),
				"L0": Constant(c.L0), "L1": Constant(c.L1), "delta": Constant(c.Delta), "R": Constant(c.R),
			},
		},
		Noise:      noiseJSON{s.Noise().Name, Float(model.B), Float(model.G)},
		Comparison: comparisonOf(r.Race), Settings: settingsJSON(r.Built), Notes: Notes(r.Built), Warnings: r.warnings(),
	}
	if rows := plan.Problem.Rows(); rows > 0 {
		document.Problem.Rows = &rows
	}
	for i, names := range s.Lanes() {
		document.Lanes = append(document.Lanes, r.laneJSON(i, names))
	}
	return document
}

func (r *Run) laneJSON(index int, names presets.Lane) laneJSON {
	l, place := r.Lanes[index], r.Race.Of(index)
	lane := laneJSON{
		Label: l.Label, Method: names.Method, Step: Float(l.First.Step), Mix: Float(l.First.Mix),
		Iterations: l.Now.K, Diverged: len(l.Losses), Uphill: place.Uphill, Rank: place.Rank,
		Losses: []lossJSON{}, Metrics: map[string]statJSON{}, Guarantees: []guaranteeJSON{},
	}
	if names.Schedule != "" {
		lane.Schedule = &names.Schedule
	}
	if l.First.Batch < math.MaxInt64 {
		lane.FirstBatch = new(int64(l.First.Batch))
	}
	for _, loss := range l.Losses {
		lane.Losses = append(lane.Losses, lossJSON{loss.Trial + 1, loss.K, loss.Reason.Explain(r.Built.Plan.DivergeAt)})
	}
	for _, m := range r.Built.Plan.Metrics.Summary() {
		s := l.Now.Stat(m)
		lane.Metrics[m.String()] = statJSON{Float(s.Mean), Float(s.Std), Float(s.Median), Float(s.Min), Float(s.Max), Float(s.Q1), Float(s.Q3), Float(s.Q99)}
		if m.Partial {
			o := r.Race.By(m).Outcome(l.Report)
			lane.Reached = new(o.Trials - o.Lost)
		}
	}
	for _, g := range l.Theory.Guarantees {
		lane.Guarantees = append(lane.Guarantees, guaranteeAsJSON(g, r.exceeded(l, g)))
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

func guaranteeAsJSON(g theory.Guarantee, exceeded bool) guaranteeJSON {
	conditions := make([]conditionJSON, len(g.Conditions))
	for i, c := range g.Conditions {
		conditions[i] = conditionJSON{c.Text, c.Status.String(), c.Declared}
	}
	terms := make([]termJSON, len(g.Terms))
	for i, t := range g.Terms {
		terms[i] = termJSON{t.Name, Float(t.Value), t.Remedy}
	}
	return guaranteeJSON{g.ID, g.Name, g.Source, g.Metric.String(), g.Applies, Constant(g.Bound), exceeded, terms, conditions}
}

func settingsJSON(built *presets.Built) map[string]Value {
	settings := map[string]Value{}
	for _, a := range built.Settings() {
		settings[a.Key] = Value(a.Value)
	}
	return settings
}
