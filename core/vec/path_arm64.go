//go:build !purego

package vec

// paths are the same on every arm64 processor, since NEON is part of the architecture.
func paths() []path { return []path{neon, portable} }
