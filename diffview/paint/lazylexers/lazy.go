//go:build gc && !go1.27

package lazylexers

import "unsafe"

// task is the runtime's initTask, which the addresses of the package's init functions follow.
// Check it against runtime/proc.go before raising the Go version above.
//
//go:linkname task github.com/alecthomas/chroma/v2/lexers..inittask
var task struct{ state, functions uint32 }

const initialised = 2

var putOff bool

func init() {
	putOff = task.state != initialised
	task.state = initialised
}

// Load initialises package lexers. Call it once.
func Load() {
	if !putOff {
		return
	}
	addresses := unsafe.Slice((*uintptr)(unsafe.Add(unsafe.Pointer(&task), unsafe.Sizeof(task))), task.functions)
	for i := range addresses {
		function := &addresses[i] // a func value is a pointer to its code's address
		(*(*func())(unsafe.Pointer(&function)))()
	}
}
