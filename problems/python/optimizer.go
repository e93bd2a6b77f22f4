package python

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"gonum.org/v1/gonum/floats"
)

// An OptimizerSpec names a class or a function that makes an optimizer.
type OptimizerSpec struct {
	Library string `json:"library"` // "torch" or "optax"
	Path    string `json:"path"`    // of the file that defines Name, or "" if Name is one to import
	Name    string `json:"name"`
	Source  []byte `json:"-"` // the file's
}

// An Optimizer is a library's optimizer, which runs in a model's processes.
type Optimizer struct {
	Manner
	host *Model
	spec OptimizerSpec
}

// Manner is what a few updates on a plane showed of an optimizer.
type Manner struct {
	Closure    bool    // it asks for losses, and perhaps for more gradients
	Calls      float64 // of the closure, in an update
	StateBytes int64
	// A move is Speed · step · ‖g‖^(1 − Power) long. Speed is 0 if that is unknown.
	Power, Speed float64
	OwnStep      float64 // its default rate if it finds its own scale, and otherwise 0
}

// WithoutFile gives processes for the optimizers of a problem that is not Python's. None starts until
// it is needed. The result is no objective.
func WithoutFile(options Options) (*Model, error) {
	_, err := exec.LookPath(options.Interpreter)
	if err != nil {
		return nil, fmt.Errorf("cannot start the interpreter %q: %w", options.Interpreter, errors.Unwrap(err))
	}
	folder, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	m := &Model{options: options}
	m.pool.init(cmp.Or(options.Processes, runtime.NumCPU()), options.Timeout, func(ctx context.Context) (*process, error) {
		return startWith(ctx, options, folder, withoutDevices, newCall(optimizerRequest{Do: "ready"}))
	})
	m.oneProcess = m.pool.most == 1
	return m, nil
}

type optimizerRequest struct {
	Do       string          `json:"do"`
	Spec     *OptimizerSpec  `json:"spec,omitempty"`
	Settings json.RawMessage `json:"settings,omitempty"`
}

// Optimizer loads an optimizer, and tries it from a start. The settings are its keyword arguments, as a
// JSON object. The model keeps the result, since every build of a scenario asks again.
func (m *Model) Optimizer(ctx context.Context, spec OptimizerSpec, settings json.RawMessage, start []float64) (*Optimizer, error) {
	if spec.Path != "" {
		spec.Path = asPythonSees(spec.Path)
	}
	key := sha256.Sum256(fmt.Append(nil, spec, settings, len(start), floats.Norm(start, 2)))
	if kept, ok := m.optimizers.Load(key); ok {
		return kept.(*Optimizer), nil
	}
	o := &Optimizer{host: m, spec: spec}
	c := newCall(optimizerRequest{Do: "describe_optimizer", Spec: &spec, Settings: settings}, spec.Source, bytesOf(start))
	if err := o.do(c, func() bool { return ctx.Err() != nil }); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(c.reply[0], &o.Manner); err != nil {
		return nil, err
	}
	m.optimizers.Store(key, o)
	return o, nil
}

// asPythonSees makes a path absolute, and follows the links of its folder.
func asPythonSees(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	return path
}

// do allows each call the time of loading, since any may be the one that imports the library.
func (o *Optimizer) do(c *call, interrupted func() bool) error {
	c.timeout = loadingFactor * o.host.options.Timeout
	err := o.host.pool.do(c, interrupted)
	switch {
	case err == nil:
		return nil
	case o.spec.Path == "":
		return fmt.Errorf("%s: %w", o.spec.Name, err)
	}
	return fmt.Errorf("%s: %w", filepath.Base(o.spec.Path), err)
}
