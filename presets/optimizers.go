package presets

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"driftscope/core"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/literal"
	"driftscope/presets/internal/rule"
	"driftscope/presets/internal/schema"
	"driftscope/problems/python"
)

const (
	optimizerTimeout = time.Minute // where no problem.timeout says otherwise
	maxSourceBytes   = 8 << 20
)

// optimizers are a scenario's methods from torch and optax, loaded for its problem. All are loaded,
// since a key may hand any to a lane, but a fault counts only once a lane names the method.
type optimizers struct {
	methods map[string]catalogue.Method
	faults  map[string]error
	digests map[string]string // of the files of those that have one
}

// An optimizerHost is what a builder keeps for optimizers from one build to the next.
type optimizerHost struct {
	mu        sync.Mutex
	processes *python.Model     // for problems that have none of their own
	sources   map[string][]byte // by path, if the builder is frozen
}

func (b *Builder) loadOptimizers(ctx context.Context, s *Scenario, p *core.Problem, progress Progress) (optimizers, error) {
	loaded := optimizers{methods: map[string]catalogue.Method{}, faults: map[string]error{}, digests: map[string]string{}}
	for _, r := range s.settings.Rules {
		library := r.Library()
		if library == "" {
			continue
		}
		entry := s.settings.Methods().Find(r.Name)
		spec, err := b.specOf(s, r.Table)
		var optimizer *python.Optimizer
		if err == nil {
			progress("loading "+r.Name, 0)
			optimizer, err = b.loadOptimizer(ctx, spec, entry, p)
		}
		if err != nil {
			loaded.faults[r.Name] = schema.Blame(schema.Table(r.Table).Get(library).Line(), schema.RulePrefix+r.Name+"."+library, err)
			continue
		}
		loaded.methods[r.Name] = rule.Loaded(entry, optimizer)
		if spec.Path != "" {
			loaded.digests[r.Name] = fmt.Sprintf("%x", sha256.Sum256(spec.Source))
		}
	}
	return loaded, ctx.Err()
}

// specOf reads no file without the user's consent to run it.
func (b *Builder) specOf(s *Scenario, t rule.Table) (spec python.OptimizerSpec, err error) {
	file, name := t.Target()
	spec = python.OptimizerSpec{Library: t.Library(), Name: name}
	switch {
	case b.Limits.NoFiles:
		return spec, errors.New("no Python code runs here")
	case b.Python == "":
		return spec, fmt.Errorf("this would run the code in %s; if you trust it, name an interpreter, as in --python python3", literal.Excerpt(cmp.Or(file, name)))
	case file == "":
		return spec, nil
	}
	spec.Path = s.locate(file)
	if spec.Source, err = cmp.Or(b.lender, b).optimizers.read(spec.Path, b.Frozen); err != nil {
		return spec, fmt.Errorf("%s: %w", file, err)
	}
	return spec, nil
}

func (b *Builder) loadOptimizer(ctx context.Context, spec python.OptimizerSpec, entry catalogue.Method, p *core.Problem) (_ *python.Optimizer, err error) {
	host, isPython := p.Objective.(*python.Model)
	if !isPython {
		host, err = cmp.Or(b.lender, b).optimizers.start(python.Options{Interpreter: b.Python, Processes: b.Processes, Output: b.Output, Timeout: optimizerTimeout})
	}
	if err != nil {
		return nil, err
	}
	return host.Optimizer(ctx, spec, rule.Keywords(entry, nil), p.Start)
}

func (h *optimizerHost) read(path string, frozen bool) ([]byte, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if source, kept := h.sources[path]; kept && frozen {
		return source, nil
	}
	if info, err := os.Stat(path); err != nil {
		return nil, errors.Unwrap(err)
	} else if !info.Mode().IsRegular() || info.Size() > maxSourceBytes {
		return nil, errors.New("it is not a file of up to 8 MiB")
	}
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if h.sources == nil {
		h.sources = map[string][]byte{}
	}
	h.sources[path] = source
	return source, nil
}

func (h *optimizerHost) start(options python.Options) (_ *python.Model, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.processes == nil {
		h.processes, err = python.WithoutFile(options)
	}
	return h.processes, err
}

func (h *optimizerHost) close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.processes == nil {
		return nil
	}
	defer func() { h.processes = nil }()
	return h.processes.Close()
}

// optimizerFiles are those that the scenario's methods name, as seen from the working directory.
func (s *Scenario) optimizerFiles() (files []string) {
	for _, r := range s.settings.Rules {
		if file, _ := r.Target(); file != "" {
			files = append(files, s.locate(file))
		}
	}
	return files
}
