package sshd

import (
	"slices"
	"sync"
)

// A lobby holds the connections that have no seat: those in their handshake, and those that never
// ask for a session, as with ssh -N. It turns nobody away, or they could lock the server.
type lobby struct {
	most int

	mu      sync.Mutex
	waiting []*connection // the longest first
}

// enter adds a connection. If that is one too many, it returns the one that has to go: of the
// address with the most, the one that has waited longest.
func (l *lobby) enter(c *connection) (evicted *connection) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting = append(l.waiting, c)
	if len(l.waiting) <= l.most {
		return nil
	}
	counts, highest := map[string]int{}, 0
	for _, other := range l.waiting {
		counts[other.host]++
		highest = max(highest, counts[other.host])
	}
	i := slices.IndexFunc(l.waiting, func(other *connection) bool { return counts[other.host] == highest })
	evicted = l.waiting[i]
	l.waiting = slices.Delete(l.waiting, i, i+1)
	return evicted
}

func (l *lobby) leave(c *connection) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting = slices.DeleteFunc(l.waiting, func(other *connection) bool { return other == c })
}
