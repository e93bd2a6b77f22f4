package sshd

import (
	"net"
	"sync"
)

// A tally counts what is in use, in all and by each address.
type tally struct {
	most, mostEach int

	mu    sync.Mutex
	total int
	each  map[string]int
}

// take counts one more for an address, unless that would pass a cap. Calling release gives it back.
func (t *tally) take(from net.Addr) (release func(), ok bool) {
	host := hostOf(from)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.total >= t.most || t.each[host] >= t.mostEach {
		return nil, false
	}
	if t.each == nil {
		t.each = map[string]int{}
	}
	t.total++
	t.each[host]++
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.total--
		if t.each[host]--; t.each[host] == 0 {
			delete(t.each, host)
		}
	}, true
}

func (t *tally) count() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.total
}

func hostOf(address net.Addr) string {
	host, _, _ := net.SplitHostPort(address.String()) // a TCP address always splits
	return host
}
