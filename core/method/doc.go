// Package method holds the optimizers. Each is an estimator, which forms v from fresh batches,
// and a move, which steps along it. Below, γ is the step, a is the mix (the weight of the fresh
// sample), and g(x, ξ) is the mean gradient of the batch ξ at x.
package method
