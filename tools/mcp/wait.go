package mcp

import (
	"context"
	"fmt"
	"time"
)

// offer sends v unless that would block.
func offer[T any](c chan<- T, v T) {
	select {
	case c <- v:
	default:
	}
}

type answer[T any] struct {
	value T
	err   error
}

// background runs f aside, as the SDK ignores its context while it writes to a
// server that has stopped reading. A panic over a server's message becomes an error.
func background[T any](f func() (T, error)) <-chan answer[T] {
	done := make(chan answer[T], 1)
	go func() {
		var a answer[T]
		defer func() {
			if cause := recover(); cause != nil {
				a.err = fmt.Errorf("its message could not be handled: %v", cause)
			}
			done <- a
		}()
		a.value, a.err = f()
	}()
	return done
}

// within runs f, and gives up on it after limit.
func within[T any](ctx context.Context, limit time.Duration, f func(context.Context) (T, error)) (value T, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	select {
	case a := <-background(func() (T, error) { return f(ctx) }):
		return a.value, a.err
	case <-time.After(limit):
		return value, silence(limit)
	case <-ctx.Done():
		return value, ctx.Err()
	}
}

func silence(limit time.Duration) error { return fmt.Errorf("no answer in %g s", limit.Seconds()) }
