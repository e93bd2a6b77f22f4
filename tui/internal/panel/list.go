package panel

import (
	"iter"

	tea "charm.land/bubbletea/v2"
)

// A List is the place in some rows that scroll.
type List struct {
	At int // the chosen row

	top, rows, height int
}

// Fit keeps the chosen row in sight, now that there are this many rows and lines for them.
func (l *List) Fit(rows, height int) {
	l.rows, l.height = rows, max(height, 1)
	l.At = max(min(l.At, rows-1), 0)
	l.top = max(min(l.top, l.At-1, rows-l.height), min(l.At+2, rows)-l.height, 0) // with a row to spare at each end
}

// Move follows the arrows, the page keys and the mouse, and reports whether msg was one of them.
// The list starts at this line of its panel.
func (l *List) Move(msg tea.Msg, line int) bool {
	by := 0
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		by = map[string]int{"up": -1, "down": 1, "pgup": -l.height, "pgdown": l.height}[msg.String()]
	case tea.MouseWheelMsg:
		by = map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[msg.Button]
	case tea.MouseClickMsg:
		if y := msg.Y - line; y >= 0 && y < l.height {
			by = l.top + y - l.At
		}
	}
	l.At += by
	l.Fit(l.rows, l.height)
	return by != 0
}

// Visible yields the rows in sight.
func (l *List) Visible() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := l.top; i < min(l.top+l.height, l.rows) && yield(i); i++ {
		}
	}
}

// Below is the number of rows under those in sight.
func (l *List) Below() int { return max(l.rows-l.top-l.height, 0) }
