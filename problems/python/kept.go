package python

import (
	"bytes"
	"runtime"
	"sync"

	"driftscope/core"
)

// keeps reports whether the states may stay in Python, on the model's device, since nothing will need a
// copy: no rewind, no other process, and no closure for which an update runs again. s.Opaque then holds tickets.
func (m move) keeps(s *core.State) bool { return s.OneWay() && m.host.oneProcess && !m.Closure }

// droppedTickets are those that no replica holds any more. The next update has Python free their states.
type droppedTickets struct {
	mu      sync.Mutex
	tickets []string
}

// watch gives the ticket that a replica is to hold, given the one in a reply and the one that it had.
func (d *droppedTickets) watch(ticket, held []byte) []byte {
	if bytes.Equal(ticket, held) {
		return held
	}
	runtime.AddCleanup(&ticket[0], d.add, string(ticket))
	return ticket
}

func (d *droppedTickets) add(ticket string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.tickets = append(d.tickets, ticket)
}

func (d *droppedTickets) take() (tickets []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	tickets, d.tickets = d.tickets, nil
	return tickets
}
