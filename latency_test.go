//go:build unix

package main

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"
)

func BenchmarkFirstCharts(b *testing.B) {
	for b.Loop() {
		c := launch(b, b.TempDir()).see("gradient norm")
		b.StopTimer()
		check(b, c.press("q").cmd.Wait())
		b.StartTimer()
	}
}

// BenchmarkKey times a change of G on its way through a worker that is flat out, and onto the screen.
func BenchmarkKey(b *testing.B) {
	c := launch(b, b.TempDir(), "--set", "iterations=1e8", "--set", "view.seconds=0.001").see("gradient norm")
	random := rand.New(rand.NewPCG(1, 1))
	var waits []float64
	for i := 0; b.Loop(); i++ {
		time.Sleep(time.Duration(50+random.IntN(100)) * time.Millisecond) // out of step with the frames
		pressed := time.Now()
		c.press([2]string{"G", "g"}[i%2]).see([2]string{"G 2 ·", "G 1 ·"}[i%2])
		waits = append(waits, time.Since(pressed).Seconds()*1e3)
	}
	slices.Sort(waits)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(stat.Quantile(0.5, stat.Empirical, waits, nil), "median-ms")
	b.ReportMetric(stat.Quantile(0.95, stat.Empirical, waits, nil), "p95-ms")
	b.ReportMetric(slices.Max(waits), "worst-ms")
}

// BenchmarkAtRest gives the share of a core that a paused explorer takes, its start-up included.
func BenchmarkAtRest(b *testing.B) {
	began := time.Now()
	c := launch(b, b.TempDir(), "play", "cubic").see("gradient norm").press(" ").see("paused")
	for b.Loop() {
		time.Sleep(time.Second)
	}
	check(b, c.press("q").cmd.Wait())
	used := c.cmd.ProcessState.UserTime() + c.cmd.ProcessState.SystemTime()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*used.Seconds()/time.Since(began).Seconds(), "%core")
}
