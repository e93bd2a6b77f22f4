package python

import "driftscope/core"

// A wire is the type in which vectors travel: float32 for a model that has no more, which halves
// the copying.
type wire struct {
	Single bool
}

// appendColumn adds one replica's vector to a part of a request.
func (w wire) appendColumn(part []byte, b *core.Block, replica int) []byte {
	at := len(part)
	part = append(part, make([]byte, w.bytes(b.Dim))...)
	if w.Single {
		gather(numbersOf[float32](part[at:]), b, replica)
	} else {
		b.Column(numbersOf[float64](part[at:]), replica)
	}
	return part
}

// setColumn sets one replica to the i-th vector in a part of a reply.
func (w wire) setColumn(b *core.Block, replica int, part []byte, i int) {
	part = part[i*w.bytes(b.Dim):]
	if w.Single {
		scatter(b, replica, numbersOf[float32](part))
	} else {
		b.SetColumn(replica, numbersOf[float64](part))
	}
}

func (w wire) bytes(dim int) int {
	if w.Single {
		return 4 * dim
	}
	return 8 * dim
}

func gather(dst []float32, b *core.Block, replica int) {
	for j := range dst {
		dst[j] = float32(b.Data[j*b.Width+replica])
	}
}

func scatter(b *core.Block, replica int, src []float32) {
	for j, v := range src[:b.Dim] {
		b.Data[j*b.Width+replica] = float64(v)
	}
}
