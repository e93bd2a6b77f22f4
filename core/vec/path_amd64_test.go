package vec

import (
	"math"
	"os"
	"regexp"
	"testing"
)

// The generator's allocator would hand out Y16 to Y31 if it ran short. They need
// AVX-512, so no test on a processor that has it would notice.
func TestAVX2CodeUsesSixteenRegisters(t *testing.T) {
	source, err := os.ReadFile("kernels_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	if line := regexp.MustCompile(`.*\b[XY](1[6-9]|[23]\d)\b.*`).Find(source); line != nil {
		t.Errorf("%s", line)
	}
}

// Few degrees of freedom reach every range of Expm1's argument, and very many reach its least.
func TestStudentsHaveTheBitsOfTheLibrarysFunctions(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		b := NewBlock(1<<14, Width)
		for _, df := range []float64{0.5, 0.7, 1, 1.5, 2, 3, 30, 1e6, 1e17, 1e300} {
			streams := newOperands(1, Width, int(math.Log(df)*10)+10).streams
			alone := streams
			b.Students(&streams, df)
			for i, got := range b.Data {
				if want := alone[i%Width].student(df); got != want {
					t.Fatalf("draw %d with %g degrees of freedom is %v, not %v", i, df, got, want)
				}
			}
		}
	})
}
