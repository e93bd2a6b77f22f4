//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// watchFamily samples the memory of a process and its descendants together, until its result is
// called. The kernel's own peak is that of the largest alone. Outside Linux it finds 0.
func watchFamily(pid int) (peak func() int64) {
	stop, result := make(chan struct{}), make(chan int64)
	go func() {
		var most int64
		for ticks := time.Tick(250 * time.Millisecond); ; {
			select {
			case <-ticks:
				most = max(most, familyBytes(fmt.Sprint(pid)))
			case <-stop:
				result <- most
				return
			}
		}
	}()
	return func() int64 {
		close(stop)
		return <-result
	}
}

// familyBytes counts a shared page once.
func familyBytes(pid string) int64 {
	var kibibytes int64
	rollup, _ := os.ReadFile("/proc/" + pid + "/smaps_rollup") // the process may have ended
	_, share, _ := strings.Cut(string(rollup), "\nPss:")
	_, _ = fmt.Sscan(share, &kibibytes)
	total := kibibytes << 10
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += familyBytes(child)
		}
	}
	return total
}
