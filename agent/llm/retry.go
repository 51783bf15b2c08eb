package llm

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

const (
	// MaxAttempts is how often StreamWithRetry tries in all.
	MaxAttempts = 7
	firstWait   = 500 * time.Millisecond
	// A server that asks for more than longestWait has a daily limit; waiting would look like a hang.
	longestWait = 5 * time.Minute
)

// StreamWithRetry streams a reply, trying again after each Transient error.
// Before each wait it calls onRetry with the number of the attempt that failed, from 1;
// the deltas of that attempt are then void. Either callback may be nil.
func StreamWithRetry(ctx context.Context, c Client, r Request, onDelta func(Delta), onRetry func(cause error, attempt int, wait time.Duration)) (Reply, error) {
	if onDelta == nil {
		onDelta = func(Delta) {}
	}
	for attempt := 1; ; attempt++ {
		reply, err := c.Stream(ctx, r, onDelta)
		if err == nil {
			return reply, nil
		}
		if ctx.Err() != nil {
			return Reply{}, ctx.Err()
		}
		fault, ok := errors.AsType[*Error](err)
		switch {
		case !ok || fault.Kind != Transient:
			return Reply{}, err
		case fault.RetryAfter > longestWait:
			return Reply{}, givenUp(*fault, fmt.Sprintf("The server asks for a wait of %s: try again then, or choose another model.", fault.RetryAfter.Round(time.Second)))
		case attempt == MaxAttempts:
			return Reply{}, givenUp(*fault, fmt.Sprintf("Gave up after %d tries: try again later, or choose another model.", attempt))
		}
		wait := fault.RetryAfter
		if wait <= 0 {
			wait = backoff(attempt)
		}
		if onRetry != nil {
			onRetry(err, attempt, wait)
		}
		select {
		case <-ctx.Done():
			return Reply{}, ctx.Err()
		case <-time.After(wait):
		}
	}
}

func givenUp(fault Error, hint string) *Error {
	fault.Hint = strings.TrimSpace(hint + " " + fault.Hint)
	return &fault
}

// backoff doubles with each attempt, and adds up to a quarter so that clients do not return in step.
func backoff(attempt int) time.Duration {
	wait := firstWait << (attempt - 1)
	return wait + rand.N(wait/4)
}
