//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/cpu"
)

// entry is one program on one workload: a row of the table.
type entry struct {
	workload, program string
	command, env      []string
	peer              bool   // it reports its own time
	check             string // the metric of the first lane that the peers print too
	rivals            []*entry
	base              *entry // the run that this one is ten times of

	seconds   []float64
	peakBytes int64
	result    float64
}

// workload is a scenario in bench, and the script of the same name in bench/peers.
type workload struct {
	name, check string
	libraries   []string
	grid        []string // makes the workload a study, whose result is that of the best cell
	data        string   // the file that both read, if any
	python      bool     // the script is our model too, and does our arithmetic
}

func workloads(mushrooms, wdbc string) []workload {
	return []workload{
		{name: "phase", check: "mean_grad_norm", libraries: []string{"numpy", "jax"}},
		{name: "rough", check: "mean_grad_norm_sq", libraries: []string{"numpy", "jax", "numba"}},
		{name: "chain", check: "mean_grad_norm", libraries: []string{"numpy", "jax", "numba"}},
		{name: "rows", check: "grad_norm", libraries: []string{"numba"}, data: mushrooms},
		{name: "heavy", check: "grad_norm", libraries: []string{"numpy", "jax"}, grid: []string{"lane.1.step=1e-5..1e-2:8", "lane.1.clip=0.1..100:8"}},
		{name: "table", check: "grad_norm", libraries: []string{"numpy", "jax"}, grid: []string{"lane.1.step=1e-4..1e-1:8", "lane.1.mix=0.01..1:8"}, data: wdbc},
		{name: "mlp", check: "gap", libraries: []string{"torch"}, python: true},
		{name: "cnn", check: "gap", libraries: []string{"torch"}, python: true},
	}
}

// programs are the executables to be timed.
type programs struct{ native, python string }

// entries are our builds and then the peers.
func (w workload) entries(p programs) []*entry {
	var settings, files []string
	if w.data != "" {
		settings, files = []string{"--set", "problem.data=" + w.data}, []string{w.data}
	}
	var rivals []*entry
	for _, library := range w.libraries {
		command := append([]string{p.python, "bench/peers/" + w.name + ".py", library}, files...)
		rivals = append(rivals, &entry{workload: w.name, program: library, peer: true, command: command})
	}
	ours := func(program string, env ...string) *entry {
		return &entry{workload: w.name, program: program, command: append(w.command(p.native), settings...), env: env, check: w.check, rivals: rivals}
	}
	if w.python {
		settings = []string{"--python", p.python}
	}
	builds := []*entry{ours("driftscope")}
	if cpu.X86.HasAVX512F && !w.python {
		builds = append(builds, ours("driftscope, AVX2", "GODEBUG=cpu.avx512f=off"))
	}
	return append(builds, rivals...)
}

// scaling has no peers: it makes one size of rough ten times larger, and times reproduce.
func scaling(native string, all []*entry) []*entry {
	rough := all[slices.IndexFunc(all, func(e *entry) bool { return e.workload == "rough" })]
	for _, setting := range []string{"iterations=327680", "trials=2560", "problem.dim=100"} {
		command := append(run(native, "rough"), "--set", setting)
		all = append(all, &entry{workload: "rough, `" + setting + "`", program: "driftscope", command: command, base: rough})
	}
	return append(all, &entry{workload: "`reproduce`", program: "driftscope", command: []string{native, "reproduce", "--json", "--out", native + "-figures"}})
}

func (w workload) command(binary string) []string {
	if w.grid == nil {
		return run(binary, w.name)
	}
	command := []string{binary, "tune", "bench/" + w.name + ".toml", "--json", "--metric", w.check}
	for _, axis := range w.grid {
		command = append(command, "--grid", axis)
	}
	return command
}

func run(binary, workload string) []string {
	return []string{binary, "run", "bench/" + workload + ".toml", "--json"}
}

func build(binary string) error {
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	return nil
}

// measure runs the entry once.
func (e *entry) measure() error {
	cmd := exec.Command(e.command[0], e.command[1:]...)
	cmd.Env, cmd.Stderr = append(os.Environ(), e.env...), os.Stderr
	var out bytes.Buffer
	cmd.Stdout = &out
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return err
	}
	familyPeak := watchFamily(cmd.Process.Pid)
	err := cmd.Wait()
	seconds := time.Since(began).Seconds()
	e.peakBytes = max(e.peakBytes, familyPeak())
	if err != nil {
		return err
	}

	var printed struct {
		Seconds, Check float64
		Lanes          []struct {
			Metrics map[string]struct{ Mean float64 }
			Cells   []struct{ Mean float64 } // the best first
		}
	}
	if e.peer || e.check != "" {
		if err := json.Unmarshal(out.Bytes(), &printed); err != nil {
			return err
		}
	}
	switch {
	case e.peer:
		seconds, e.result = printed.Seconds, printed.Check
	case len(printed.Lanes) == 0:
	case len(printed.Lanes[0].Cells) > 0:
		e.result = printed.Lanes[0].Cells[0].Mean
	default:
		e.result = printed.Lanes[0].Metrics[e.check].Mean
	}
	e.seconds, e.peakBytes = append(e.seconds, seconds), max(e.peakBytes, peakBytes(cmd.ProcessState))
	return nil
}

func peakBytes(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // 32 bits on some systems
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
