package python

type startRequest struct {
	Do   string `json:"do"`
	Seed uint64 `json:"seed"`
}

// FreshStart is a [core.Starts] that calls the function which Options.Init names.
func (m *Model) FreshStart(seed uint64, interrupted func() bool) ([]float64, error) {
	const seeds = 1 << 31 // what every library takes
	c := newCall(startRequest{"start", seed % seeds})
	if err := m.do(c, interrupted); err != nil {
		return nil, err
	}
	return numbersOf[float64](c.reply[0]), nil
}
