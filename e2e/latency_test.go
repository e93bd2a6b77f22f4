//go:build unix

package e2e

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

// BenchmarkKey times a change on its way through a worker that is flat out, and onto the screen.
func BenchmarkKey(b *testing.B) {
	b.Run("noise level", func(b *testing.B) { timeKeys(b, [][2]string{{"G", "G 2 ·"}, {"g", "G 1 ·"}}) })
	b.Run("chooser", func(b *testing.B) {
		timeKeys(b, [][2]string{{"m", "▸ nstorm"}, {"\x1b[A", "▸ nsgdm"}, {"\x1b[B", "▸ nstorm"}, {"\x1b[A", "▸ nsgdm"}, {"\r", "q quit"}})
	})
}

// timeKeys presses the keys in turn, and waits for what each shows.
func timeKeys(b *testing.B, keys [][2]string) {
	c := launch(b, b.TempDir(), "--set", "iterations=1e8", "--set", "view.seconds=0.001").see("gradient norm")
	random := rand.New(rand.NewPCG(1, 1))
	var waits []float64
	for i := 0; b.Loop(); i++ {
		time.Sleep(time.Duration(50+random.IntN(100)) * time.Millisecond) // out of step with the frames
		pressed := time.Now()
		c.press(keys[i%len(keys)][0]).see(keys[i%len(keys)][1])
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

// BenchmarkTraffic gives the bytes that a preset sends to the terminal, and so over SSH, in its
// first 20 seconds or until it ends: on average, and in the busiest second.
func BenchmarkTraffic(b *testing.B) {
	for _, preset := range []string{"phase-retrieval", "tour", "geometries", "runaway"} {
		b.Run(preset, func(b *testing.B) {
			for b.Loop() {
				c := launch(b, b.TempDir(), "play", preset).see("gradient norm")
				var rates []float64
				for before := 0; len(rates) < 20; {
					time.Sleep(time.Second)
					c.mu.Lock()
					sent := c.received - before
					before = c.received
					c.mu.Unlock()
					if sent == 0 {
						break
					}
					rates = append(rates, float64(sent)/1e3)
				}
				check(b, c.press("q").cmd.Wait())
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(stat.Mean(rates, nil), "kB/s")
				b.ReportMetric(slices.Max(rates), "busiest-kB/s")
			}
		})
	}
}
