package sshd

import (
	"time"

	"driftscope/presets"
)

// The defaults of the limits that a host can change.
const (
	DefaultMaxSessions = 64
	DefaultIdleTimeout = 15 * time.Minute
)

// What no visitor can pass. docs/lectures.md lists them.
const (
	waitingPerSeat        = 3  // connections with no session
	smallestLobby         = 64 // so that a class can be told that the seats are taken
	channelsPerConnection = 4
	variablesPerChannel   = 64
	requestBytes          = 4 << 10
	widest, tallest       = 320, 100

	inputBytesPerSecond = 4 << 10
	messagesPerSecond   = 100 // keys, clicks, resizes and frames: each costs a redraw

	checkpointMemory = 1 << 20
	garbagePerSeat   = 4 << 20
	undoDepth        = 5
)

var scenarioLimits = presets.Limits{
	Iterations: 1_000_000, Dim: 256, Trials: 256, Events: 500, Batch: 1e6, Memory: 32 << 20, NoFiles: true,
}

// timeouts are the waits that are not the host's to choose.
type timeouts struct {
	// handshake runs until a connection has a session, and again once it has none. It includes the
	// time that a person takes to accept the host key.
	handshake time.Duration
	stall     time.Duration // of a write that the client does not take
	heartbeat time.Duration // between two asks whether the client is there
	answer    time.Duration // to such an ask; it outlasts a laptop's move to another access point
	goodbye   time.Duration // for all sessions to end at shutdown
}

var usualTimeouts = timeouts{
	handshake: time.Minute, stall: 3 * time.Second, heartbeat: 2 * time.Second, answer: 8 * time.Second, goodbye: 3 * time.Second,
}

// frameInterval gives each moving run its share of the time that drawing may take: 25 frames a
// second while there are few, down to 5.
func frameInterval(moving, cores int) time.Duration {
	const perRun = 10 * time.Millisecond
	return min(max(perRun*time.Duration(moving)/time.Duration(cores), time.Second/25), time.Second/5)
}
