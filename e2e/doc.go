// Package e2e tests the whole program: through scripts, in a terminal, and against saved scenarios.
package e2e
