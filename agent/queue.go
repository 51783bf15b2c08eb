package agent

import (
	"context"
	"sync"
)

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

// pop waits for the next item. It fails once the queue is empty, and closed or ctx has ended.
func (q *queue[T]) pop(ctx context.Context) (item T, ok bool) {
	for {
		over := ctx.Err() != nil
		q.mu.Lock()
		over = over || q.closed
		if ok = len(q.items) > 0; ok {
			item = q.items[0]
			clear(q.items[:1])
			q.items = q.items[1:]
		}
		q.mu.Unlock()
		if ok || over {
			return item, ok
		}
		select {
		case <-q.ready:
		case <-ctx.Done():
		}
	}
}

// drainInto passes every item on, and closes out after the last.
func (q *queue[T]) drainInto(out chan<- T) {
	defer close(out)
	for {
		item, ok := q.pop(context.Background())
		if !ok {
			return
		}
		out <- item
	}
}
