package formula

// tableBudget is how many numbers that depend on i alone a formula computes beforehand.
const tableBudget = 1 << 20

// tables holds what depends on i alone.
type tables struct {
	values    map[tableKey][]float64
	size      int
	positions map[tableKey]positions
}

type tableKey struct {
	node *node
	span *span
}

// positions are the coordinates, from 0, that an index names: those from offset on, or else those
// in the table.
type positions struct {
	offset int32
	table  []int32
}

// tabulate evaluates a function of i.
func tabulate(n *node, s *span) []float64 {
	e, values := newFunction(n).NewEvaluator(), make([]float64, s.count)
	for j := range values {
		values[j] = e.Value([]float64{float64(s.at(j))})
	}
	return values
}

// valuesOf gives nil for a node that is to be computed as the program runs.
func (t *tables) valuesOf(n *node, s *span) []float64 {
	if !n.vector || n.varies || s == anyLength {
		return nil
	}
	key := tableKey{n, s}
	if t.values[key] == nil && (n.kind == kindCounter || t.size+s.count <= tableBudget) {
		t.values[key], t.size = tabulate(n, s), t.size+s.count
	}
	return t.values[key]
}

func (t *tables) positionsOf(index *node, s *span) positions {
	key := tableKey{index, s}
	if known, ok := t.positions[key]; ok || index == nil {
		return known
	}
	table, consecutive := make([]int32, s.count), true
	for j, number := range tabulate(index, s) {
		table[j] = int32(number) - 1
		consecutive = consecutive && table[j] == table[0]+int32(j)
	}
	if t.positions[key] = (positions{table: table}); consecutive {
		t.positions[key] = positions{offset: table[0]}
	}
	return t.positions[key]
}
