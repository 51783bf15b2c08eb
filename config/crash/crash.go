// Package crash lets the program hear of a panic in any goroutine, as Go has no hook for that.
package crash

import (
	"fmt"
	"runtime/debug"
	"sync/atomic"
)

var handler atomic.Pointer[func(cause string, trace []byte)]

// Handle sends panics to report until stop is called, and then to the handler before it. report must see to it that the program ends.
func Handle(report func(cause string, trace []byte)) (stop func()) {
	previous := handler.Swap(&report)
	return func() { handler.Store(previous) }
}

// Go runs f in a goroutine whose panic is caught.
func Go(f func()) {
	go func() {
		defer Catch()
		f()
	}()
}

// Catch is deferred first in a goroutine. It reports a panic and then never returns, so that
// nothing goes on from half-done work. Without a handler, the panic takes its usual course.
func Catch() {
	report := handler.Load()
	if report == nil {
		return
	}
	if cause := recover(); cause != nil {
		(*report)(fmt.Sprint(cause), debug.Stack())
		select {}
	}
}
