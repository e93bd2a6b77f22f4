package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"driftscope/presets/catalogue"
	"driftscope/presets/internal/schema"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	cachedProblems = 16
	cachedBytes    = 256 << 20 // the newest problem stays whatever its size
)

// A Cache keeps the problems built last. Its zero value is ready for use.
type Cache struct {
	mu       sync.Mutex
	built    *simplelru.LRU[identity, *Instance]
	bytes    int64
	building map[source]chan struct{} // closed when that build ends
}

// Get returns the instance of a [problem] table whose paths start from the working directory.
// It builds anew if the problem's files have changed.
func (c *Cache) Get(ctx context.Context, problem schema.Table, host catalogue.Host) (*Instance, error) {
	key := identify(problem)
	c.dropStale(key)
	return c.get(ctx, key, func() (*Instance, error) { return build(ctx, problem, host, c.rebuilder(key)) })
}

// GetFrozen is Get that takes no notice of changes to files.
func (c *Cache) GetFrozen(ctx context.Context, problem schema.Table, host catalogue.Host) (*Instance, error) {
	key := identify(problem)
	key.files = ""
	return c.get(ctx, key, func() (*Instance, error) { return build(ctx, problem, host, c.rebuilder(key)) })
}

// rebuilder is the Rebuild of a kept problem with the same inputs, or nil.
func (c *Cache) rebuilder(key identity) builder {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, other := range c.built.Keys() {
		if kept, _ := c.built.Peek(other); other.source == key.source {
			return kept.Rebuild
		}
	}
	return nil
}

func (c *Cache) dropStale(key identity) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.built == nil {
		return
	}
	if kept, ok := c.built.Peek(key); ok && kept.Stale != nil && kept.Stale() {
		c.built.Remove(key)
	}
}

// get returns the instance for key, making it unless another goroutine is. A
// failed build is not shared, since it may only have been cancelled.
func (c *Cache) get(ctx context.Context, key identity, build func() (*Instance, error)) (made *Instance, err error) {
	for {
		found, busy := c.claim(key)
		if found != nil {
			return found, nil
		}
		if busy == nil {
			break
		}
		select {
		case <-busy:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	defer func() { c.release(key, made) }()
	return build()
}

// claim returns the instance, or a channel to wait on, or neither, in which
// case the caller is to build it and then release the key.
func (c *Cache) claim(key identity) (*Instance, <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.built == nil {
		c.built, _ = simplelru.NewLRU(cachedProblems, func(_ identity, old *Instance) { c.bytes -= old.Bytes })
		c.building = map[source]chan struct{}{}
	}
	if found, ok := c.built.Get(key); ok {
		return found, nil
	}
	busy := c.building[key.source]
	if busy == nil {
		c.building[key.source] = make(chan struct{})
	}
	return nil, busy
}

func (c *Cache) release(key identity, made *Instance) {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.building[key.source])
	delete(c.building, key.source)
	if made == nil {
		return
	}
	for _, old := range c.built.Keys() {
		if old.settings == key.settings {
			c.built.Remove(old) // its files have changed since
		}
	}
	c.bytes += made.Bytes
	c.built.Add(key, made)
	for c.bytes > cachedBytes && c.built.Len() > 1 {
		c.built.RemoveOldest()
	}
}

// Close closes the problems that are kept.
func (c *Cache) Close() (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.built == nil {
		return nil
	}
	for _, made := range c.built.Values() {
		if made.close != nil {
			err = errors.Join(err, made.close())
		}
	}
	c.built.Purge()
	return err
}

// An identity tells a problem from others, down to the versions of its files.
type identity struct {
	settings string
	source
}

// A source is what problems that share the slow part of their build have in common.
type source struct{ inputs, files string }

func identify(problem schema.Table) identity {
	var settings, inputs, files strings.Builder
	a := schema.Problem.Args(problem)
	for _, p := range schema.ProblemOf(problem).Inputs {
		fmt.Fprintln(&inputs, a.Text("name"), a.Value(p.Name).TOML())
	}
	for _, p := range a.Parameters {
		if a.Value(p.Name).Equal(p.Default) {
			continue
		}
		fmt.Fprintln(&settings, p.Name, a.Value(p.Name).TOML())
		if p.Kind != catalogue.KindPath {
			continue
		}
		if info, err := os.Stat(a.Text(p.Name)); err == nil {
			fmt.Fprintln(&files, info.Size(), info.ModTime().UnixNano())
		}
	}
	return identity{settings.String(), source{cmp.Or(inputs.String(), settings.String()), files.String()}}
}
