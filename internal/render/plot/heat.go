package plot

// Heat is a heat map. Package heat draws one in a terminal. Its cells are of one size.
type Heat struct {
	X, Y    []Tick
	Cells   [][]HeatCell // by row from the bottom, then by column; at least one
	Bar     ColorBar     // drawn once, under the panels
	Outline string       // what the outlined cells have in common, for the legend
}

// A Tick labels a place along an axis of a heat map: 0 is the middle of the first cell, 1 of the next.
type Tick struct {
	At    float64
	Label string
}

// A HeatCell is one rectangle of a heat map.
type HeatCell struct {
	Value    float64 // NaN has no colour
	Lost     float64 // the share of its trials that diverged
	Uphill   bool    // the run ends above its start
	Outlined bool
}

// A ColorBar turns values into colours, from light for Low to dark for High.
type ColorBar struct {
	Label     string
	Low, High float64 // Low < High
	Log       bool
	Open      bool // some values are above High, and take its colour
}

// Share is how far along the bar a value lies, from 0 to 1.
func (b ColorBar) Share(v float64) float64 {
	s := b.Scale()
	return s.Fraction(s.Position(max(b.Low, min(b.High, v))))
}

// Scale is the bar's range.
func (b ColorBar) Scale() Scale {
	s := NewScale(b.Log)
	s.Include(b.Low)
	s.Include(b.High)
	return s
}
