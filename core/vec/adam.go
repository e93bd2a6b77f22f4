package vec

import "math"

// AdamRates are the numbers of one update of Adam. The weights correct the moments' bias.
type AdamRates struct {
	Beta1, Beta2, FirstWeight, SecondWeight, Epsilon float64
}

// AdamDirection takes g into the moving averages first, of g, and second, of g², and sets
// b = (first/FirstWeight)/(√(second/SecondWeight) + Epsilon).
func AdamDirection(b, first, second, g *Block, a AdamRates) {
	out, m, u, fresh := b.Data, b.like(first), b.like(second), b.like(g)
	mix1, mix2 := 1-a.Beta1, 1-a.Beta2
	for i := adamRows(out, m, u, fresh, a.Beta1, mix1, a.Beta2, mix2, a.FirstWeight, a.SecondWeight, a.Epsilon); i < len(out); i++ {
		m[i] = float64(a.Beta1*m[i]) + float64(mix1*fresh[i])
		u[i] = float64(a.Beta2*u[i]) + float64(mix2*fresh[i]*fresh[i])
		out[i] = m[i] / a.FirstWeight / (math.Sqrt(u[i]/a.SecondWeight) + a.Epsilon)
	}
}
