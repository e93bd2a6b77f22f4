package sshd

import (
	"bytes"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"driftscope/presets"
	"driftscope/tui/worker"
)

// classroom is a server set up as the serve command does, on the default preset.
func classroom(b *testing.B) *host {
	h := serve(b, Config{Scenarios: []*presets.Scenario{must(presets.Preset(presets.DefaultPreset))(b)}})
	usual := worker.SpareThreads(h.Pool)
	b.Cleanup(func() { runtime.GOMAXPROCS(usual) })
	return h
}

// liveMemory is the heap and the stacks that are in use.
func liveMemory() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc + m.StackInuse)
}

// line reads one line of the screen, at far less cost than all of it.
func (v *visitor) line(y int) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	var line strings.Builder
	for x := range v.emulator.Width() {
		line.WriteString(v.emulator.CellAt(x, y).Content)
	}
	return line.String()
}

func (v *visitor) iteration() float64 {
	k, _ := strconv.ParseFloat(strings.ReplaceAll(append(strings.Fields(v.line(1)), "", "")[1], ",", ""), 64)
	return k
}

// attend changes G every two seconds or so, 25 times or until the run nears its end. It returns how many
// milliseconds each change took to go through the worker and reach the screen.
func (v *visitor) attend(random *rand.Rand) (waits []float64) {
	for i := 0; i < 25 && v.iteration() < 8000; i++ {
		time.Sleep(time.Second + time.Duration(random.Int64N(int64(2*time.Second))))
		key, shows := [2]string{"G", "g"}[i%2], [2]string{"G 2", "G 1"}[i%2]
		pressed := time.Now()
		_, _ = io.WriteString(v.keys, key)
		waits = append(waits, v.await(pressed, func(v *visitor) bool { return strings.Contains(v.line(0), shows) }))
	}
	return waits
}

// await returns the milliseconds from a key until the screen shows its effect.
func (v *visitor) await(pressed time.Time, shows func(*visitor) bool) float64 {
	for !shows(v) && time.Since(pressed) < patience {
		select {
		case <-v.drawn:
		case <-time.After(time.Second):
		}
	}
	return float64(time.Since(pressed).Microseconds()) / 1e3
}

// BenchmarkClass seats visitors at 160×45 for a minute; a lone one stays to the end of the run, when
// its history is largest. The clients and their terminal emulators share the machine with the server.
func BenchmarkClass(b *testing.B) {
	for _, size := range []int{1, 50} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			h := classroom(b)
			for b.Loop() {
				teach(b, h, size)
			}
		})
	}
}

func teach(b *testing.B, h *host, size int) {
	before, began := liveMemory(), time.Now()
	class := make([]*visitor, size)
	for i := range class {
		class[i] = h.visit("", 160, 45)
	}
	var attending sync.WaitGroup
	waits := make([][]float64, size)
	for i, v := range class {
		v.see("gradient norm")
		attending.Go(func() { waits[i] = v.attend(rand.New(rand.NewPCG(1, uint64(i)))) })
	}
	const window = 10 * time.Second
	paces := make([]float64, size)
	for i, v := range class {
		paces[i] = -v.iteration()
	}
	time.Sleep(window)
	for i, v := range class {
		paces[i] = (paces[i] + v.iteration()) / window.Seconds()
	}
	attending.Wait()
	most := 0
	for _, v := range class {
		v.mu.Lock()
		most = max(most, v.received)
		v.mu.Unlock()
	}
	b.ReportMetric(float64(most)/1e3/time.Since(began).Seconds(), "most-kB/s")
	for _, v := range class {
		if size == 1 {
			v.see("finished")
		}
		v.blind()
	}
	b.ReportMetric((liveMemory()-before)/1e6/float64(size), "MB/session")
	all := slices.Sorted(slices.Values(slices.Concat(waits...)))
	b.ReportMetric(float64(len(all)), "keys")
	b.ReportMetric(stat.Quantile(0.5, stat.Empirical, all, nil), "median-ms/key")
	b.ReportMetric(stat.Quantile(0.95, stat.Empirical, all, nil), "p95-ms/key")
	b.ReportMetric(stat.Mean(paces, nil), "updates/s")
	b.ReportMetric(slices.Min(paces)/stat.Mean(paces, nil), "slowest/mean")
	for _, v := range class {
		_ = v.client.Close()
	}
	eventually(b, "the class leaves", func() bool { return h.seats.count() == 0 })
}

// drop connects n times, and each time pulls the plug at another stage.
func (h *host) drop(n int) {
	for i := range n {
		conn := h.connect()
		if stage := i % 4; stage > 0 {
			session := must(must(h.handshake(conn))(h.t).NewSession())(h.t)
			screen := must(session.StdoutPipe())(h.t)
			must(0, session.RequestPty("xterm-256color", 45, 160, nil))(h.t)
			must(0, session.WindowChange(40, 150))(h.t)
			if stage > 1 {
				must(0, session.Shell())(h.t)
			}
			if stage > 2 {
				must(io.CopyN(io.Discard, screen, 4000))(h.t) // into its charts
			}
		}
		_ = conn.Close()
	}
	eventually(h.t, "all have left", func() bool {
		h.lobby.mu.Lock()
		defer h.lobby.mu.Unlock()
		return len(h.lobby.waiting) == 0 && h.seats.count() == 0
	})
}

func BenchmarkConnectAndDrop(b *testing.B) {
	h := classroom(b)
	settled := func() (goroutines, megabytes float64) {
		time.Sleep(2 * time.Second)
		h.log.mu.Lock()
		h.log.buffer = bytes.Buffer{}
		h.log.mu.Unlock()
		return float64(runtime.NumGoroutine()), liveMemory() / 1e6
	}
	h.drop(8) // fills what is made once
	for b.Loop() {
		goroutines, megabytes := settled()
		h.drop(500)
		goroutinesAfter, megabytesAfter := settled()
		b.ReportMetric(goroutines, "goroutines-before")
		b.ReportMetric(goroutinesAfter, "goroutines-after")
		b.ReportMetric(megabytes, "MB-before")
		b.ReportMetric(megabytesAfter, "MB-after")
	}
}

func TestDroppedClientsLeaveNoGoroutines(t *testing.T) {
	h := serve(t, Config{})
	h.drop(1)
	before := runtime.NumGoroutine()
	h.drop(24)
	eventually(t, "the goroutines end", func() bool { return runtime.NumGoroutine() <= before })
}
