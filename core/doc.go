// Package core steps stochastic optimizers and measures them.
//
// A [Plan] names a [Problem], a [Noise] and up to eight lanes. A [Lane] is a [Method] with a
// [Schedule] and a batch size; one trial of one lane is a replica. [Simulate] runs a plan to its
// end, and a [Run] can be advanced, inspected, rewound and changed on the way. The sub-packages
// method, noise and schedule hold the ready-made parts.
//
// Update k moves x_k to x_{k+1} along the estimate v_k, then draws one batch and forms v_{k+1}.
// Randomness is a function of (seed, trial, iteration, purpose), so lanes share their noise, and
// results do not depend on pace, on the number of workers, or on which other replicas exist.
package core
