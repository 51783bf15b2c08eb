package agent

import "sync"

// queue has no bound, so that a push never blocks and nothing is dropped.
type queue[T any] struct {
	// ready gets a value after a push or a close.
	ready chan struct{}

	mu     sync.Mutex
	items  []T
	closed bool
}

func newQueue[T any]() *queue[T] { return &queue[T]{ready: make(chan struct{}, 1)} }

func (q *queue[T]) push(item T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.closed {
		q.items = append(q.items, item)
		q.signal()
	}
}

func (q *queue[T]) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.signal()
}

func (q *queue[T]) signal() {
	select {
	case q.ready <- struct{}{}:
	default:
	}
}

func (q *queue[T]) take() []T {
	q.mu.Lock()
	defer q.mu.Unlock()
	items := q.items
	q.items = nil
	return items
}

// drainInto passes every item on, and closes out after the last.
func (q *queue[T]) drainInto(out chan<- T) {
	defer close(out)
	for range q.ready {
		q.mu.Lock()
		closed := q.closed
		q.mu.Unlock()
		for _, item := range q.take() {
			out <- item
		}
		if closed {
			return
		}
	}
}
