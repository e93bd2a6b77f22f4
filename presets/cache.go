package presets

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	cachedProblems = 16
	cachedBytes    = 256 << 20 // the newest problem stays whatever its size
)

// A cache keeps the problems built last. Its zero value is ready for use.
type cache struct {
	mu       sync.Mutex
	built    *simplelru.LRU[string, *instance]
	bytes    int64
	building map[string]chan struct{} // closed when that build ends
}

// get returns the instance for key, making it unless another goroutine is. A
// failed build is not shared, since it may only have been cancelled.
func (c *cache) get(ctx context.Context, key string, build func() (*instance, error)) (made *instance, err error) {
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
func (c *cache) claim(key string) (*instance, <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.built == nil {
		c.built, _ = simplelru.NewLRU(cachedProblems, func(_ string, old *instance) { c.bytes -= old.bytes })
		c.building = map[string]chan struct{}{}
	}
	if found, ok := c.built.Get(key); ok {
		return found, nil
	}
	busy := c.building[key]
	if busy == nil {
		c.building[key] = make(chan struct{})
	}
	return nil, busy
}

func (c *cache) release(key string, made *instance) {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.building[key])
	delete(c.building, key)
	if made == nil {
		return
	}
	c.bytes += made.bytes
	c.built.Add(key, made)
	for c.bytes > cachedBytes && c.built.Len() > 1 {
		c.built.RemoveOldest()
	}
}

// problemKey identifies the problem that a scenario builds, down to the
// version of its data file.
func (s *Scenario) problemKey() string {
	var key strings.Builder
	a := problemSection.arguments(s.problem)
	for _, p := range a.parameters {
		fmt.Fprintln(&key, a.has(p.Name), a.value(p.Name).toml())
	}
	if path := s.dataPath(); path != "" {
		fmt.Fprintln(&key, path)
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(&key, info.Size(), info.ModTime().UnixNano())
		}
	}
	return key.String()
}
