package sshd

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// HoldMemory keeps the process's memory close to what its visitors use, until ctx ends. Left alone,
// the collector lets garbage grow as large as the live heap, and takes minutes to return it to the
// system. It tunes the whole process, so it is for a program's main function to start.
func (s *Server) HoldMemory(ctx context.Context) {
	const usual, least = 100, 10 // garbage, as a percentage of the live heap
	defer debug.SetGCPercent(debug.SetGCPercent(usual))
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	ticker := time.NewTicker(time.Second / 2)
	defer ticker.Stop()
	for percent, most := usual, 0; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		seated := s.seats.count()
		if most = max(most, seated); seated < most && seated <= most*7/8 {
			debug.FreeOSMemory()
			most = seated
		}
		metrics.Read(live)
		allowed := garbagePerSeat * uint64(seated+4)
		if next := int(min(max(100*allowed/max(live[0].Value.Uint64(), 1), least), usual)); next != percent {
			percent = next
			debug.SetGCPercent(percent)
		}
	}
}
