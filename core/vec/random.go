package vec

// Normals fills b from N(0, 1). Replica r draws from s[r] and advances it.
func (b *Block) Normals(s *Streams) { b.fill(s, normals, 0) }

// Uniforms fills b uniformly from [0, scale). Replica r draws from s[r] and advances it.
func (b *Block) Uniforms(s *Streams, scale float64) { b.fill(s, uniforms, scale) }

// PowersOfTwo fills b with 2^J, where P(J = j) = 2^(−j−1). Replica r draws from s[r] and advances it.
func (b *Block) PowersOfTwo(s *Streams) { b.fill(s, powersOfTwo, 0) }

// Students fills b from Student's distribution with df ≥ 0.5 degrees of freedom. Replica r draws from
// s[r] and advances it.
func (b *Block) Students(s *Streams, df float64) { b.fill(s, students, df) }

// A distribution has at most one parameter: the scale of uniforms, or the degrees of freedom of students.
type distribution int

const (
	normals distribution = iota
	uniforms
	powersOfTwo
	students
)

// stride is how far one number moves a stream.
func (d distribution) stride() Stream {
	step := Stream(increment)
	if d == normals || d == students {
		return 2 * step
	}
	return step
}

func (d distribution) draw(s *Stream, parameter float64) float64 {
	switch d {
	case normals:
		return s.normal()
	case students:
		return s.student(parameter)
	case uniforms:
		return s.Float64() * parameter
	default:
		return s.powerOfTwo()
	}
}

// drawRows fills lane l of each row from lanes[l], which moves by step from row to row.
func (d distribution) drawRows(out []float64, width int, lanes *Streams, step Stream, parameter float64) {
	first := (*uint64)(&lanes[0])
	switch d {
	case normals:
		normalsRows(out, width, first, uint64(step))
	case students:
		studentsRows(out, width, first, uint64(step), parameter, -2/parameter)
	case uniforms:
		uniformsRows(out, width, first, uint64(step), parameter)
	default:
		powersOfTwoRows(out, width, first, uint64(step))
	}
}

func (b *Block) fill(s *Streams, d distribution, parameter float64) {
	switch {
	case active == portable, active == neon && d == students:
		for i, r := 0, 0; i < len(b.Data); i, r = i+1, next(r, b.Width) {
			b.Data[i] = d.draw(&s[r], parameter)
		}
	case b.fasterByReplica(4):
		for r := range b.Width {
			b.fillColumn(r, s[r], d, parameter)
			s[r] += Stream(b.Dim) * d.stride()
		}
	default:
		d.drawRows(b.Data, b.Width, s, d.stride(), parameter)
	}
}

// fillColumn spreads one replica's consecutive draws across the lanes.
func (b *Block) fillColumn(r int, s Stream, d distribution, parameter float64) {
	var lanes Streams
	for l := range lanes {
		lanes[l] = s + Stream(l)*d.stride()
	}
	var buf [8 * Width]float64
	data, w := b.Data, b.Width
	for j := 0; j < b.Dim; j += len(buf) {
		n := min(len(buf), b.Dim-j)
		d.drawRows(buf[:roundUp(n)], Width, &lanes, Width*d.stride(), parameter)
		for i, v := range buf[:n] {
			data[(j+i)*w+r] = v
		}
	}
}
