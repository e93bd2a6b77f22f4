// Package bench holds the two workloads of docs/performance.md as scenarios, and
// benchmarks of the engine on them. Its command compare times the whole program
// against the same work in Python.
package bench
