package agent

import (
	"fmt"
	"reflect"
	"sync"

	"sayso/agent/event"
)

// outbox carries events to the front end, and keeps the standing state. Any goroutine may use it.
type outbox struct {
	queue  *queue[event.Event]
	events chan event.Event

	mu    sync.Mutex
	state event.State
	// ready is set once the state is whole. Front ends take the first State to mean that the agent has started.
	ready bool
}

func newOutbox() *outbox {
	return &outbox{queue: newQueue[event.Event](), events: make(chan event.Event, 64)}
}

func (o *outbox) emit(e event.Event) { o.queue.push(e) }
func (o *outbox) drain()             { o.queue.drainInto(o.events) }
func (o *outbox) close()             { o.queue.close() }

func (o *outbox) tell(format string, args ...any) {
	o.emit(event.Notice{Text: fmt.Sprintf(format, args...)})
}

func (o *outbox) warn(format string, args ...any) {
	o.emit(event.Notice{Text: fmt.Sprintf(format, args...), Warning: true})
}

// update changes a part of the standing state, and sends the whole if it is then different.
func (o *outbox) update(change func(*event.State)) {
	o.mu.Lock()
	defer o.mu.Unlock()
	before := o.state
	change(&o.state)
	if o.ready && !reflect.DeepEqual(before, o.state) {
		o.emit(o.state)
	}
}

// begin sends the first State.
func (o *outbox) begin() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.ready = true
	o.emit(o.state)
}
