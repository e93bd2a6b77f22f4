package report

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"driftscope/core"
	"driftscope/internal/render/text"
	"driftscope/presets/catalogue"
)

// Float is a number in JSON, which is null when it is not finite.
type Float float64

// Constant returns c's value, or null if it is unknown.
func Constant(c core.Constant) Float {
	if !c.Known {
		return Float(math.NaN())
	}
	return Float(c.Value)
}

// MarshalJSON implements [json.Marshaler]. A whole number keeps its ".0", so that a field has one
// type in every result.
func (f Float) MarshalJSON() ([]byte, error) {
	if !finite(float64(f)) {
		return []byte("null"), nil
	}
	written, err := json.Marshal(float64(f))
	if !strings.ContainsAny(string(written), ".e") {
		written = append(written, ".0"...)
	}
	return written, err
}

// WriteJSON writes one indented document. It escapes every character that is not graphic, of which
// encoding/json would leave some for a terminal to obey, such as U+009B and U+202E.
func WriteJSON[T any](w io.Writer, document T) error {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(document); err != nil {
		return err
	}
	escaped := make([]byte, 0, encoded.Len())
	for _, r := range encoded.String() {
		if r == '\n' || unicode.IsGraphic(r) {
			escaped = utf8.AppendRune(escaped, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	_, err := w.Write(escaped)
	return err
}

// CSVNumber is the cell for a number: exact, and empty when it is not finite.
func CSVNumber(v float64) string {
	switch {
	case !finite(v):
		return ""
	case v == math.Trunc(v) && math.Abs(v) < 1e15:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

// CSVText is the cell for a user's text. An apostrophe keeps a spreadsheet from reading it as a formula.
func CSVText(s string) string {
	s = text.Safe(s)
	if start := strings.TrimSpace(s); start != "" && strings.ContainsAny(start[:1], "=+-@") {
		return "'" + s
	}
	return s
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// Value is a setting in JSON.
type Value catalogue.Value

// MarshalJSON implements [json.Marshaler].
func (v Value) MarshalJSON() ([]byte, error) {
	value := catalogue.Value(v)
	if number, ok := value.Number(); ok && finite(number) {
		return json.Marshal(number)
	}
	if flag, ok := value.Bool(); ok {
		return json.Marshal(flag)
	}
	if s, ok := value.Text(); ok {
		return json.Marshal(s)
	}
	var items []Value
	list, _ := value.List()
	for _, item := range list {
		items = append(items, Value(item))
	}
	return json.Marshal(items)
}

// CSVFlag is the cell for a truth value.
func CSVFlag(is bool) string {
	if is {
		return "1"
	}
	return "0"
}
