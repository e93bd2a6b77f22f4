package vec

import (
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
