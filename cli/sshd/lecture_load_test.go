//go:build unix

package sshd

import (
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"driftscope/presets"
	"driftscope/presets/catalogue"
	"driftscope/tui/worker"
)

// BenchmarkLecture seats 200 followers, with windows from 80×24 to 160×45, of ten sizes or all
// different. The presenter's run is under way, and G or the layout of the charts changes about once a second.
// Each change is timed until it is on each follower's screen. The clients and their terminal
// emulators share the machine with the server.
func BenchmarkLecture(b *testing.B) {
	for _, sizes := range []int{10, 200} {
		b.Run(strconv.Itoa(sizes)+" sizes", func(b *testing.B) {
			for b.Loop() {
				present(b, 200, sizes)
			}
		})
	}
}

func present(b *testing.B, followers, sizes int) {
	s := must(must(presets.Preset(presets.DefaultPreset))(b).With(presets.Assignment{Key: "view.seconds", Value: catalogue.Number(45)}))(b)
	h, p := lecture(b, Config{MaxSessions: followers}, s)
	defer runtime.GOMAXPROCS(worker.SpareThreads(h.Pool))
	p.press(" ").see("paused")
	before, class := liveMemory(), make([]*visitor, followers)
	for i := range class {
		size := i % sizes * 200 / sizes
		class[i] = h.visit("", 80+size*81/200, 24+size%3*7+size*8/200).see("gradient norm")
	}
	p.press(" ")
	began := time.Now()
	var waits, costs []float64
	for i := range 36 {
		time.Sleep(700*time.Millisecond + time.Duration(i*137%600)*time.Millisecond)
		change := [4]struct {
			key   string
			shows func(v *visitor) bool
		}{
			{"G", func(v *visitor) bool { return strings.Contains(v.line(0), "G 2") }},
			{"f", func(v *visitor) bool { return !strings.Contains(v.line(2)+v.line(3), "drift") }},
			{"g", func(v *visitor) bool { return strings.Contains(v.line(0), "G 1") }},
			{"f", func(v *visitor) bool { return strings.Contains(v.line(2)+v.line(3), "drift") }},
		}[i%4]
		if slices.ContainsFunc(class, change.shows) {
			b.Fatalf("change %d shows before it is made", i)
		}
		var watching sync.WaitGroup
		took, pressed, used := make([]float64, followers), time.Now(), processorTime(b)
		p.press(change.key)
		for j, v := range class {
			watching.Go(func() { took[j] = v.await(pressed, change.shows) })
		}
		watching.Wait()
		waits, costs = append(waits, took...), append(costs, (processorTime(b)-used).Seconds()*1e3)
	}
	seconds, most := time.Since(began).Seconds(), 0
	for _, v := range class {
		v.blind()
		v.mu.Lock()
		most = max(most, v.received)
		v.mu.Unlock()
	}
	slices.Sort(waits)
	slices.Sort(costs)
	b.ReportMetric(stat.Quantile(0.5, stat.Empirical, costs, nil), "median-cpu-ms/change")
	b.ReportMetric(stat.Quantile(0.95, stat.Empirical, costs, nil), "p95-cpu-ms/change")
	b.ReportMetric(stat.Quantile(0.5, stat.Empirical, waits, nil), "median-ms/change")
	b.ReportMetric(stat.Quantile(0.95, stat.Empirical, waits, nil), "p95-ms/change")
	b.ReportMetric(float64(most)/1e3/seconds, "most-kB/s")
	b.ReportMetric((liveMemory()-before)/1e6/float64(followers), "MB/follower")
}

// processorTime is what the process has used so far. Unlike a wait, it means something on a busy machine.
func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))(b)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
