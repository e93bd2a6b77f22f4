package core

import "fmt"

// A Varying is a setting that depends on a lane's conditions, and perhaps on k, as a formula does.
// It is evaluated anew whenever the lane or the noise changes.
type Varying[T any] interface {
	// Under evaluates the setting, or says why it cannot be, such as for a constant that is unknown.
	Under(c Conditions) (Series[T], error)
}

// A Series is a setting under given conditions.
type Series[T any] struct {
	// At gives the value for k = 0 … N. It is called from several goroutines.
	At     func(k int) T
	Steady bool // At ignores k
}

// Steady returns the series with one value for every k.
func Steady[T any](value T) Series[T] {
	return Series[T]{At: func(int) T { return value }, Steady: true}
}

// A Bound is the user's own bound on the mean of a metric.
type Bound interface {
	// Along gives the bound at each k of a course.
	Along(c *Course) (func(k int) float64, error)
	// Describe gives the bound's formula, and its metric.
	Describe() (formula string, metric Metric)
}

// vary evaluates the settings of the lane that are formulas. Lane's own fields get their values at k = 0.
func (c *Course) vary() error {
	if c.Batches != nil {
		batches, err := c.Batches.Under(c.Conditions)
		if err != nil {
			return err
		}
		c.Batch = batches.At(0)
		if !batches.Steady {
			c.batchOf = batches.At
		}
	}
	c.Conditions.Batch = c.Batch
	if c.FirstBatches != nil {
		first, err := c.FirstBatches.Under(c.Conditions)
		if err != nil {
			return err
		}
		c.Lane.FirstBatch = first.At(0)
	}
	if variants := c.Method.Variants; variants != nil {
		methods, err := variants.Under(c.Conditions)
		if err != nil {
			return err
		}
		c.Method = methods.At(0)
		c.Method.Variants = variants
		if !methods.Steady {
			c.methodOf = methods.At
		}
	}
	return nil
}

// BatchVaries reports whether the lane's batch is a formula in k.
func (c *Course) BatchVaries() bool { return c.batchOf != nil }

// BatchAt is the size of the batch that forms v_k, unless that is dynamic, a refresh or the first.
func (c *Course) BatchAt(k int) float64 {
	if c.batchOf == nil {
		return c.Batch
	}
	return c.batchOf(min(k, c.Conditions.N))
}

// MethodAt is the lane's method with the parameters of update k.
func (c *Course) MethodAt(k int) *Method {
	if c.methodOf == nil {
		return &c.Method
	}
	return new(c.methodOf(min(k, c.Conditions.N)))
}

// Lacking is the error of a formula, named by what, that reads a constant which is unknown.
func Lacking(what, constant string) error {
	if constant == "B" || constant == "G" {
		return fmt.Errorf("%s needs the noise's %s, which is unknown", what, constant)
	}
	return fmt.Errorf("%s needs %s, which is unknown on this problem; if you know it, declare problem.constants.%s", what, constant, DeclaredAs(constant))
}

// DeclaredAs names the constant that must be declared for this one to be known.
func DeclaredAs(constant string) string {
	if constant == "Delta" {
		return "f_star"
	}
	return constant
}
