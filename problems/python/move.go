package python

import (
	"encoding/json"
	"fmt"

	"driftscope/core"
	"driftscope/core/method"
)

// mostClosureCalls bounds one update. Each call runs the update again from its beginning.
const mostClosureCalls = 200

// Method is the optimizer with these keyword arguments, as a lane's method. Its v is the fresh batch gradient.
func (o *Optimizer) Method(name string, settings json.RawMessage) core.Method {
	m := core.Method{Name: name, Estimator: method.Plain{}, Move: move{o, string(settings)}, OpaqueBytes: o.StateBytes}
	if o.Closure {
		m.Estimator, m.Vectors = closureCost{calls: o.Calls}, 1
	}
	return m
}

// closureCost is the plain estimator of a move that draws gradients of its own.
type closureCost struct {
	method.Plain
	calls float64
}

// Traits implements [core.Estimator].
func (e closureCost) Traits() core.Traits { return core.Traits{Name: e.Plain.Traits().Name} }

// MeanCalls implements [core.VariableCost].
func (e closureCost) MeanCalls(batch float64, _ func(float64) float64) float64 {
	return max(1, e.calls) * batch
}

type move struct {
	*Optimizer
	settings string
}

type stepRequest struct {
	Do       string          `json:"do"`
	Spec     *OptimizerSpec  `json:"spec"`
	Settings json.RawMessage `json:"settings"`
	Updates  []update        `json:"updates"`
	Keep     bool            `json:"keep"` // the states, and give a ticket for each
	Drop     []string        `json:"drop"` // the states of these tickets
}

// An update is one replica's share of a request. Its parts are x, the gradients, the losses and the state.
type update struct {
	Step float64 `json:"step"`
	Peak float64 `json:"peak"`
	Seed uint64  `json:"seed"`
}

// answers are the present batch's gradients and losses at x, and then wherever a replica's closure was called.
type answers struct {
	gradients []byte
	losses    []float64
}

// An answerSheet has the answers of each replica.
type answerSheet [len(core.Scalars{})]answers

// Apply implements [core.Move]. s.X stays as it is until the last gradient has been drawn.
func (m move) Apply(s *core.State) {
	var given answerSheet
	for r := range s.Running().All() {
		given[r].gradients = m.host.appendColumn(nil, s.V, r)
	}
	var moved [len(given)][]byte
	waiting := s.Running()
	if m.Closure {
		s.Scratch.Copy(s.X)
		m.answerLosses(s, s.X, waiting, &given)
	}
	for calls := 0; waiting != 0; calls++ {
		if calls > mostClosureCalls {
			s.Fail(fmt.Errorf("%s calls its closure over %d times in one update", m.spec.Name, mostClosureCalls))
			return
		}
		reply, err := m.try(s, waiting, &given)
		if err != nil {
			s.Fail(err)
			return
		}
		for r := range waiting.All() {
			x, state := reply[0], reply[1]
			reply = reply[2:]
			if len(state) == 0 {
				m.host.setColumn(s.Scratch, r, x, 0)
				continue
			}
			if m.keeps(s) {
				state = m.host.dropped.watch(state, s.Opaque[r])
			}
			moved[r], s.Opaque[r] = x, state
			waiting &^= 1 << r
		}
		waiting = m.answer(s, waiting, &given)
	}
	for r, x := range moved {
		if x != nil {
			m.host.setColumn(s.X, r, x, 0)
		}
	}
}

// try gives each replica's next point and state, or else the point whose gradient it wants and no state.
func (m move) try(s *core.State, replicas core.Mask, given *answerSheet) ([][]byte, error) {
	var (
		oracle  = s.Oracle()
		request = stepRequest{Do: "step", Spec: &m.spec, Settings: json.RawMessage(m.settings), Keep: m.keeps(s), Drop: m.host.dropped.take()}
		parts   = [][]byte{m.spec.Source}
		seeds   core.Streams
		peak    float64
	)
	oracle.Streams(&seeds, 0)
	for r := range replicas.All() {
		if s.Opaque[r] == nil && peak == 0 {
			peak = oracle.PeakStep()
		}
		request.Updates = append(request.Updates, update{s.Step[r], peak, seeds[r].Uint64()})
		parts = append(parts, m.host.appendColumn(nil, s.X, r), given[r].gradients, bytesOf(given[r].losses), s.Opaque[r])
	}
	c := newCall(request, parts...)
	if err := m.do(c, oracle.Interrupted); err != nil {
		return nil, err
	}
	return c.reply, nil
}

// answer draws and bills the gradients at s.Scratch, and gives the replicas that could pay for theirs.
func (m move) answer(s *core.State, replicas core.Mask, given *answerSheet) core.Mask {
	if replicas == 0 {
		return 0
	}
	s.Oracle().Among(replicas).Answer(&core.Request{Points: []*core.Block{s.Scratch}, Means: s.Vectors[:1]})
	replicas &= s.Running()
	for r := range replicas.All() {
		given[r].gradients = m.host.appendColumn(given[r].gradients, s.Vectors[0], r)
	}
	m.answerLosses(s, s.Scratch, replicas, given)
	return replicas
}

// answerLosses takes the losses that come free with gradients.
func (m move) answerLosses(s *core.State, x *core.Block, replicas core.Mask, given *answerSheet) {
	s.Oracle().Among(replicas).Answer(&core.Request{Loss: true, Paid: true, Points: []*core.Block{x}, Means: s.Vectors[:1]})
	for r := range replicas.All() {
		given[r].losses = append(given[r].losses, s.Vectors[0].Data[r])
	}
}
