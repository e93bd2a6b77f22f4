// Package array reads the numbers of a NumPy .npy file.
package array

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
)

// Magic starts every .npy file.
const Magic = "\x93NUMPY"

// maxHeaderBytes is the most that version 1 can state. NumPy itself reads no more than 10,000.
const maxHeaderBytes = math.MaxUint16

var errNotNPY = errors.New("it is not a whole .npy file, as numpy.save writes one")

// Shape is the length of each axis.
type Shape []int

// String writes the shape as NumPy does.
func (s Shape) String() string {
	return strings.NewReplacer("[", "(", " ", ", ", "]", ")").Replace(fmt.Sprint([]int(s)))
}

// Array is an open file. Its shape is known before its numbers are read, so that a caller can refuse it.
type Array struct {
	Shape Shape
	// ByColumn says that the first axis runs fastest, as in Fortran.
	ByColumn bool
	Single   bool // its numbers are float32

	source  io.Reader
	element element
	order   binary.ByteOrder
	data    []byte
}

// element is a dtype: its size in bytes, and the number that its bits stand for.
type element struct {
	size  int
	value func(bits uint64) float64
}

func integer[T int8 | int16 | int32 | int64 | uint64](bits uint64) float64 { return float64(T(bits)) }

var elements = map[string]element{
	"f8": {8, math.Float64frombits},
	"f4": {4, func(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits))) }},
	"i8": {8, integer[int64]}, "i4": {4, integer[int32]}, "i2": {2, integer[int16]}, "i1": {1, integer[int8]},
	"u8": {8, integer[uint64]}, "u4": {4, integer[uint64]}, "u2": {2, integer[uint64]}, "u1": {1, integer[uint64]},
}

// Open reads the header of a file.
func Open(source io.Reader) (*Array, error) {
	header, err := readHeader(source)
	if err != nil {
		return nil, err
	}
	described := header.Descr
	element, known := elements[strings.Trim(described.Type, "'<>|")]
	if strings.HasPrefix(strings.Trim(described.Type, "'"), "[") {
		return nil, errors.New("it has named fields; save numpy.lib.recfunctions.structured_to_unstructured(a)")
	}
	if !known {
		return nil, fmt.Errorf("its dtype is %.40q; save it with .astype(float)", strings.Trim(described.Type, "'"))
	}
	a := &Array{Shape: described.Shape, ByColumn: described.Fortran, source: source, element: element, order: binary.LittleEndian}
	a.Single = strings.Contains(described.Type, "f4")
	if strings.Contains(described.Type, ">") {
		a.order = binary.BigEndian
	}
	return a, nil
}

// readHeader hands npyio the header as one of version 1. It would allocate whatever length a later
// version claims, and does not know version 3, which differs from 2 only in allowing UTF-8.
func readHeader(source io.Reader) (header npy.Header, err error) {
	var start struct {
		Magic        [len(Magic)]byte
		Major, Minor byte
	}
	if binary.Read(source, binary.LittleEndian, &start) != nil || string(start.Magic[:]) != Magic {
		return header, errNotNPY
	}
	lengthBytes, known := map[byte]int{1: 2, 2: 4, 3: 4}[start.Major]
	if !known {
		return header, fmt.Errorf("it is in version %d of the .npy format, and 1 to 3 can be read", start.Major)
	}
	var stated [4]byte
	_, err = io.ReadFull(source, stated[:lengthBytes])
	length := binary.LittleEndian.Uint32(stated[:])
	if err != nil || length > maxHeaderBytes {
		return header, errNotNPY
	}
	text := make([]byte, length)
	_, err = io.ReadFull(source, text)
	if err != nil {
		return header, errNotNPY
	}
	defer func() {
		if recover() != nil { // npyio panics on a damaged header
			err = errNotNPY
		}
	}()
	r, err := npy.NewReader(io.MultiReader(strings.NewReader(Magic+"\x01\x00"), bytes.NewReader(stated[:2]), bytes.NewReader(text)))
	if err != nil {
		return header, errNotNPY
	}
	return r.Header, nil
}

// Load reads the numbers, unless they take more than so many bytes.
func (a *Array) Load(mostBytes int) error {
	size := float64(a.element.size)
	for _, length := range a.Shape {
		if length < 0 {
			return errNotNPY
		}
		size *= float64(length)
	}
	if !(size <= float64(mostBytes)) {
		return fmt.Errorf("its shape %v is over the limit of %d MiB", a.Shape, mostBytes>>20)
	}
	a.data = make([]byte, int(size))
	_, err := io.ReadFull(a.source, a.data)
	if err != nil {
		return errNotNPY
	}
	return nil
}

// At returns number i of a loaded array, in the order of the file.
func (a *Array) At(i int) float64 {
	at := a.data[i*a.element.size:]
	switch a.element.size {
	case 8:
		return a.element.value(a.order.Uint64(at))
	case 4:
		return a.element.value(uint64(a.order.Uint32(at)))
	case 2:
		return a.element.value(uint64(a.order.Uint16(at)))
	}
	return a.element.value(uint64(at[0]))
}
