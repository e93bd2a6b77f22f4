package core

// leastTallies is how many tallies a method has without asking.
const leastTallies = 2

// Method is an estimator and a move. Its parts are shared by goroutines and must not change:
// whatever they remember lives in the [State], where a snapshot can save it.
type Method struct {
	Name      string
	Estimator Estimator
	Move      Move
	// Companion says that the method is STORM's recursion with plain moves, which has a [Companion].
	Companion   bool
	Tuner       Tuner // when set, it replaces the lane's schedule
	Vectors     int   // how many State.Vectors the method keeps
	Tallies     int   // and how many State.Tallies, if more than the two that every method has
	OpaqueBytes int64 // about how long each of its State.Opaque is
	// Random says that the method's trials differ even when its gradients are exact.
	Random bool
	// Variants, unless nil, gives the method as it runs under a lane's conditions. They all keep the same state.
	Variants Varying[Method]
	// Identity tells apart methods that share a name. A lane keeps its method's state through a
	// change that keeps both.
	Identity string
}

// Estimator forms the estimate v of the gradient.
type Estimator interface {
	Traits() Traits
	// Update turns s.V from v_k into v_{k+1}. s.X is already x_{k+1}, s.K is k + 1, and s.Mix is
	// still mix_k.
	Update(s *State, o *Oracle)
}

// Traits describe an estimator to the engine.
type Traits struct {
	Name string
	// Memory says that v_{k+1} depends on v_k, so that a lane that changes to this estimator
	// should draw v afresh.
	Memory bool
	// Calls is the number of oracle calls that an update spends on each sample of the lane's
	// batch, or 0 when updates differ in cost.
	Calls int
	// OnePoint promises that the estimator never calls [Oracle.Gradients], which spares keeping x_k.
	OnePoint bool
	// FirstBatch, when positive, replaces the lane's batch size for v_0.
	FirstBatch float64
}

// Move turns x_k into x_{k+1}.
type Move interface {
	Apply(s *State)
}

// Proximal is a [Move] that heeds a problem's [Constraint]. No other may run under one.
type Proximal interface {
	Move
	// Serves reports whether, with exact gradients, the move's fixed points are the stationary
	// points under this constraint.
	Serves(c *Constraint) bool
}

// Serves reports whether the method may run under a constraint, which may be nil.
func (m Method) Serves(c *Constraint) bool {
	move, proximal := m.Move.(Proximal)
	return c == nil || proximal && move.Serves(c)
}

// Starter is a [Move] whose state does not start at zero.
type Starter interface {
	// Start is called before a lane's first move with the method, once s.V and s.Step are set.
	Start(s *State)
}

// Tuner sets a method's step and mix from what it has seen.
type Tuner interface {
	// Observe is called each time v_k has been formed; fresh is the batch gradient at x_k. When a
	// lane takes the method up in mid-run, the first fresh is v_k itself.
	Observe(s *State, fresh *Block)
	// Tune sets s.Step and s.Mix for update k, and changes nothing else.
	Tune(s *State)
}

// State is what a method sees of a block of replicas of one lane.
type State struct {
	K         int
	X, V      *Block
	Step, Mix Scalars // only a Tuner may change them

	// Vectors and Tallies are the method's own. They are zero when a lane takes the method up.
	Vectors []*Block
	Tallies []Scalars
	// Opaque is each replica's state of a method that lives outside Go. It is nil when a lane takes the
	// method up. Snapshots share the bytes, so a method replaces them and never changes them.
	Opaque [len(Scalars{})][]byte
	// Scratch is free for use within one call.
	Scratch *Block

	group *group
}

// Running is the set of replicas that have neither finished nor been lost.
func (s *State) Running() Mask { return s.group.running &^ s.group.spent }

// OneWay reports whether the run will never be rewound. Opaque may then just name a state that changes in place.
func (s *State) OneWay() bool { return s.group.plan.oneWay }

// Fail ends the advance under way with this error, as a [Fallible] does.
func (s *State) Fail(err error) { s.group.pack.fail(err) }

// Descend moves each replica: x ← x − rate · direction.
func (s *State) Descend(rate *Scalars, direction *Block) { s.X.SubScaled(s.X, rate, direction) }

// Constraint is the problem's, or nil.
func (s *State) Constraint() *Constraint { return s.group.plan.Problem.Constraint }

// Prox ends a move of this length along v with the prox of the problem's constraint, if it has
// one. It may overwrite Scratch.
func (s *State) Prox(length *Scalars) {
	if c := s.Constraint(); c != nil {
		c.Prox(s.X, length, s.Scratch)
	}
}

// Keep is 1 − mix, the weight of the old estimate.
func (s *State) Keep() Scalars {
	a := &s.Mix // spelled out, since Go unrolls no loop
	return Scalars{1 - a[0], 1 - a[1], 1 - a[2], 1 - a[3], 1 - a[4], 1 - a[5], 1 - a[6], 1 - a[7]}
}
