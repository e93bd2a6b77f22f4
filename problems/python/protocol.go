package python

import (
	"embed"
	"encoding/json"
	"io"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"
)

// host is the package that every process runs. Its serve.py gives the protocol, and session.py the requests.
//
//go:embed host/*.py
var host embed.FS

// bootstrap reads the host from standard input, since Windows limits a command line. It keeps the
// model's folder from hiding the modules that the host imports.
const bootstrap = `import sys
sys.version_info >= (3, 9) or sys.exit("driftscope needs Python 3.9 or later")
sys.path[:] = filter(None, sys.path)
import importlib.util, json
sources = json.loads(sys.stdin.buffer.readline())
class Host:
    def find_spec(self, name, path, target=None):
        if name in sources: return importlib.util.spec_from_loader(name, self, is_package="." not in name)
    def create_module(self, spec): pass
    def exec_module(self, module): exec(compile(sources[module.__name__], "<driftscope>" + module.__name__, "exec"), vars(module))
sys.meta_path.insert(0, Host())
importlib.import_module("_driftscope.serve").main()`

const greeting = "driftscope host 2\n"

// hostSources is one line of JSON, with the text of each module under its name.
var hostSources = sync.OnceValue(func() []byte {
	sources := map[string]string{}
	files, _ := host.ReadDir("host") // they are embedded
	for _, file := range files {
		source, _ := host.ReadFile(path.Join("host", file.Name()))
		module := "_driftscope." + strings.TrimSuffix(file.Name(), ".py")
		sources[strings.TrimSuffix(module, ".__init__")] = string(source)
	}
	line, _ := json.Marshal(sources)
	return append(line, '\n')
})

// greet sends the host, and skips what a wrapper or a site file prints first.
func (p *process) greet() error {
	_, _ = p.requests.Write(hostSources()) // Flush repeats its error
	err := p.requests.Flush()
	for line := ""; err == nil && line != greeting; {
		line, err = p.replies.ReadString('\n')
	}
	return err
}

// A call is one request and its reply. It belongs to the pool from being sent until done receives.
type call struct {
	header  any      // names the request, and becomes its JSON
	parts   [][]byte // of the request
	reply   [][]byte
	timeout time.Duration // 0 for the pool's
	done    chan error
}

func newCall(header any, parts ...[]byte) *call {
	return &call{header: header, parts: parts, done: make(chan error, 1)}
}

// A refusal is an error that the host reported, and survived.
type refusal string

func (r refusal) Error() string { return string(r) }

// exchange sends a call's request, and reads its reply into the buffers that the call has.
func (p *process) exchange(c *call) error {
	header, err := json.Marshal(c.header)
	if err != nil {
		return refusal(err.Error())
	}
	sizes := []int64{int64(1 + len(c.parts)), int64(len(header))}
	for _, part := range c.parts {
		sizes = append(sizes, int64(len(part)))
	}
	for _, part := range append([][]byte{bytesOf(sizes), header}, c.parts...) {
		_, _ = p.requests.Write(part) // Flush repeats its error
	}
	if err := p.requests.Flush(); err != nil {
		return err
	}
	return p.receive(c)
}

func (p *process) receive(c *call) error {
	var count [1]int64
	if _, err := io.ReadFull(p.replies, bytesOf(count[:])); err != nil {
		return err
	}
	sizes := make([]int64, count[0])
	if _, err := io.ReadFull(p.replies, bytesOf(sizes)); err != nil {
		return err
	}
	failure := make([]byte, sizes[0])
	if _, err := io.ReadFull(p.replies, failure); err != nil {
		return err
	}
	if len(failure) > 0 {
		return refusal(failure)
	}
	c.reply = resized(c.reply, len(sizes)-1)
	for i, size := range sizes[1:] {
		c.reply[i] = resized(c.reply[i], int(size))
		if _, err := io.ReadFull(p.replies, c.reply[i]); err != nil {
			return err
		}
	}
	return nil
}

func resized[T any](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }

type number interface {
	int32 | int64 | float32 | float64
}

func bytesOf[T number](numbers []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*int(unsafe.Sizeof(numbers[0])))
}

func numbersOf[T number](data []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(T(0))))
}
