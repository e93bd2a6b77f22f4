package array

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
)

func file(version byte, dtype, shape string, order binary.ByteOrder, numbers any) []byte {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': %s, }\n", dtype, shape)
	content := binary.LittleEndian.AppendUint16(append([]byte(Magic), version, 0), uint16(len(header)))
	if version > 1 {
		content = append(content, 0, 0)
	}
	content, _ = binary.Append(append(content, header...), order, numbers)
	return content
}

func load(content []byte) (*Array, error) {
	a, err := Open(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	return a, a.Load(1 << 20)
}

func TestEveryVersionAndType(t *testing.T) {
	for version := byte(1); version <= 3; version++ {
		for dtype, numbers := range map[string]any{
			"f8": []float64{3, -2}, "f4": []float32{3, -2}, "i8": []int64{3, -2}, "i4": []int32{3, -2}, "i2": []int16{3, -2}, "i1": []int8{3, -2},
		} {
			for mark, order := range map[string]binary.ByteOrder{"<": binary.LittleEndian, ">": binary.BigEndian} {
				a, err := load(file(version, mark+dtype, "(2,)", order, numbers))
				if err != nil || a.At(0) != 3 || a.At(1) != -2 {
					t.Errorf("version %d, %s%s: %+v, %v", version, mark, dtype, a, err)
				}
			}
		}
	}
}

func TestWhatAHeaderClaimsIsNotAllocated(t *testing.T) {
	for want, content := range map[string][]byte{
		"not a whole .npy file": []byte(Magic + "\x02\x00\xff\xff\xff\xff{"),
		"over the limit":        file(1, "<f8", "(4611686018427387904, 4)", binary.LittleEndian, []float64{1}),
		"version 4":             file(4, "<f8", "(1,)", binary.LittleEndian, []float64{1}),
		`dtype is "|O"`:         file(1, "|O", "(1,)", binary.LittleEndian, []float64{1}),
	} {
		if _, err := load(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
